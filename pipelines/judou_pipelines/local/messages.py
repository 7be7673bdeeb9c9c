"""Tells the webhook how a run on this machine ended."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from judou.errors import JudouError
from judou.pipeline.endings import failure_from, read_ending
from judou.pipeline.notifying import message_for, send
from judou.pipeline.records import PAGE
from judou.pipeline.run_spec import RunSpec
from judou.registry.store import store_fault_behind
from judou.registry.tracking import Tracking
from judou.workspace import Workspace

_warn = partial(print, file=sys.stderr)


def receiver_of(workspace: Workspace, spec: RunSpec) -> str:
    """A pointer and a registered version store no URL, so the workspace gives theirs."""
    if (url := spec.settings.notify.receiver) or not workspace.settings_file.exists():
        return url
    with suppress(JudouError):  # such a run needs nothing else from the file
        url = workspace.settings().notify.receiver
    return url


@contextmanager
def telling_of_no_start(url: str) -> Iterator[None]:
    """For the calls to MLflow that come before the first stage."""
    try:
        yield
    except Exception as error:
        if url and store_fault_behind(error):
            send(url, f"judou's run could not start. {failure_from('resolve', error).public_cause}", _warn)
        raise


def tell_ending(url: str, tracking: Tracking, log: Path) -> None:
    """Send the message of the launch that this is the log of, if it has one."""
    if not url:
        return
    ending, page = None, log.with_name(PAGE)
    with suppress(Exception):  # the store may be what failed
        ending = read_ending(tracking, log.parent.name)
    where = f"The report is {page}" if page.exists() else f"The log is {log}"
    if message := message_for(log.parent.name, ending, where):
        send(url, message, _warn)
