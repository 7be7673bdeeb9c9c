"""Minimum risk training. Dev then chooses between its weights and those that it started from."""

from pathlib import Path

from judou.corpus.sentences import can_judge
from judou.errors import JudouError
from judou.settings.schema import MrtFit
from judou.stages.fitting import harness_of, keep_dev_sample
from judou.stages.running import Stage, cached_stage
from judou.training.encoders import freeze_lowest
from judou.training.mrt import finetune
from judou.training.spans import load_scored
from judou.training.tagger import Tagger


@cached_stage
def finetune_mrt(stage: Stage, segmenter: Path, spans: Path) -> None:
    nll, fit = stage.history.of("train_segmenter"), MrtFit(**stage.settings["mrt"])
    tagger, dev = Tagger.load(segmenter), keep_dev_sample(stage, segmenter)
    if fit.keep == "nll":
        tagger.save(stage.output)
        stage.summary["headline"] = "keeps NLL, as mrt.keep asks"
        return
    freeze_lowest(tagger.encoder, nll.settings["segmenter"]["frozen_layers"])
    window = tagger.spec.window
    scored = [sentence for sentence in load_scored(spans) if len(sentence.text) <= window]
    if not scored:
        raise JudouError(f"No scored sentence fits the segmenter's window of {window}. Lower spans.max_length.")
    standing = finetune(tagger, scored, dev, fit, harness_of(stage))

    scores = {"nll_dev_f1": nll.summary["dev_score"], "mrt_dev_f1": standing.best_score}
    is_better = can_judge(dev) and scores["mrt_dev_f1"] > scores["nll_dev_f1"]
    kept = "MRT" if fit.keep == "mrt" or is_better else "NLL"
    (tagger if kept == "MRT" else Tagger.load(segmenter)).save(stage.output)
    stage.run.log_metrics(scores)
    headline = f"dev F1 {scores['nll_dev_f1']:.2f} by NLL, {scores['mrt_dev_f1']:.2f} after MRT: keeps {kept}"
    stage.summary |= scores | {"kept": kept, "headline": headline}
