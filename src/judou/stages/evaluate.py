"""Scores the exported bundle on every dev and test set, through the runtime that users call."""

from pathlib import Path
from statistics import fmean

from judou.corpus.overlap import all_fingerprints
from judou.corpus.sentences import load_sets
from judou.evaluation.bootstrap import counts_of, packed
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.results import result_on_unseen, results_on
from judou.evaluation.scoring import digest_of
from judou.stages.documents import BUNDLE
from judou.stages.running import Stage, cached_stage


@cached_stage
def evaluate(stage: Stage, corpus: Path, exported: Path) -> None:
    sets = load_sets(corpus, "dev", "test") if stage.settings.get("scores_test", True) else load_sets(corpus, "dev")
    answers: dict[str, list[list[str]]] | None = {} if "scores_test" in stage.settings else None  # an experiment's
    results, mistakes = [], Mistakes()
    for done, on_one_set in enumerate(results_on(exported / BUNDLE, sets, mistakes, answers), 1):
        results += on_one_set
        stage.observe(done, len(sets), {"sets": done})
    if answers is not None:
        stage.summary["counts"] = {text.name: packed(counts_of(text, answers[text.name])) for text in sets}
        stage.summary["digests"] = {text.name: digest_of([text]) for text in sets}
        if stage.history.of("validate").settings["keep_overlap"]:
            trained = all_fingerprints(load_sets(corpus, "train"))
            results += [result_on_unseen(text, answers[text.name], trained) for text in sets]
    dev_f1 = fmean(result.scores["f1"] for result in results if result.decides)
    metrics = {"dev_f1": dev_f1} | {f"{r.name}/{name}": value for r in results for name, value in r.scores.items()}
    stage.run.log_metrics(metrics)
    stage.summary |= {"headline": f"dev F1 {dev_f1:.2f}", "metrics": metrics, "results": list(map(vars, results))}
    stage.summary |= {"mistakes": mistakes.commonest(), "confusion": mistakes.confusion()}
