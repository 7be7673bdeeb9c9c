"""The extra tokens that a search index needs."""

from collections.abc import Callable, Iterator

from .engine import Span

_PART_LENGTHS = (2, 3, 4)

Part = tuple[int, int]  # its start and end in the word


def parts_of(word: str, spans: Callable[[str], list[Span]], is_listed: Callable[[str], bool]) -> list[Part]:
    """The word and its parts, by their ends and shorter first.

    A part is a listed word inside it, or a word that it is cut into when it stands alone, as it does in a query. Their
    parts count too, so the tokens of a query for the word, or for any part, are all among these.
    """
    found, waiting = {(0, len(word))}, [(0, len(word))]
    while waiting:
        start, end = waiting.pop()
        for first, stop in _direct_parts(word[start:end], spans, is_listed):
            if (part := (start + first, start + stop)) not in found:
                found.add(part)
                waiting.append(part)
    return sorted(found, key=lambda part: (part[1], -part[0]))


def _direct_parts(word: str, spans: Callable[[str], list[Span]], is_listed: Callable[[str], bool]) -> Iterator[Part]:
    if len(word) > 1:
        yield from ((start, end) for start, end, _ in spans(word))
    for length in _PART_LENGTHS:
        for start in range(len(word) - length + 1) if length < len(word) else ():
            part = word[start : start + length]
            if all(map(_is_ideograph, part)) and is_listed(part):
                yield start, start + length


def _is_ideograph(character: str) -> bool:
    """An entry such as `USB` is no part of `USBHUB`."""
    return "\u3400" <= character <= "\u9fff"
