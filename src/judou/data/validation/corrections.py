"""Settles corrections that disagree, and finds those that no model can follow."""

from collections.abc import Iterator, Sequence

from judou.data.corpora import Corpus
from judou.data.corrections import overruled_terms, read_terms
from judou.data.validation.overlap import shared_text
from judou.data.validation.suites import Finding
from judou.tasks import TASKS
from judou.tasks.correction import Correction
from judou.tasks.sentence import Sentence

_AROUND = 2  # units on each side of a gap; with so many alike, no model could tell two places apart
_MOST_SHOWN = 10

Window = tuple[str, ...]


def settled(corrections: Sequence[Correction]) -> tuple[list[Correction], list[Finding]]:
    """The corrections less all that a later one overrules, and a warning for each that loses something.

    Two disagree where they decide differently between the same words, whether or not the rest of their text is alike.
    """
    latest: dict[Window, tuple[Correction, set[int]]] = {}
    kept: dict[tuple[object, ...], Correction] = {}
    messages = []
    for correction in reversed(corrections):
        known, sentence = list(correction.known), correction.sentence
        overruled: dict[str, str] = {}
        for place, window, decision in _decided(correction):
            later, decisions = latest.setdefault(window, (correction, set()))
            if later is correction:
                decisions.add(decision)
            elif decision not in decisions:
                known[place] = False
                overruled.setdefault(later.sentence.place, _around(sentence, place))
        messages += [
            f"{sentence.place}: {shown!r} disagrees with the later correction in {other}, which wins."
            for other, shown in overruled.items()
        ]
        if any(known):
            kept.setdefault((*sentence.words, *sentence.labels, *known), Correction(sentence, known))
    return list(reversed(kept.values())), _warnings("disagreement", messages[::-1])


def against_the_rules(corrections: Sequence[Correction]) -> list[Finding]:
    """A warning for each correction that the text contract forbids."""
    messages = [
        f"{each.sentence.place}: no model can learn {_around(each.sentence, place)!r}, since judou's rules for "
        "numbers, Latin words, addresses and the ends of sentences decide otherwise there."
        for each in corrections
        for place in TASKS[each.sentence.task].forbidden(each)[:1]
    ]
    return _warnings("forbidden", messages)


def against_the_terms(corpora: Sequence[Corpus], corrections: Sequence[Correction]) -> list[Finding]:
    """A warning for each term of these corpora that the corrections overrule."""
    terms = read_terms(file for corpus in corpora for file in corpus.term_lists)
    messages = [
        f"{place}: this correction splits the term {term!r}, which is therefore not learnt."
        for term, place in overruled_terms(terms, corrections).items()
    ]
    return _warnings("term", messages)


def uncovered(sentences: Sequence[Sentence], corrections: Sequence[Correction]) -> list[Sentence]:
    """The held-out sentences that hold no text of a correction."""
    corrected = [correction.sentence for correction in corrections]
    whole = {sentence.fingerprint() for sentence in corrected}
    pairs = zip(sentences, shared_text(corrected, sentences)[1], strict=True)
    return [sentence for sentence, share in pairs if not share and sentence.fingerprint() not in whole]


def _decided(correction: Correction) -> Iterator[tuple[int, Window, int]]:
    units = [*[""] * (_AROUND - 1), *correction.sentence.units(), *[""] * _AROUND]
    for place, decision in enumerate(correction.wanted()):
        if decision is not None:
            yield place, tuple(units[place : place + 2 * _AROUND]), decision


def _around(sentence: Sentence, place: int) -> str:
    return sentence.part(max(0, place + 1 - _AROUND), place + 1 + _AROUND).labelled()


def _warnings(check: str, messages: list[str]) -> list[Finding]:
    more = [f"{len(messages) - _MOST_SHOWN:,} more corrections are like that."] if len(messages) > _MOST_SHOWN else []
    return [Finding("warning", check, message) for message in [*messages[:_MOST_SHOWN], *more]]
