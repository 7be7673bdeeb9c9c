"""What the training stages share."""

from pathlib import Path

from judou.data.sentences import TextSet, load_sets, save_sets
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import TrainingSummary
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext


def train_context(stage: StageContext) -> TrainContext:
    """What the training loop needs of the stage."""
    return TrainContext(stage.settings.seed, stage.settings.precision, stage.checkpoints, stage.observe)


def keep_dev_sample(stage: StageContext, source: Path, size: int | None = None) -> list[TextSet]:
    """Choose the dev text that this stage scores, and save it in the output, so that later stages' scores compare."""
    sample = [text.dev_sample(size) for text in load_sets(source, "dev") if text.decides]
    save_sets(sample, stage.output)
    return sample


def summarise(state: TrainState, measure: str) -> TrainingSummary:
    """A training's summary, with the dev score of the checkpoint that was kept."""
    headline = f"dev {measure} {state.best_score:.2f} at step {state.best_step:,} of {state.step:,}"
    return TrainingSummary(headline=headline, dev_score=state.best_score)
