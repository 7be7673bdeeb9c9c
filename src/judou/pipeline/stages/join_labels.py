"""Joins the shards of `label`."""

from itertools import chain
from pathlib import Path

from judou.models.fast_segmenter.stored_labels import StoredLabels
from judou.pipeline.context import StageContext
from judou.pipeline.labelling import labelling_summary
from judou.pipeline.summaries import LabellingSummary


def join_labels(stage: StageContext, **shards: Path) -> LabellingSummary:
    """Write the files that `label` would have written by itself."""
    labels = StoredLabels.write(chain.from_iterable(map(StoredLabels, shards.values())), stage.output)
    return labelling_summary(stage, int(labels.lengths.sum()), stage.history.summary(LabellingSummary).available)
