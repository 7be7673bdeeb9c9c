"""Scores the exported bundle on every dev and test set, through the runtime that users call."""

from pathlib import Path

from judou.data.corrections import load_corrections
from judou.data.sentences import load_sets, sentences_of
from judou.evaluation.corrections import CheckedCorrections
from judou.evaluation.counts import counts_of, mean_of, packed
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.results import result_on_unseen, results_on
from judou.evaluation.scoring import digest_of
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import CorrectionScores, EvaluationSummary
from judou.runtime.bundle import load_bundle
from judou.tasks.base import Predictions
from judou.tasks.correction import Correction

_MOST_SHOWN = 50  # corrections that are still wrong


def evaluate(stage: StageContext, corpus: Path, exported: Path) -> EvaluationSummary:
    """Score the bundle. An experiment's cell meets test only once its recipe is frozen."""
    in_experiment = stage.plan.scores_test is not None
    sets = load_sets(corpus, "dev") if stage.plan.scores_test is False else load_sets(corpus, "dev", "test")
    answers: dict[str, Predictions] = {}
    results, mistakes = [], Mistakes()
    for done, on_one_set in enumerate(results_on(exported / BUNDLE, sets, mistakes, answers, in_experiment), 1):
        results += on_one_set
        stage.observe(done, len(sets), {"sets": done})
    counts = {text.name: counts_of(text, answers[text.name]) for text in sets}
    if in_experiment and stage.history.dotted_settings["keep_overlap"]:
        trained = sentences_of(load_sets(corpus, "train"))
        results += [result_on_unseen(text, answers[text.name], trained) for text in sets]
    dev_f1 = mean_of({result.name: counts[result.name] for result in results if result.decides})
    metrics = {"dev_f1": dev_f1} | {f"{r.name}/{name}": value for r in results for name, value in r.scores.items()}
    stage.run.log_metrics(metrics)
    return EvaluationSummary(
        headline=f"dev F1 {dev_f1:.2f}",
        metrics=metrics,
        results=results,
        mistakes=mistakes.commonest(),
        confusion=mistakes.confusion(),
        corrections=_correction_scores(exported / BUNDLE, load_corrections(corpus)),
        counts={name: packed(each) for name, each in counts.items() if in_experiment},
        digests={text.name: digest_of([text]) for text in sets if in_experiment},
    )


def _correction_scores(bundle: Path, corrections: list[Correction]) -> CorrectionScores | None:
    if not corrections:
        return None
    checked = CheckedCorrections(load_bundle(bundle), corrections)
    still_wrong = checked.mistakes(checked.wrong)[:_MOST_SHOWN]
    return CorrectionScores(
        count=len(corrections), right=len(corrections) - len(checked.wrong), still_wrong=still_wrong
    )
