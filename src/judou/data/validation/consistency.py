"""Warnings about sentences and sets that are each valid, but do not agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from judou.data.sentences import TextSet
from judou.data.validation.suites import Finding
from judou.tasks.sentence import Sentence
from judou.text.marks import LABELS, MARKS

FEWEST_MARKS = 20  # in training text, for a mark to be learnt

_FEWEST_CHARACTERS, _CLEAR_SHARE = 10, 0.8  # for a set to be of one script, or of one width
_SAMPLE = 20_000  # sentences of a set, spread over it


def consistency_warnings(sets: list[TextSet]) -> list[Finding]:
    """Warn of conflicting segmentations, of marks too rare to learn, and of sets in another script or digit width."""
    by_criterion: dict[str, list[TextSet]] = defaultdict(list)
    for text in sets:
        if text.split != "raw":
            by_criterion[text.criterion].append(text)
    conflicts = (finding for criterion, each in by_criterion.items() if criterion for finding in _conflicts(each))
    return [*conflicts, *_rare_marks(sets), *_mismatches(sets)]


def _conflicts(sets: list[TextSet]) -> Iterator[Finding]:
    first_seen: dict[str, Sentence] = {}
    sentences = (sentence for text in sets for sentence in text.sentences)
    pairs = ((first_seen.setdefault("".join(sentence.words), sentence), sentence) for sentence in sentences)
    if conflicts := [(first, later) for first, later in pairs if first.words != later.words]:
        first, later = conflicts[0]
        message = (
            f"{later.place}: the segmentation conflicts with that of the same sentence in {first.place} "
            f"({later.labelled()[:40]!r} against {first.labelled()[:40]!r}; {len(conflicts):,} such sentences)."
        )
        yield Finding("warning", "conflict", message)


def _rare_marks(sets: list[TextSet]) -> Iterator[Finding]:
    """A mark that occurs nowhere is not wanted, and so not missed."""
    trained: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for text in sets:
        counts = Counter(chain.from_iterable(sentence.labels for sentence in text.sentences))
        anywhere += counts
        trained += counts if text.split == "train" else Counter()
    for label in LABELS if trained else ():
        if label != "O" and anywhere[label] and trained[label] < FEWEST_MARKS:
            message = (
                f"The mark {label} ({MARKS[label]}) is too rare to learn: the training text has {trained[label]}, "
                f"and needs at least {FEWEST_MARKS}."
            )
            yield Finding("warning", "rare_mark", message)


def _mismatches(sets: list[TextSet]) -> Iterator[Finding]:
    """A held-out set is set beside its own corpus's training text or, if it has none, beside all."""
    train = [text for text in sets if text.split == "train"]
    characters = {text.name: _characters(text) for text in sets if text.split != "raw"}
    for text in (text for text in sets if text.split in ("dev", "test")):
        training_sets = [each for each in train if each.corpus == text.corpus] or train
        taught = sum((characters[each.name] for each in training_sets), Counter[str]())
        for check, kind_of in (("script", _script), ("digit width", _digit_width)):
            ours, theirs = _prevailing(characters[text.name], kind_of), _prevailing(taught, kind_of)
            if ours and theirs and ours != theirs:
                names = ", ".join(each.name for each in training_sets)
                yield Finding("warning", check, f"{text.name} and {names} differ in {check}: {ours} against {theirs}.")


def _characters(text: TextSet) -> Counter[str]:
    sample = text.sentences[:: len(text.sentences) // _SAMPLE + 1]
    return Counter("".join(word for sentence in sample for word in sentence.words))


def _prevailing(characters: Counter[str], kind_of: Callable[[str], str]) -> str:
    kinds: Counter[str] = Counter()
    for character, count in characters.items():
        kinds[kind_of(character)] += count
    del kinds[""]
    least = max(_FEWEST_CHARACTERS, _CLEAR_SHARE * kinds.total())
    return next((kind for kind, count in kinds.items() if count >= least), "")


def _script(character: str) -> str:
    """Each script's old encoding holds its own forms and not the other's."""
    simplified, traditional = (bool(character.encode(each, "ignore")) for each in ("gb2312", "big5"))
    if simplified == traditional or not "\u4e00" <= character <= "\u9fff":
        return ""
    return "simplified" if simplified else "traditional"


def _digit_width(character: str) -> str:
    return "ASCII" if "0" <= character <= "9" else "full-width" if "０" <= character <= "９" else ""
