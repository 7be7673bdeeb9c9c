"""A bundle's scores on labelled sets, each with what a reader must know about it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judou.data.sentences import STARTER_NOTICE, TextSet
from judou.data.validation.overlap import shared_text
from judou.evaluation.calibration import answers_on, calibration_error
from judou.evaluation.counts import case_counts, f1_of
from judou.evaluation.known_words import load_known_words
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.records import Result
from judou.evaluation.scoring import criterion_for, deciding_sets, predict, score
from judou.runtime.bundle import load_bundle
from judou.tasks.sentence import Sentence

_CALIBRATION_SIZE = 20_000  # characters or syllables


def results_on(
    bundle: Path,
    sets: Sequence[TextSet],
    mistakes: Mistakes | None = None,
    answers_by_set: dict[str, list[list[str]]] | None = None,
    in_experiment: bool = False,
) -> Iterator[list[Result]]:
    """The results of each set in turn. Only dev's mistakes are collected, so that nobody tunes on test's.

    An experiment is spared the second reading that calibration takes. It compares on dev, so it has the paper's
    protocol there too.
    """
    model = load_bundle(bundle)
    is_known = load_known_words(bundle)
    deciding = {text.name for text in deciding_sets(sets, model.criteria)}
    for text in sets:
        notes = [STARTER_NOTICE] if text.starter else []
        if not text.in_domain:
            notes.append(f"{text.corpus} is another domain: none of it is trained on.")
        if (used := criterion_for(model, text)) != text.criterion:
            notes.append(
                f"The model has not learnt the criterion {text.criterion}; {text.corpus} is scored with {used}."
            )
        predicted = predict(model, text)
        scores = score(text, predicted, is_known)
        if cased := case_counts(model, [text]):
            scores["case_f1"] = f1_of(cased[text.name])
        if answers_by_set is not None:
            answers_by_set[text.name] = predicted
        if mistakes is not None and text.name in deciding:
            mistakes.add(text, predicted)
        calibrates = text.name in deciding and not in_experiment
        if calibrates and (answers := list(answers_on(model, text.head(_CALIBRATION_SIZE)))):
            scores["calibration_error"] = calibration_error(answers)
        results = [Result(text.name, scores, text.name in deciding, notes)]
        for protocol in text.task.protocols if text.split == "test" or in_experiment else ():
            scores = score(text, protocol.predict(model, text.sentences))
            results.append(Result(f"{text.name}/{protocol.name}", scores, notes=[protocol.note]))
        yield results


def result_on_unseen(text: TextSet, predicted: list[list[str]], trained: Sequence[Sentence]) -> Result:
    """The scores without the sentences that share text with the training text."""
    kept = [index for index, share in enumerate(shared_text(trained, text.sentences)[1]) if not share]
    scores = score(text.with_sentences(text.sentences[index] for index in kept), [predicted[index] for index in kept])
    note = f"unseen leaves out {len(predicted) - len(kept):,} lines of {text.name}."
    return Result(f"{text.name}/unseen", scores, notes=[note])
