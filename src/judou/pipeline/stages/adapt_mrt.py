"""Adapts the segmenter to the raw text of another domain, by minimum risk training."""

from pathlib import Path

from judou.models.segmenter.mrt.loss import finetune
from judou.pipeline.adapting import Adaptation
from judou.pipeline.context import StageContext
from judou.pipeline.stages.score_spans import scored_sentences
from judou.pipeline.summaries import AdaptationSummary
from judou.pipeline.training import train_context


def adapt_mrt(stage: StageContext, corpus: Path, segmenter: Path, predictor: Path) -> AdaptationSummary:
    """Minimise the risk on the raw text. The loss's NLL term takes the segmenter's own labels."""
    adaptation = Adaptation(stage, corpus, segmenter)
    scored = scored_sentences(stage, adaptation.labelled, predictor, adaptation.tagger.spec.window)
    state = finetune(adaptation.tagger, scored, adaptation.dev, stage.settings.mrt, train_context(stage))
    return adaptation.finish(state, "MRT", sum(len(sentence.text) for sentence in scored))
