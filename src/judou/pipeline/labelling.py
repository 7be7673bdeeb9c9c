"""How `label` and the stage that joins its shards tell what was labelled."""

from judou.pipeline.context import StageContext
from judou.pipeline.summaries import LabellingSummary

_ENOUGH = 1_000_000  # characters
_MORE_TEXT = (
    "More raw text would bring segmenter-fast nearer to its teacher, by showing it words that the gold text lacks. "
    "Use `judou data add NAME --task segment --raw FILE`, or `judou data fetch ctb6 sxu --as raw`."
)


def labelling_summary(stage: StageContext, labelled: int, available: int) -> LabellingSummary:
    """Log and sum up how many characters were labelled. A shard leaves the warning to the stage that joins them."""
    stage.run.log_metrics({"characters": labelled})
    headline = f"the teacher labels {labelled:,} of {available:,} raw characters"
    return LabellingSummary(
        headline=headline if available else "there is no raw text",
        warnings=[_MORE_TEXT] if available < _ENOUGH and stage.shard.among == 1 else [],
        available=available,
    )
