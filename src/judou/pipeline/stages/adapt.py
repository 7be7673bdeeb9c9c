"""Adapts the segmenter to the raw text of another domain, by self-training."""

from pathlib import Path

from judou.data.sentences import load_sets
from judou.models.segmenter.self_training import new_words, self_train, with_joined
from judou.pipeline.adapting import Adaptation
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import AdaptationSummary
from judou.pipeline.training import train_context


def adapt(stage: StageContext, corpus: Path, noisy: Path, segmenter: Path) -> AdaptationSummary:
    """Train on the segmenter's own labels, with the text's new words joined."""
    adaptation, settings, gold = (
        Adaptation(stage, corpus, segmenter),
        stage.settings.adaptation,
        load_sets(noisy, "train"),
    )
    cohesion = settings.cohesion
    found = [set() if cohesion is None else new_words(text, gold, cohesion) for text in adaptation.labelled]
    joined = list(map(with_joined, adaptation.labelled, found))
    state = self_train(adaptation.tagger, joined, gold, adaptation.dev, settings, train_context(stage))
    method = f"self-training with {sum(map(len, found)):,} new words"
    return adaptation.finish(state, method, sum(text.size for text in joined))
