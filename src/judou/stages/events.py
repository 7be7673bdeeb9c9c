"""How a stage speaks to its launcher: one JSON line on stdout, which on a cluster is simply the pod's log."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from judou.errors import JudouError

_PREFIX = "judou-event "


def emit(kind: str, **fields: Any) -> None:
    print(f"\n{_PREFIX}{json.dumps({'kind': kind} | fields)}", flush=True)


def parse_event(line: str) -> dict[str, Any] | None:
    line = line.strip()
    return json.loads(line.removeprefix(_PREFIX)) if line.startswith(_PREFIX) else None


@contextmanager
def announcing_failure(stage: str) -> Iterator[None]:
    """KFP names a failed task but not the cause."""
    try:
        yield
    except Exception as error:
        emit("failure", stage=stage, cause=str(error) if isinstance(error, JudouError) else repr(error))
        raise
