"""From bytes to text, for corpora, dictionaries and the commands' input alike."""

from ..errors import JudouError

CONVERT_IT = "Convert it first, as with `iconv`."


def decode(content: bytes, name: str, encoding: str = "utf-8", remedy: str = CONVERT_IT, first_line: int = 1) -> str:
    """The text, with `\\n` for every line end. An error names the line, and `remedy` says what to do about it."""
    try:
        return _with_newlines(content.decode(encoding))
    except UnicodeDecodeError as error:
        line = first_line + _with_newlines(error.object[: error.start].decode(encoding, "replace")).count("\n")
        raise JudouError(f"{name}, line {line} is not valid {encoding}. {remedy}") from error
    except (LookupError, UnicodeError) as error:
        raise JudouError(f"Unknown encoding {encoding!r}. Try one such as utf-8, gbk, cp950 or utf-16.") from error


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
