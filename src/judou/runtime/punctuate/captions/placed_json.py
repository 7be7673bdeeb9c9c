"""JSON whose objects and strings know their places in the file."""

import json
import re
from typing import Any, NamedTuple

from .source import Letter, Source

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")  # first a surrogate pair


class String(NamedTuple):
    """A string that is the value of a field."""

    value: str
    start: int  # of its opening quote
    spelling: str  # with its quotes and escapes

    def letters(self) -> list[Letter]:
        """The characters of its value."""
        spelt = _CHARACTER.finditer(self.spelling, 1, len(self.spelling) - 1)
        return [
            Letter(char, self.start + each.start(), self.start + each.end())
            for char, each in zip(self.value, spelt, strict=True)
        ]


class Object(NamedTuple):
    """An object, whose fields hold a String where JSON has a string."""

    fields: dict[str, Any]
    start: int | None  # of its first key


def parse(source: Source) -> Any:
    """The file's one value."""
    text = re.sub("^\ufeff", " ", source.text)

    def string_at(place: str) -> String:
        value, stop = decoder.raw_decode(text, int(place))
        return String(value, int(place), text[int(place) : stop])

    def placed(pairs: list[tuple[str, Any]]) -> Object:
        fields = {string_at(key).value: string_at(value) if isinstance(value, str) else value for key, value in pairs}
        return Object(fields, int(pairs[0][0]) if pairs else None)

    decoder = json.JSONDecoder(parse_int=float)  # Python refuses an int of very many digits
    try:
        decoder.decode(text)
        # The library tells no places, so it reads the file again with each string's place instead of the string.
        places = _STRING.sub(lambda string: f'"{string.start()}"', text)
        return json.loads(places, object_pairs_hook=placed, parse_int=float)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise source.fault(error.pos, f"expected one whole JSON value ({cause}, column {error.colno})") from error
    except RecursionError as error:
        raise source.fault(0, "this JSON is nested too deeply to be Whisper's") from error
