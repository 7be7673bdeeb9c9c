"""How a stage speaks to its launcher: one JSON line on stdout, which on a cluster is simply the pod's log."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from judou.logs import mask_passwords_in_logs
from judou.pipeline.endings import failure_from, record_failure
from judou.pipeline.records import DamagedOutput
from judou.registry.store import store_fault
from judou.registry.tracking import Tracking

_PREFIX = "judou-event "


def emit(kind: str, **fields: Any) -> None:
    """Print an event for the launcher."""
    print(f"\n{_PREFIX}{json.dumps({'kind': kind} | fields)}", flush=True)


def parse_event(line: str) -> dict[str, Any] | None:
    """The event in a line of a stage's output, or None for any other line."""
    line = line.strip()
    return json.loads(line.removeprefix(_PREFIX)) if line.startswith(_PREFIX) else None


@contextmanager
def announcing_failure(stage: str) -> Iterator[None]:
    """If the block raises, give the cause in a `failure` event and to MLflow. KFP only names the task."""
    mask_passwords_in_logs()
    try:
        yield
    except Exception as error:
        damaged = [str(error.folder), error.name] if isinstance(error, DamagedOutput) else None
        failure = failure_from(stage, error)
        emit("failure", stage=stage, cause=failure.cause, damaged=damaged)
        if not store_fault(error):  # the store would only fail again
            with suppress(Exception):
                if (tracking := Tracking()).launch:
                    record_failure(tracking, failure)
        raise
