"""Results go to stdout, and all else to stderr."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from judou.markdown import markdown_table


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int | None = None) -> None:
    print(markdown_table(header, rows, text_columns or len(header)))
