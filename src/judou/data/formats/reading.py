"""Finds a file's format, and hands it to that reader."""

import gc
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from judou.data.documents import Document, read_documents
from judou.data.formats.readers import READERS, Reader
from judou.data.formats.request import Request
from judou.data.formats.unread import refuse_lone_characters, refuse_other_formats
from judou.errors import JudouError
from judou.extras import require_train
from judou.tasks import TASKS
from judou.tasks.sentence import Sentence, TaskName

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(sorted(reader.name for reader in READERS))]

FORMATS = {task: {reader.name: reader for reader in READERS if task in reader.tasks} for task in TASKS}


def read_file(
    path: Path,
    task: TaskName,
    file_format: Format | None = None,
    encoding: str = "utf-8",
    name: str | None = None,
    raw: bool = False,
    column: str | None = None,
) -> tuple[Format, list[Sentence]]:
    """The format read, found from the text if none is given, and the sentences of a file, a folder or an archive."""
    name = name or str(path)
    return read_sentences(filled_documents(path, encoding, name), Request(TASKS[task], raw, file_format, column), name)


def filled_documents(path: Path, encoding: str, name: str) -> list[Document]:
    """The documents of a file, a folder or an archive that hold any text."""
    return [document for document in read_documents(path, encoding, name) if document.text.strip()]


def read_sentences(documents: list[Document], request: Request, name: str) -> tuple[Format, list[Sentence]]:
    """As `read_file`, for documents that are at hand."""
    task = request.task.name
    if request.format and request.format not in FORMATS[task]:
        raise JudouError(f"{name}: the task {task} reads {', '.join(sorted(FORMATS[task]))}, not {request.format}.")
    for document in documents:
        refuse_other_formats(document)
    file_format = request.format or _shared_format(documents, request)
    # As if the format were named, so that a corpus reads the same once corpus.yaml holds it.
    request, named = replace(request, format=file_format), FORMATS[task][file_format]
    readers = [_reader_of(document, request, named) for document in documents]
    for reader in {reader.name: reader for reader in readers}.values():
        require_train(f"{name} reads as {reader.name}, which", reader.needs)
    gc.disable()  # sentences have no cycles, and searching them for some takes longer than the reading
    try:
        sentences = [s for reader, each in zip(readers, documents, strict=True) for s in reader.read(each, request)]
    finally:
        gc.enable()
    if request.segmented:
        refuse_lone_characters(sentences)
    return file_format, sentences


def _reader_of(document: Document, request: Request, named: Reader) -> Reader:
    rivals = (reader for reader in FORMATS[request.task.name].values() if named.bare and reader.overrides)
    return next((reader for reader in rivals if reader.recognises(document, request)), named)


def _shared_format(documents: list[Document], request: Request) -> Format:
    """Tables and markup may lie among plain files: under the plain format, each still finds its own reader."""
    readers = FORMATS[request.task.name]
    found = [(next(r for r in readers.values() if r.recognises(each, request)), each) for each in documents]
    examples = {reader.name: document.name for reader, document in reversed(found)}
    if len(examples) < 2:
        return next(iter(examples), "text")
    plain = "words" if request.segmented else "text"
    as_plain = replace(request, format=plain)
    if all(_reader_of(document, as_plain, readers[plain]) is reader for reader, document in found):
        return plain
    each = ", ".join(f"{name} reads as {file_format}" for file_format, name in examples.items())
    raise JudouError(
        f"The files differ: {each}. Add them in turn with --append. If all do have one format, name it with --format."
    )
