"""Keeps the served models' watches reading, and gives their findings to Prometheus."""

import logging
from collections.abc import Iterator
from threading import Event

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from judou.serving.served import ServedModels
from judou.serving.watching import TURN, Watch

_MEANINGS = {
    "has_profile": "1 if the served version has a profile to compare requests with.",
    "sentences": "The recent distinct sentences that the figures are of.",
    "confidence_percent": "The F1 that the model expects of itself on them.",
    "unknown_words_percent": "Their words that the model does not know.",
    "script_percent": "Their letters and digits, by script.",
    "score": "How far they are from the profile.",
    "threshold": "The score above which they have drifted.",
    "detected": "1 if the score is above the threshold.",
}

log = logging.getLogger(__name__)


class DriftMetrics(Collector):
    """A figure that cannot be told yet is absent."""

    def __init__(self, models: ServedModels) -> None:
        self._models = models

    def run(self, stopping: Event) -> None:
        """Read until the server stops."""
        while not stopping.wait(TURN):
            for name, model in self._models.items():
                try:
                    model.current.watch.read()
                except Exception as error:  # its message may quote a user's text
                    log.error("%s: some requests could not be read for drift (%s).", name, type(error).__name__)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        families = {name: GaugeMetricFamily(f"judou_drift_{name}", meaning) for name, meaning in _MEANINGS.items()}
        for model in self._models.values():
            for name, labels, value in _samples(model.current.watch):
                families[name].add_sample(families[name].name, {"model": model.name} | labels, float(value))
        yield from families.values()


def _samples(watch: Watch) -> Iterator[tuple[str, dict[str, str], float]]:
    figures, drift = watch.findings
    yield "has_profile", {}, bool(watch.profile)
    yield "sentences", {}, figures.sentences if figures else 0
    if figures:
        yield "confidence_percent", {}, figures.confidence
        yield "unknown_words_percent", {}, figures.unknown_words
        yield from (("script_percent", {"script": script}, share) for script, share in figures.scripts.items())
    if drift:
        yield "score", {}, drift.score
        yield "threshold", {}, drift.threshold
        yield "detected", {}, drift.detected
