"""Teaches the corrections to a model that scores tags: the large segmenter, or either punctuator."""

from pathlib import Path

from judou.data.corrections import context_of, load_corrections
from judou.models.tagger.updating import updated_scores
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Summary
from judou.pipeline.updating import continuing, other_criterion, skipped, write_update
from judou.runtime.manifest import NGRAM_SCORES
from judou.runtime.taggers import tagger_parts


def update(stage: StageContext, corpus: Path) -> Summary:
    """Write the parent's bundle, with scores for the corrected places."""

    def learn(parent: Path) -> Summary:
        spec, tokenizer, network = tagger_parts(parent)
        if stage.plan.model.task.has_criteria and spec.default_criterion != stage.settings.default_criterion:
            return other_criterion(stage, spec.default_criterion)
        corrections, budget = load_corrections(corpus), stage.plan.model.sample_size
        scores = updated_scores(spec, tokenizer, network, corrections, context_of(corpus), budget, stage.settings.seed)
        if scores is None:
            return skipped(stage, "it has nothing new to learn")
        return write_update(stage, corpus, parent, spec, lambda bundle: scores.save(bundle / NGRAM_SCORES))

    return continuing(stage, learn)
