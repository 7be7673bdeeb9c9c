"""Teaches the fast segmenter's champion, or the built-in segmenter, the corrections and the terms."""

from pathlib import Path

import numpy as np

from judou.builtin import gold_folder
from judou.data.corpora import Corpus
from judou.data.corrections import context_of, load_corrections, load_terms
from judou.data.manifest import Manifest
from judou.data.word_lists import load_word_lists
from judou.models.fast_segmenter.updating import updated_weights
from judou.models.fast_segmenter.word_lists import levels_of
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Summary
from judou.pipeline.updating import continuing, other_criterion, skipped, write_update
from judou.runtime.manifest import FLAT_WEIGHTS, read_spec
from judou.runtime.segment.flat.spec import FlatSpec
from judou.runtime.segment.flat.weights import FlatWeights


def update_fast(stage: StageContext, corpus: Path) -> Summary:
    """Write the parent's bundle, with a new word list and new rows for the corrected pairs of characters."""
    origin, criterion = stage.plan.parent, stage.settings.default_criterion

    def learn(parent: Path) -> Summary:
        spec = read_spec(parent)
        if not isinstance(spec, FlatSpec):
            return skipped(stage, "its champion is a network of release 0.1.0, with no word list", needs_full_run=True)
        if spec.default_criterion != criterion and not (origin and origin.is_builtin):
            return other_criterion(stage, spec.default_criterion)
        before = FlatWeights.from_bytes((parent / FLAT_WEIGHTS).read_bytes())
        general = Corpus(stage.plan.model.task.name, gold_folder(), Manifest.read(gold_folder())).sets()
        texts = [*context_of(corpus), *(text.sentences for text in general if text.split == "train")]
        listed = levels_of(load_word_lists(corpus), {})
        after = updated_weights(
            before, load_corrections(corpus), load_terms(corpus), listed, texts, stage.settings.seed
        )
        if (content := after.to_bytes()) == before.to_bytes():
            return skipped(stage, "it has nothing new to learn")
        new_words = len(np.unique(np.setxor1d(before.vocabulary.words, after.vocabulary.words) >> np.uint64(8)))
        spec = FlatSpec(spec.task, criterion)
        return write_update(stage, corpus, parent, spec, lambda to: (to / FLAT_WEIGHTS).write_bytes(content), new_words)

    return continuing(stage, learn)
