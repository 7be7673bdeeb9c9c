"""Joins the shards of `score_spans`."""

from itertools import zip_longest
from pathlib import Path

from judou.models.segmenter.mrt.spans import load_scored, save_scored
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Summary


def join_spans(stage: StageContext, **shards: Path) -> Summary:
    """Write the files that `score_spans` would have written by itself. The shards took the sentences in turn."""
    scored = [each for turn in zip_longest(*map(load_scored, shards.values())) for each in turn if each]
    save_scored(scored, stage.output)
    return Summary(headline=f"all spans of {len(scored):,} sentences")
