"""What `segment` and `punctuate` share: a model of the right kind, and the input, a line at a time."""

import sys
from collections.abc import Iterator
from typing import TypeVar

from judou import load
from judou.errors import JudouError

Kind = TypeVar("Kind")


def load_kind(reference: str, kind: type[Kind]) -> Kind:
    model = load(reference)
    if not isinstance(model, kind):
        raise JudouError(f"{reference} is a {type(model).__name__}; this command needs a {kind.__name__}.")
    return model


def input_lines(file: str) -> Iterator[str]:
    source = sys.stdin.fileno() if file == "-" else file
    with open(source, encoding="utf-8-sig", errors="surrogateescape", closefd=file != "-") as lines:
        for number, line in enumerate(lines, 1):
            try:
                line.encode()
            except UnicodeEncodeError:
                name = "The input" if file == "-" else file
                raise JudouError(f"{name}, line {number} is not UTF-8. Convert it first, as with `iconv`.") from None
            yield line.removesuffix("\n")
