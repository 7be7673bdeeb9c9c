"""Files of corrections: labelled text in any format, text with braces, and the exports of labelling tools."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from judou.data.documents import Document
from judou.data.formats import annotations
from judou.data.formats.reading import Format, filled_documents, read_sentences
from judou.data.formats.request import Request
from judou.errors import JudouError
from judou.tasks import TASKS
from judou.tasks.base import Task
from judou.tasks.correction import Correction, Span
from judou.tasks.sentence import TaskName

LONGEST_CORRECTION = 1000  # characters or syllables

# A Chinese keyboard gives the full-width ones.
BRACE = re.compile("[{}｛｝]")
_MARKED = re.compile(r"[{｛](?!\s)([^{}｛｝]++)(?<!\s)[}｝]")
_GLUED_BRACE = re.compile(r"\S[{}｛｝]|[{}｛｝]\S")
_JSON_KEY = re.compile(r'"++[^"]*+"++\s*+:')
_ARROW = re.compile(r"[-=]+>|[→⇒]")


class ReadCorrections(NamedTuple):
    """The corrections of a file, and the place of each text that has nothing marked."""

    corrections: list[Correction]
    unmarked: list[str]


def read_corrections(
    path: Path,
    task: TaskName,
    file_format: Format | None = None,
    encoding: str = "utf-8",
    name: str | None = None,
    column: str | None = None,
) -> ReadCorrections:
    """Read a file, a folder or an archive. The last three arguments are those of `read_file`."""
    name, request = name or str(path), Request(TASKS[task], format=file_format, column=column, by_line=True)
    found = [
        each
        for document in filled_documents(path, encoding, name)
        for each in (_exported if annotations.recognises(document) else _lines)(document, request)
    ]
    marked = [each for each in found if isinstance(each, Correction)]
    if not marked:
        raise JudouError(f"{name} holds no correction: nothing in it is marked.")
    return ReadCorrections(marked, [each for each in found if isinstance(each, str)])


def _exported(document: Document, request: Request) -> Iterator[Correction | str]:
    for number, text, spans, complete in annotations.read(document):
        try:
            for one, other in pairwise(spans):
                if one.stop > other.start and (one[:2] != other[:2] or not request.task.tags_mark_words):
                    both = " and ".join(repr(text[each.start : each.stop][:20]) for each in (one, other))
                    raise JudouError(f"the spans {both} overlap. Keep one")
            whole = [Span(0, len(text))] if complete else []
            correction = _checked(request.task, text, [*whole, *spans], document, number)
            yield correction or annotations.place(document, number)
        except JudouError as error:
            raise annotations.fault(document, number, str(error)) from None


def _lines(document: Document, request: Request) -> Iterator[Correction | str]:
    marked = (each[1] for _, line in document.lines() for each in _MARKED.finditer(line))
    task, has_braces = request.task, any(not _JSON_KEY.match(each) for each in marked)
    _, rows = read_sentences([document], replace(request, raw=has_braces), document.name)
    for row in rows:
        line = row.labelled() if row.labels else " ".join(row.words)
        try:
            text, spans = _unbraced(line)
            if len(sides := _ARROW.split("".join(text.split()))) == 2 and sides[0] == sides[1] != "":
                raise JudouError(f"{line[:30]!r} has the text twice. Give only the right form, without the arrow")
            if not spans and (row.labels or task.is_labelled(line, has_braces)):
                spans = [Span(0, len(text))]
            if not spans and not has_braces:
                advice = f"Give it {task.corrected_line}, or put {{braces}} around some words"
                raise JudouError(f"{line[:30]!r} is no correction. {advice}")
            yield _checked(task, text, spans, document, row.line) or row.place
        except JudouError as error:
            raise document.fault(row.line, str(error)) from None


def _unbraced(line: str) -> tuple[str, list[Span]]:
    """A brace with a space on each side is part of the text."""
    if _GLUED_BRACE.search(_MARKED.sub(" ", line)):
        raise JudouError(f"a brace in {line[:30]!r} has no partner. Put no space and no other brace inside a pair")
    marked = enumerate(_MARKED.finditer(line))
    return _MARKED.sub(r"\1", line), [Span(each.start() - 2 * rank, each.end() - 2 * rank - 2) for rank, each in marked]


def _checked(task: Task, text: str, spans: list[Span], document: Document, line: int) -> Correction | None:
    if not spans or not text.strip():
        return None
    if (size := len(text.split() if task.has_spaces else "".join(text.split()))) > LONGEST_CORRECTION:
        raise JudouError(f"it has {size:,} {task.units}, and a correction has at most {LONGEST_CORRECTION:,}. Split it")
    correction = task.correction_of(text, spans, document.name, line)
    return correction if any(correction.known) else None
