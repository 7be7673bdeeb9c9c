"""What the readers share: a line's tokens, and sentences from words or from labelled syllables."""

from collections.abc import Iterable, Iterator
from sys import intern  # a corpus repeats its words, and one copy of each saves most of the memory

from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS, SENTENCE_ENDS, read_words
from judou.text.syllables import split_syllables

Row = tuple[int, list[str]]  # the number of a line, and its tokens
Labelled = tuple[int, str, str]  # the number of a line, a syllable and its label

_LONGEST_RUN = 300  # syllables with no end of a sentence; then text without marks is judged in parts


def sentences_of_words(rows: Iterable[Row], name: str) -> Iterator[Sentence]:
    """A sentence for each row that has words."""
    return (SegmentedSentence(list(map(intern, words)), [], name, number) for number, words in rows if words)


def sentences_of_syllables(syllables: Iterable[Labelled], name: str) -> Iterator[Sentence]:
    """A sentence also ends at an illegal label and takes its line, so that validation can point to it."""
    words: list[str] = []
    labels: list[str] = []
    first = 0
    for number, syllable, label in syllables:
        if not words or label not in LABELS:
            first = number
        if not syllable.isalnum() and len(pieces := split_syllables([syllable])[0]) > 1:
            spoken = [word for word in read_words(pieces) if word.spoken]
            if spoken:  # the word's mark follows its last syllable
                words += [word.core for word in spoken[:-1]]
                labels += [word.typed for word in spoken[:-1]]
                syllable = spoken[-1].core
        words.append(intern(syllable))
        labels.append(intern(label))
        if label in SENTENCE_ENDS or label not in LABELS or len(words) >= _LONGEST_RUN:
            yield PunctuatedSentence(words, labels, name, first)
            words, labels = [], []
    if words:
        yield PunctuatedSentence(words, labels, name, first)
