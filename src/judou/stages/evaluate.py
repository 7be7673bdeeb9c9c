"""Scores the exported bundle on every dev and test set, through the runtime that users call."""

from pathlib import Path

from judou.corpus.sentences import load_sets, sentences_of
from judou.evaluation.counts import counts_of, mean_of, packed
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.results import result_on_unseen, results_on
from judou.evaluation.scoring import digest_of
from judou.stages.documents import BUNDLE
from judou.stages.running import Stage, cached_stage


@cached_stage
def evaluate(stage: Stage, corpus: Path, exported: Path) -> None:
    sets = load_sets(corpus, "dev", "test") if stage.settings.get("scores_test", True) else load_sets(corpus, "dev")
    in_experiment = "scores_test" in stage.settings
    answers: dict[str, list[list[str]]] = {}
    results, mistakes = [], Mistakes()
    for done, on_one_set in enumerate(results_on(exported / BUNDLE, sets, mistakes, answers, in_experiment), 1):
        results += on_one_set
        stage.observe(done, len(sets), {"sets": done})
    counts = {text.name: counts_of(text, answers[text.name]) for text in sets}
    if in_experiment:
        stage.summary["counts"] = {name: packed(each) for name, each in counts.items()}
        stage.summary["digests"] = {text.name: digest_of([text]) for text in sets}
        if stage.history.of("validate").settings["keep_overlap"]:
            trained = sentences_of(load_sets(corpus, "train"))
            results += [result_on_unseen(text, answers[text.name], trained) for text in sets]
    dev_f1 = mean_of({result.name: counts[result.name] for result in results if result.decides})
    metrics = {"dev_f1": dev_f1} | {f"{r.name}/{name}": value for r in results for name, value in r.scores.items()}
    stage.run.log_metrics(metrics)
    stage.summary |= {"headline": f"dev F1 {dev_f1:.2f}", "metrics": metrics, "results": list(map(vars, results))}
    stage.summary |= {"mistakes": mistakes.commonest(), "confusion": mistakes.confusion()}
