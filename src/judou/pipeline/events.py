"""How a stage speaks to its launcher: one JSON line on stdout, which on a cluster is simply the pod's log."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from judou.errors import JudouError, without_passwords
from judou.logs import mask_passwords_in_logs
from judou.pipeline.records import DamagedOutput
from judou.registry.store import store_fault
from judou.registry.tracking import PIPELINE, Tracking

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
    """Emit a `failure` event with its cause if the block raises. KFP names a failed task but not the cause."""
    mask_passwords_in_logs()
    try:
        yield
    except Exception as error:
        damaged = [str(error.folder), error.name] if isinstance(error, DamagedOutput) else None
        emit("failure", stage=stage, cause=_cause(error), damaged=damaged)
        if not store_fault(error):
            with suppress(Exception):  # a cluster has no launcher to do this
                (tracking := Tracking()).end_open_runs(tracking.launch, "FAILED", PIPELINE)
        raise


def _cause(error: Exception) -> str:
    cause = store_fault(error) or (str(error) if isinstance(error, JudouError | OSError) else repr(error))
    return without_passwords(cause)
