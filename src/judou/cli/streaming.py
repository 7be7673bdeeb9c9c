"""What `segment` and `punctuate` share: a model of the right kind, and the input as it arrives."""

import codecs
import io
from collections.abc import Callable, Iterator
from select import select
from typing import TypeVar

from judou import load
from judou.errors import JudouError

Kind = TypeVar("Kind")

LONGEST_LINE = 20_000_000  # characters; a line is held in memory whole
_BLOCK = 1 << 20
_PIPE_WAIT = 0.001  # seconds
_UNDECIDED_WAIT = 1.0


def load_kind(reference: str, kind: type[Kind]) -> Kind:
    """Loads a model, and refuses one of another kind."""
    model = load(reference)
    if not isinstance(model, kind):
        raise JudouError(f"{reference} is a {type(model).__name__}; this command needs a {kind.__name__}.")
    return model


def input_name(file: str) -> str:
    """What a message calls the input."""
    return "The input" if file == "-" else file


def input_blocks(file: str, is_undecided: Callable[[bytes], bool] | None = None) -> Iterator[list[str]]:
    """The lines at hand: many from a file, and one at once from a terminal or a slow pipe.

    While `is_undecided` holds of the first bytes, more are awaited for a moment.
    """
    name, done = input_name(file), 0
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("surrogateescape"), True)
    unfinished = io.StringIO()
    for block in _byte_blocks(file, is_undecided):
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
    if unfinished.tell():
        yield [unfinished.getvalue()]


def _byte_blocks(file: str, is_undecided: Callable[[bytes], bool] | None) -> Iterator[bytes]:
    """The last is empty. One read of a pipe is too little to share among the cores, so more are gathered."""
    try:
        source = io.FileIO(0 if file == "-" else file, closefd=file != "-")
    except OSError as error:
        raise JudouError(f"Cannot read {file}: {error.strerror}. Give a text file, or pipe the text in.") from error
    block = b""
    with source:
        while more := source.read(_BLOCK - len(block)):
            block += more
            wait = _UNDECIDED_WAIT if is_undecided and is_undecided(block) else _PIPE_WAIT
            if len(block) == _BLOCK or not select([source], [], [], wait)[0]:
                yield block
                block, is_undecided = b"", None
    yield from (block, b"") if block else (b"",)


def _before_first_bad_byte(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return text[: error.start]
    return text
