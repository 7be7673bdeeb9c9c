"""The teacher labels raw text for the fast segmenter."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from judou.data.stored_sentences import open_sets
from judou.models.fast_segmenter.raw_text import RawTexts, texts_to_label
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.models.fast_segmenter.stored_labels import StoredLabels
from judou.models.fast_segmenter.teacher import Teacher
from judou.pipeline.context import StageContext
from judou.pipeline.labelling import labelling_summary
from judou.pipeline.records import BUNDLE
from judou.pipeline.resuming import resumable_map
from judou.pipeline.summaries import LabellingSummary
from judou.text.codes import codes_of
from judou.training.devices import accelerator_for, has_gpu


def label(stage: StageContext, corpus: Path, teacher: Path, trained: Path) -> LabellingSummary:
    """Write the teacher's odds of a boundary after each character of the text, or of this shard's stretch of it."""
    if has_gpu():
        model = Teacher.in_batches(teacher / BUNDLE, trained, accelerator_for(stage.settings.precision))
    else:
        model = Teacher.exported(teacher / BUNDLE)
    # Text labelled by another criterion is raw text to this one.
    own = model.spec.default_criterion
    sets = [text for text in open_sets(corpus, "raw", "train") if text.split == "raw" or text.criterion != own]
    with TemporaryFile() as scratch:
        texts = texts_to_label(sets, stage.settings.label.budget, Random(stage.settings.seed), scratch)
        labels = StoredLabels.write(_labelled(stage, model, texts), stage.output)
    return labelling_summary(stage, int(labels.lengths.sum()), texts.available)


def _labelled(stage: StageContext, teacher: Teacher, texts: RawTexts) -> Iterator[SoftLabels]:
    """A shard takes whole blocks, so each batch has the same texts however many shards there are."""
    (index, count), total = stage.shard, len(texts.blocks)
    blocks, sentences = texts.blocks[total * index // count : total * (index + 1) // count], 0

    def odds_of(rest: Sequence[NDArray[np.int64]]) -> Iterator[NDArray[np.float16]]:
        return map(teacher.log_odds, map(texts.read, rest))

    in_all = sum(map(len, blocks))
    for block, odds in zip(map(texts.read, blocks), resumable_map(blocks, odds_of, stage.checkpoints), strict=True):
        sentences += len(block)
        stage.observe(sentences, in_all, {"sentences": sentences})
        yield SoftLabels(codes_of("".join(block)), odds, np.array(list(map(len, block))))
