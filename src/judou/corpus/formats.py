"""The readers. Each turns a file's lines into sentences and judges nothing: validation does that."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

import conllu
import regex

from judou.corpus.lines import read_lines
from judou.corpus.sentences import Sentence
from judou.errors import JudouError
from judou.settings.schema import Task
from judou.text.marks import LABELS, SENTENCE_ENDS, read_words

Format = Literal["words", "columns", "conllu", "text"]
FORMATS: dict[Task, tuple[Format, ...]] = {
    "segment": ("words", "conllu", "text"),
    "punctuate": ("columns", "conllu", "text"),
}

_COLUMNS = re.compile(r"(\S+?)\s*[\s,;|]\s*([^\s,;|]+)")
_CELL = re.compile(r'[^\s,;|"]+')
_MOST_COLUMNS = 5
_CONLLU_ROW = re.compile(r"\d[\d.-]*(\t[^\t]*){9}")
_CONLLU_COLUMNS = 10
# `học_sinh`, `chào,bạn` and `khỏe.Cảm` are two syllables each. `3,5`, `TP.HCM` and addresses are one.
_GLUED = regex.compile(r"(?<=[\p{L}\p{M}\d])_(?=[\p{L}\d])|(?<=[,;:?!…]|[\p{Ll}\p{M}]\.(?=\p{Lu})|\.\.)(?=\p{L})")
_ADDRESS = re.compile(r"://|@|www\.", re.IGNORECASE)

Numbered = Iterable[tuple[int, str]]


def read_file(
    path: Path, task: Task, file_format: Format | None = None, encoding: str = "utf-8", name: str | None = None
) -> tuple[Format, list[Sentence]]:
    """The format read, guessed if none is given, and the file's sentences."""
    name = name or str(path)
    lines = [line.strip() for line in read_lines(path, encoding, name)]
    file_format = file_format or _guess_format(lines, task)
    if file_format not in FORMATS[task]:
        raise JudouError(f"{name}: the task {task} reads {', '.join(FORMATS[task])}, not {file_format}.")
    filled = ((number, line) for number, line in enumerate(lines, 1) if line)
    if file_format == "columns":
        return file_format, list(_columns(filled, name))
    rows = _conllu_rows(filled, name) if file_format == "conllu" else ((n, line.split()) for n, line in filled)
    if task == "segment":
        return file_format, [Sentence(words, [], name, number) for number, words in rows]
    return file_format, [sentence for number, tokens in rows for sentence in _prose(tokens, name, number)]


def _guess_format(lines: list[str], task: Task) -> Format:
    sample = list(islice((line for line in lines if line and not line.startswith("#")), 200))
    if any(map(_CONLLU_ROW.fullmatch, sample)):
        return "conllu"
    if task == "segment":
        return "words"
    # A label in any column counts: a table of another shape is refused, not read as prose full of "O".
    rows = (_CELL.findall(line.upper()) for line in sample)
    labelled = sum(len(cells) <= _MOST_COLUMNS and any(cell in LABELS for cell in cells) for cells in rows)
    return "columns" if labelled * 2 > len(sample) else "text"


def _columns(lines: Numbered, name: str) -> Iterator[Sentence]:
    """A sentence also ends at an illegal label and takes its line, so that validation can point to it."""
    words: list[str] = []
    labels: list[str] = []
    first = 0
    for number, line in lines:
        if not line.strip(",;|"):  # a spreadsheet's empty row
            continue
        row = _COLUMNS.fullmatch(line)
        if row is None:
            raise JudouError(f"{name}, line {number}: expected a syllable and its label, found {line[:40]!r}.")
        if not words or row[2] not in LABELS:
            first = number
        words.append(row[1])
        labels.append(row[2])
        if row[2] in SENTENCE_ENDS or row[2] not in LABELS:
            yield Sentence(words, labels, name, first)
            words, labels = [], []
    if words:
        yield Sentence(words, labels, name, first)


def _conllu_rows(lines: Numbered, name: str) -> Iterator[tuple[int, list[str]]]:
    """Word 1 opens a sentence, so extra or missing blank lines change nothing."""
    rows, sentence = [], 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        try:
            token = conllu.parser.parse_line(line, ["id", "form"])
        except conllu.exceptions.ParseException:
            token = None
        if token is None or line.count("\t") != _CONLLU_COLUMNS - 1:
            raise JudouError(f"{name}, line {number}: expected CoNLL-U's ten tab-separated columns, ID first.")
        if isinstance(token["id"], int):  # not a range or an empty node
            sentence += token["id"] == 1
            rows.append((sentence, number, line.split("\t", 2)[1]))
    for _, group in groupby(rows, key=lambda row: row[0]):
        _, numbers, forms = zip(*group, strict=True)
        yield numbers[0], " ".join(forms).split()


def _prose(tokens: list[str], name: str, number: int) -> Iterator[Sentence]:
    """Marks become labels. Quotes, dashes and other symbols go, as they are absent from speech."""
    parts = [part for token in tokens for part in ([token] if _ADDRESS.search(token) else _GLUED.split(token))]
    spoken = [word for word in read_words(parts) if word.spoken]
    start = 0
    for stop, word in enumerate(spoken, 1):
        if word.typed in SENTENCE_ENDS or stop == len(spoken):
            yield Sentence([w.core for w in spoken[start:stop]], [w.typed for w in spoken[start:stop]], name, number)
            start = stop
