"""Lines of text: Chinese words with spaces between them, raw Chinese, or Vietnamese prose."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from judou.data.documents import SAMPLE, Document
from judou.data.formats.dialects import MOST, are_labels
from judou.data.formats.headers import is_column_name
from judou.data.formats.html import without_tags
from judou.data.formats.request import Request
from judou.data.formats.tagged import without_line_id
from judou.data.formats.unread import refuse_leftovers
from judou.tasks.sentence import Sentence

_AROUND_ARTICLE = re.compile(r"<doc(?:\s[^<>]*+)?>|</doc>")  # as WikiExtractor writes
_LINES_TO_A_LABEL = 5  # the first words of real sentences repeat less
_MOST_LABELS = 50
_FEWEST_LINES = 6
_ROW_ID = re.compile(r"[A-Za-z_-]*+\d[\d_-]*+")
# Real sentences do open with a few pronouns, and end with a few marks and particles.
_LABEL = re.compile(r"(?![我你您他她它咱][们們]|[这這那][个個是些里裡])[\[【]?\w[\w-]{1,19}[\]】]?")


def recognises_words(document: Document, request: Request) -> bool:
    """Whether the text is labelled Chinese. Asks for the format if a word of each line may be a label or an id."""
    _ask_about_spaced_labels(document, request)
    if request.raw:
        return False
    _ask_about_tabbed_labels(document)
    return True


def _ask_about_tabbed_labels(document: Document) -> None:
    rows = [line.split("\t") for line in {line for _, line in document.sample}]
    firsts = [cells[0] for cells in rows]
    labels = set(firsts)
    if len(labels) > 1 and are_labels(firsts) and all(len(cells) > 1 for cells in rows):
        are_words = any(labels.intersection(cells[1:]) for cells in rows)
        if not are_words or len(labels) * _LINES_TO_A_LABEL <= len(rows):
            number, line = document.sample[0]
            raise document.fault(
                number,
                f"{line.split()[0]!r} may be a label or a word. If lines open with a label, keep the tab after it "
                "and put spaces between the words. If not, give --format words",
            )


def _ask_about_spaced_labels(document: Document, request: Request) -> None:
    for end, place in ((0, "opens"), (-1, "ends")):
        # In a sorted file the first lines open alike, so all lines must confirm what those suggest.
        if (labels := _labels_at(end, document.sample)) and _labels_at(end, document.lines()):
            number, word = next((n, word) for n, line in document.sample if _kind(word := line.split()[end]) in labels)
            raise document.fault(
                number,
                f"{word!r} may be a label or an id, as nearly every line {place} with such a word. If so, part it from "
                f"the text by a tab, or delete it. If not, give --format {'text' if request.raw else 'words'}",
            )


def _labels_at(end: int, lines: Iterable[tuple[int, str]]) -> set[str]:
    """The few words that stand at this end of nearly all lines, if there are such."""
    rows = (without_line_id(line.split()) for line in {line for _, line in lines if "\t" not in line})
    counts = Counter(_kind(words[end]) if len(words) > 1 else "" for words in rows)
    labels = {word for word, count in counts.most_common(_MOST_LABELS) if count > 2 and _LABEL.fullmatch(word)}
    return labels if sum(counts[word] for word in labels) >= max(MOST * counts.total(), _FEWEST_LINES) else set()


def _kind(word: str) -> str:
    """All ids count as one label."""
    return "id" if _ROW_ID.fullmatch(word) else word


def read(document: Document, request: Request) -> Iterator[Sentence]:
    """The sentences of the lines. Vietnamese loses the HTML tags that copying from a page has left."""
    lines = ((number, line) for number, line in document.lines() if not _AROUND_ARTICLE.fullmatch(line))
    if request.task.running_text:
        lines = ((number, without_tags(line)) for number, line in lines)
    sample = list(islice(lines, SAMPLE))
    refuse_leftovers(document, sample)
    if request.segmented and len(sample) > 1 and len(sample[0][1].split()) == 1 and is_column_name(sample[0][1]):
        del sample[0]  # a column was copied with its header
    rows = ((number, without_line_id(tokens)) for number, line in chain(sample, lines) if (tokens := line.split()))
    return request.sentences(rows, document)
