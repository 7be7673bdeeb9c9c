"""Keeps passwords out of what libraries log, and out of tracebacks."""

import logging
import sys
import traceback
from functools import cache
from typing import Any

from judou.errors import without_passwords


class _MaskedRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info and self.exc_info[1]:
            self.exc_text = _masked_traceback(self.exc_info[1]).rstrip()

    def getMessage(self) -> str:
        return without_passwords(super().getMessage())


@cache
def mask_passwords_in_logs() -> None:
    """Hide passwords in this process's log records and tracebacks.

    Only judou's own processes call it: the command and the stages. A program that imports judou keeps its logging.
    """
    logging.setLogRecordFactory(_MaskedRecord)
    sys.excepthook = lambda _kind, error, _frames: sys.stderr.write(_masked_traceback(error))


def _masked_traceback(error: BaseException) -> str:
    return without_passwords("".join(traceback.format_exception(error)))
