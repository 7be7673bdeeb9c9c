"""What a model is shown so that it learns the corrections, carries them over to other text, and changes little else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from judou.evaluation.corrections import CheckedCorrections, answers_to
from judou.runtime.taggers import Model
from judou.tasks import TASKS
from judou.tasks.correction import Correction, PhraseFinder
from judou.tasks.sentence import Sentence
from judou.training.batches import within_budget

_LONGEST = 200  # units of a sentence of the context
_SEARCHED = 10  # times the budget: so much text is searched for the corrected phrases
_MOST_INSERTS = 8  # of one phrase
_BESIDE = 5  # characters on each side of an inserted phrase


@dataclass(frozen=True)
class Examples:
    """The texts of one update."""

    corrections: Sequence[Correction]
    phrases: list[Correction]  # what the corrections and the new terms change
    context: list[Correction]  # other text, with the model's own answers but for those phrases
    inserts: list[Correction]  # each phrase between random words


def examples_for(
    model: Model,
    checked: CheckedCorrections,
    terms: Sequence[Correction],
    texts: Sequence[Sequence[Sentence]],
    budget: int,
    random: Random,
) -> Examples:
    """The context has `budget` units, drawn evenly from `texts`. The inserts have about as many, or one a phrase."""
    phrases = _upheld([*terms, *checked.phrases()], checked)
    finder, corrections = PhraseFinder(phrases), [correction for correction, _ in checked.pairs]
    answers = answers_to(model, _drawn(texts, finder, budget, random))
    # A word is one wherever it stands. A mark depends on more than its two neighbours.
    carries_over = bool(answers) and TASKS[answers[0].task].tags_mark_words
    context = [_with_phrases(answer, finder, carries_over) for answer in answers]
    count = min(max(budget // (3 * _BESIDE * max(len(phrases), 1)), 1), _MOST_INSERTS) if carries_over else 0
    inserts = [_inserted(phrase, random.choice(answers), random) for phrase in phrases for _ in range(count)]
    return Examples(corrections, phrases, context, inserts)


def _upheld(phrases: list[Correction], checked: CheckedCorrections) -> list[Correction]:
    """One for each text, less those that the corrections more often label otherwise."""
    distinct = {tuple(phrase.sentence.units()): phrase for phrase in phrases}
    finder, votes = PhraseFinder(distinct.values()), Counter[tuple[str, ...]]()
    for correction, answer in checked.pairs:
        mended = correction.applied_to(answer)
        for start, stop, phrase in finder.between_words(mended):
            if all(correction.known[start : stop - 1]):
                votes[tuple(phrase.sentence.units())] += 1 if phrase.is_met_by(mended.part(start, stop)) else -1
    return [phrase for units, phrase in distinct.items() if votes[units] >= 0]


def _drawn(texts: Sequence[Sequence[Sentence]], finder: PhraseFinder, budget: int, random: Random) -> list[Sentence]:
    """Up to half of the budget goes to sentences that have a phrase."""

    def size(sentence: Sentence) -> int:
        return min(sentence.size, _LONGEST)

    def short(sentences: list[Sentence]) -> Iterator[Sentence]:
        return (each if each.size <= _LONGEST else each.part(0, _LONGEST) for each in sentences)

    searched = short(within_budget(texts, size, _SEARCHED * budget, random))
    telling = within_budget([[each for each in searched if any(finder.anywhere(each))]], size, budget // 2, random)
    others = short(within_budget(texts, size, budget - sum(map(size, telling)), random))
    return list({tuple(sentence.words): sentence for sentence in (*telling, *others)}.values())


def _with_phrases(answer: Sentence, finder: PhraseFinder, carries_over: bool) -> Correction:
    """A phrase that runs across the model's words may or may not be meant there, so it is unknown."""
    decisions, known = answer.decisions(), [True] * answer.size
    for start, stop, _ in finder.anywhere(answer):
        known[max(start - 1, 0) : stop] = [False] * (stop - max(start - 1, 0))
    for start, stop, phrase in finder.between_words(answer) if carries_over else ():
        decisions[start:stop], known[start:stop] = phrase.sentence.decisions(), phrase.known
        if start:
            decisions[start - 1], known[start - 1] = 1, True
    return Correction(answer.with_decisions(decisions), known)


def _inserted(phrase: Correction, sentence: Sentence, random: Random) -> Correction:
    edge = random.choice(sentence.word_edges())
    before, after = sentence.part(max(edge - _BESIDE, 0), edge), sentence.part(edge, edge + _BESIDE)
    known = [place == before.size for place in range(1, before.size + 1)] + phrase.known + [False] * after.size
    return Correction(sentence.with_gold(before.words + phrase.sentence.words + after.words), known)
