"""What `segment` and `punctuate` share: a model of the right kind, and the input as it arrives."""

import codecs
import io
import sys
from collections.abc import Iterator
from typing import TypeVar

from judou import load
from judou.errors import JudouError

Kind = TypeVar("Kind")

LONGEST_LINE = 20_000_000  # characters; a line is held in memory whole
_BLOCK = 1 << 20


def load_kind(reference: str, kind: type[Kind]) -> Kind:
    model = load(reference)
    if not isinstance(model, kind):
        raise JudouError(f"{reference} is a {type(model).__name__}; this command needs a {kind.__name__}.")
    return model


def input_blocks(file: str) -> Iterator[list[str]]:
    """The lines at hand: many from a file, and one at once from a terminal or a slow pipe."""
    name, done = "The input" if file == "-" else file, 0
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("surrogateescape"), True)
    unfinished = io.StringIO()
    with open(sys.stdin.fileno() if file == "-" else file, "rb", buffering=0, closefd=file != "-") as source:
        while True:
            block = source.read(_BLOCK)
            text = decoder.decode(block, final=not block)
            good = _before_first_bad_byte(text)
            first, *lines = good.split("\n")
            unfinished.write(first)
            if unfinished.tell() > LONGEST_LINE:
                raise JudouError(f"{name}, line {done + 1} has over {LONGEST_LINE:,} characters. Break it up.")
            if lines:
                yield [unfinished.getvalue(), *lines[:-1]]
                unfinished, done = io.StringIO(), done + len(lines)
                unfinished.write(lines[-1])
            if len(good) < len(text):
                raise JudouError(f"{name}, line {done + 1} is not UTF-8. Convert it first, as with `iconv`.")
            if not block:
                break
    if unfinished.tell():
        yield [unfinished.getvalue()]


def _before_first_bad_byte(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return text[: error.start]
    return text
