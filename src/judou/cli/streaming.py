"""What `segment` and `punctuate` share: a model of the right kind, and the input as it arrives."""

import codecs
import io
from collections.abc import Callable, Iterator
from itertools import chain
from select import select
from typing import TypeVar

from judou import load
from judou.errors import JudouError
from judou.text.decoding import decode

Kind = TypeVar("Kind")

LONGEST_LINE = 20_000_000  # characters; a line is held in memory whole
_BLOCK = 1 << 20
_MOST_BYTES = 4 * LONGEST_LINE + _BLOCK
_LARGEST_WHOLE = 50_000_000  # bytes
_PIPE_WAIT = 0.001  # seconds
_UNDECIDED_WAIT = 1.0


def load_kind(reference: str, kind: type[Kind]) -> Kind:
    """Load a model, and refuse one of another kind."""
    model = load(reference)
    if not isinstance(model, kind):
        raise JudouError(f"{reference} is a {type(model).__name__}; this command needs a {kind.__name__}.")
    return model


def input_name(file: str) -> str:
    """What a message calls the input."""
    return "The input" if file == "-" else file


def input_blocks(file: str) -> Iterator[list[str]]:
    """The lines at hand: many from a file, and one at once from a terminal or a slow pipe."""
    return line_blocks(byte_blocks(file), input_name(file))


def line_blocks(blocks: Iterator[bytes], name: str) -> Iterator[list[str]]:
    """The lines that each block completes."""
    done = 0
    for content in _whole_lines(blocks):
        text = decode(content, name, first_line=done + 1) if len(content) <= _MOST_BYTES else None
        lines = (text or "").removeprefix("" if done else "\ufeff").removesuffix("\n").split("\n")
        if text is None or max(map(len, lines)) > LONGEST_LINE:
            raise JudouError(f"{name}, line {done + 1} has over {LONGEST_LINE:,} characters. Break it up.")
        yield lines
        done += len(lines)


def whole_text(blocks: Iterator[bytes], name: str) -> str:
    """All of the input, with its own line ends and byte order mark."""
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > _LARGEST_WHOLE:
            raise JudouError(f"{name} is over {_LARGEST_WHOLE // 10**6} MB, which is too much for captions. Split it.")
    decode(bytes(content), name)  # for its error, which names the line
    return content.decode()


def whole_words(blocks: Iterator[bytes], name: str) -> Iterator[str]:
    """The input as it arrives, cut only after white space."""
    unfinished, line, encoding = bytearray(), 1, "utf-8-sig"
    for block in chain(blocks, [None]):
        end = 0 if block is None else max(map(block.rfind, b" \t\r\n")) + 1
        if block is None or end:
            content, unfinished = bytes(unfinished) + (block or b"")[:end], bytearray()
            decode(content, name, first_line=line)  # for its error, which names the line
            yield content.decode(encoding)
            line, encoding = line + content.count(b"\n"), "utf-8"
        unfinished += (block or b"")[end:]
        if len(unfinished) > LONGEST_LINE:
            raise JudouError(f"{name}, line {line} has a word of over {LONGEST_LINE:,} bytes. Break it up.")


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The bytes again, cut after line ends. A line that is far too long is cut short, for the caller to refuse."""
    unfinished, after_return = bytearray(), False
    for block in blocks:
        block, after_return = block.removeprefix(b"\n" * after_return), block.endswith(b"\r")
        end = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
        if end or len(unfinished) > _MOST_BYTES:
            yield bytes(unfinished + block[:end])
            unfinished.clear()
        unfinished += block[end:]
    if unfinished.removeprefix(codecs.BOM_UTF8):
        yield bytes(unfinished)


def byte_blocks(file: str, is_undecided: Callable[[bytes], bool] | None = None) -> Iterator[bytes]:
    """The bytes at hand. One read of a pipe is too little to share among the cores, so more are gathered.

    While `is_undecided` holds of the first bytes, more are awaited for a moment.
    """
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
    yield block
