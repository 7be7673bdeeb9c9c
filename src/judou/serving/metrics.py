"""The Prometheus metrics. No label holds anything that a client chose."""

from prometheus_client import Counter, Gauge, Histogram

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

REQUESTS = Counter("judou_requests", "HTTP requests.", ["route", "model", "status"])
LATENCY = Histogram("judou_request_duration_seconds", "Time to answer.", ["route", "model"], buckets=_BUCKETS)
WAITING = Gauge("judou_waiting_requests", "Requests that wait for a thread.", ["model", "lane"])
STREAMS = Gauge("judou_open_streams", "Open WebSockets.")

VERSION = Gauge("judou_model_info", "1 for the version that is served.", ["model", "version"])
SWAPS = Counter("judou_model_swaps", "Changes of the served version.", ["model"])
LOAD_FAILURES = Counter("judou_model_load_failures", "Failed attempts to load a new version.", ["model"])
STALE = Gauge("judou_model_stale", "1 while the alias names a version that has failed to load.", ["model"])
REGISTRY_UP = Gauge("judou_registry_up", "1 if the last look-up of the alias found a version.", ["model"])
