"""Results go to stdout, and all else to stderr."""

import json
import re
import sys
from collections.abc import Sequence
from typing import Any

from judou.errors import without_passwords

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control characters and passwords hidden, so that it is safe to show in a terminal."""
    return _CONTROL.sub("\ufffd", without_passwords(text))


def say(message: str) -> None:
    """Print a message for the user on stderr."""
    print(printable(message), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print a value as one line of JSON on stdout."""
    print(json.dumps(value, ensure_ascii=False), flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int | None = None) -> None:
    """Print a table whose columns after the text ones hold numbers."""
    from judou.markdown import markdown_table  # a plain install lacks its library

    print(printable(markdown_table(header, rows, text_columns or len(header))))
