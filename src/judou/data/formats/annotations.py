"""What labelling tools export: doccano's JSONL, and Label Studio's JSON and JSON-MIN."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from judou.data.documents import Document
from judou.errors import JudouError
from judou.tasks.correction import Span

# `judou review` sets this field on a text whose every mark is a span, so that a deleted span means "no mark".
COMPLETE = "judou_complete"

_SPAN_KEYS = ("label", "labels", "entities")
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_SHAPE = 'expected {"text": …, "label": [[start, end, tag], …]}, or a task that Label Studio exported as JSON'


class Annotated(NamedTuple):
    """One text of an export, with the spans that a person has marked in it."""

    number: int  # of its line, or of its task in the list
    text: str
    spans: list[Span]
    complete: bool


def recognises(document: Document) -> bool:
    """Whether it is a list of JSON objects, or lines of them of which some have spans."""
    if _LIST_OF_OBJECTS.match(document.text):
        return True
    try:
        records = [json.loads(line) for _, line in document.sample]
    except (ValueError, RecursionError):
        return False
    return any(isinstance(record, dict) and ("data" in record or _has_spans(record)) for record in records)


def read(document: Document) -> Iterator[Annotated]:
    """Each annotation of each text, in order. A text that nobody has annotated has no spans."""
    for number, record in _records(document):
        try:
            text = _text(record)
            fields = record["data"] if isinstance(record.get("data"), dict) else record
            results = _results(record)
            for result in results or [[]]:
                spans = sorted({_span(each, text) for each in result})
                yield Annotated(number, text, spans, bool(results and fields.get(COMPLETE)))
        except JudouError as error:
            raise fault(document, number, str(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise fault(document, number, _SHAPE) from error


def place(document: Document, number: int) -> str:
    """Where one text of an export stands."""
    return f"{document.name}, {'task' if _LIST_OF_OBJECTS.match(document.text) else 'line'} {number}"


def fault(document: Document, number: int, problem: str) -> JudouError:
    """The error to raise about one text of an export."""
    return JudouError(f"{place(document, number)}: {problem}.")


def _records(document: Document) -> Iterator[tuple[int, Any]]:
    is_list = _LIST_OF_OBJECTS.match(document.text)
    for number, content in [(1, document.text)] if is_list else document.lines():
        try:
            value = json.loads(content)
        except (ValueError, RecursionError) as error:
            line = number + getattr(error, "lineno", 1) - 1
            raise document.fault(line, f"the JSON is damaged ({getattr(error, 'msg', 'too deep')})") from error
        yield from enumerate(value, 1) if is_list else [(number, value)]


def _has_spans(record: dict[str, Any]) -> bool:
    """A list of strings under `labels` is the marks of the `jsonl` format."""
    lists = (record[key] for key in _SPAN_KEYS if isinstance(record.get(key), list))
    return any(not each or not isinstance(each[0], str) for each in lists)


def _text(record: dict[str, Any]) -> str:
    """Label Studio keeps it under whatever name the project's template has."""
    text: Any = record.get("text", record.get("data"))
    if isinstance(text, dict):
        [text] = [text["text"]] if "text" in text else [each for each in text.values() if isinstance(each, str)]
    if _NOT_TEXT.search(text):
        raise JudouError("a \\u escape stands for no character. Remove it")
    return str(text)


def _results(record: dict[str, Any]) -> list[list[Any]]:
    """Label Studio's `predictions` are the model's own answers, which nobody has checked."""
    if not isinstance(record.get("data"), dict):
        return [record[key] for key in _SPAN_KEYS if record.get(key) is not None][:1]
    done = (each for each in record.get("annotations", ()) if not each.get("was_cancelled"))
    return [[region["value"] for region in each["result"] if region["type"] == "labels"] for each in done]


def _span(given: Any, text: str) -> Span:
    if isinstance(given, list):
        start, stop, tag = given
    elif "start_offset" in given:
        start, stop, tag = given["start_offset"], given["end_offset"], given["label"]
    else:
        start, stop, tag = given["start"], given["end"], "".join(given["labels"][:1])
    if not type(start) is type(stop) is int:
        raise JudouError(f"the offsets {start!r:.20} and {stop!r:.20} must be whole numbers, with no point or quotes")
    if not 0 <= start < stop <= len(text):
        raise JudouError(f"the span from {start} to {stop} is not within the text's {len(text):,} characters")
    if (
        isinstance(given, dict)
        and given.get("text", text[start:stop]).replace("\\n", "\n").split() != text[start:stop].split()
    ):
        raise JudouError(
            f"the span from {start} to {stop} is {text[start:stop][:20]!r}, and not {given['text'][:20]!r}. "
            "Offsets must count code points"
        )
    return Span(start, stop, str(tag))
