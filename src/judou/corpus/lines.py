"""From a file to its lines, or to a message about why it is not corpus text."""

import re
from pathlib import Path

from judou.errors import JudouError

_LINE_END = re.compile(r"\r\n?|\n")
_NOT_TEXT = {
    re.compile(r"\x00"): "has a NUL character. If it is UTF-16 text, give --encoding utf-16-le or utf-16-be",
    re.compile(r"(?<![^\r\n])<{7} "): "has a git conflict marker. Resolve the conflict first",
    re.compile(r"\Aversion https://git-lfs"): "is a Git LFS pointer, not the data. Run `git lfs pull` first",
    re.compile(r'\A\s*(\{\s*"|\[\s*[\[{]|\[")'): "is JSON, which judou does not read. Save it as plain text",
}
_PACKED = {".gz", ".xz", ".bz2", ".zip", ".tar"}


def read_lines(path: Path, encoding: str, name: str) -> list[str]:
    """`name` is what messages call the file."""
    if path.suffix in _PACKED:
        raise JudouError(f"{name} is packed. Unpack it first.")
    try:
        text = path.read_bytes().decode(encoding).replace("\ufeff", "")
    except OSError as error:
        raise JudouError(f"Cannot read {name}: {error.strerror}.") from error
    except LookupError as error:
        raise JudouError(f"Unknown encoding {encoding!r}. Try one such as utf-8, gbk, cp950 or utf-16.") from error
    except UnicodeDecodeError as error:
        line = _line_at_end(error.object[: error.start].decode(encoding, "replace"))
        raise JudouError(
            f"{name}, line {line} is not valid {encoding}. Name the file's encoding with --encoding "
            "(such as gbk, cp950 or utf-16), or in its corpus.yaml."
        ) from error
    for pattern, problem in _NOT_TEXT.items():
        if match := pattern.search(text):
            raise JudouError(f"{name}, line {_line_at_end(text[: match.start()])} {problem}.")
    return _LINE_END.split(text)


def _line_at_end(text: str) -> int:
    return len(_LINE_END.findall(text)) + 1
