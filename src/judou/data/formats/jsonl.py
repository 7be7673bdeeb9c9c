"""A JSON value on each line: a list of words, or an object with `words`, `tokens` or `text`, and perhaps `labels`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from judou.data.documents import COLOUR_CODE, Document
from judou.data.formats.html import without_tags
from judou.data.formats.request import Request
from judou.data.formats.rows import Labelled, Row, sentences_of_syllables
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS

_OPENING = re.compile(r'[\[{]$|\{\s*"[^"]*"\s*:|\[\s*[\[{]\s*"|\[\s*"[^"]*"\s*(,\s*"|\]$)')
_TEXT_KEYS = ("words", "tokens", "text")
_LABEL_KEYS = ("labels", "tags")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def recognises(document: Document, request: Request) -> bool:
    """A file that only opens like JSON is refused as that, and not read as words full of quotes."""
    like_json = [bool(_OPENING.match(line)) for _, line in document.sample if not line.startswith("```")]
    return any(like_json[:1]) or sum(like_json) * 2 > len(like_json)


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """Vietnamese takes its marks from `labels` if the first record has them, and else from the text."""
    if request.task.running_text and _is_labelled(next(_records(document))[1]):
        return sentences_of_syllables(_labelled(document), document.name)
    return request.sentences(_rows(document, refuses_labels=request.task.running_text), document)


def _rows(document: Document, refuses_labels: bool) -> Iterator[Row]:
    for number, record in _records(document):
        if refuses_labels and _is_labelled(record):
            raise document.fault(number, "it has labels, and the first record has none. Give them on all lines or none")
        text = " ".join(_strings(document, number, record, _TEXT_KEYS))
        if not record.keys() & {"words", "tokens"}:  # in a list, whatever looks like a tag was meant as a word
            text = without_tags(text, between_blocks="\n")
        yield from ((number, line.split()) for line in text.split("\n"))


def _is_labelled(record: dict[str, Any]) -> bool:
    """Beside a `text`, labels are as often its topics."""
    labels = next((record[key] for key in _LABEL_KEYS if key in record), None)
    marks = labels.split() if isinstance(labels, str) else labels if isinstance(labels, list) else []
    return any(mark in LABELS for mark in marks) or bool(marks and record.keys() & {"words", "tokens"})


def _labelled(document: Document) -> Iterator[Labelled]:
    for number, record in _records(document):
        words, labels = (_strings(document, number, record, keys, split=True) for keys in (_TEXT_KEYS, _LABEL_KEYS))
        if len(words) != len(labels):
            raise document.fault(number, f"there are {len(words):,} words and {len(labels):,} labels. Give each one")
        yield from ((number, "_".join(w.split()), label) for w, label in zip(words, labels, strict=True) if w.strip())


def _records(document: Document) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in document.lines():
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large")
            raise document.fault(number, f"expected one whole JSON value on each line ({cause})") from error
        yield number, record if isinstance(record, dict) else {"words": record}


def _strings(
    document: Document, number: int, record: dict[str, Any], keys: tuple[str, ...], split: bool = False
) -> list[str]:
    value = next((record[key] for key in keys if key in record), None)
    strings = (value.split() if split else [value]) if isinstance(value, str) else value
    if not isinstance(strings, list) or not all(isinstance(each, str) for each in strings):
        raise document.fault(number, f"expected one sentence's list of strings, alone or under {' or '.join(keys)}")
    if _NOT_TEXT.search("".join(strings)):
        raise document.fault(number, "a \\u escape stands for no character. Remove it")
    return [COLOUR_CODE.sub("", each) for each in strings]  # as escapes, they outlast the document's decoding
