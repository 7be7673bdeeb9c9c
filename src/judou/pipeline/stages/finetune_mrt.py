"""Minimum risk training (MRT)."""

from pathlib import Path
from typing import Literal

from judou.data.sentences import can_judge
from judou.errors import JudouError
from judou.models.segmenter.mrt.loss import finetune
from judou.models.segmenter.mrt.spans import load_scored
from judou.models.tagger.network import Tagger
from judou.pipeline.context import StageContext
from judou.pipeline.records import StageHistory
from judou.pipeline.summaries import MrtSummary, TrainingSummary
from judou.pipeline.training import keep_dev_sample, train_context
from judou.training.encoders import freeze_lowest


def finetune_mrt(stage: StageContext, segmenter: Path, spans: Path) -> MrtSummary:
    """Write the weights after MRT if dev prefers them or `mrt.keep` asks, and else those that it started from."""
    tagger, dev = Tagger.load(segmenter), keep_dev_sample(stage, segmenter)
    freeze_lowest(tagger.encoder, stage.settings.segmenter.frozen_layers)
    window = tagger.spec.window
    scored = [sentence for sentence in load_scored(spans) if len(sentence.text) <= window]
    if not scored:
        raise JudouError(f"No scored sentence fits the segmenter's window of {window}. Lower spans.max_length.")
    before = StageHistory.read(segmenter).summary(TrainingSummary).dev_score
    after = finetune(tagger, scored, dev, stage.settings.mrt, train_context(stage)).best_score

    keeps_mrt = stage.settings.mrt.keep == "mrt" or (can_judge(dev) and after > before)
    (tagger if keeps_mrt else Tagger.load(segmenter)).save(stage.output)
    stage.run.log_metrics({"nll_dev_f1": before, "mrt_dev_f1": after})
    kept: Literal["NLL", "MRT"] = "MRT" if keeps_mrt else "NLL"
    headline = f"dev F1 {before:.2f} by NLL, {after:.2f} after MRT: keeps {kept}"
    return MrtSummary(headline=headline, nll_dev_f1=before, mrt_dev_f1=after, kept=kept)
