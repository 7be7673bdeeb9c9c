"""What the training stages share."""

from pathlib import Path

from judou.corpus.sentences import TextSet, load_sets, save_sets
from judou.stages.running import Stage
from judou.training.checkpoints import Standing
from judou.training.loop import Harness


def harness_of(stage: Stage) -> Harness:
    return Harness(stage.settings["seed"], stage.settings["precision"], stage.checkpoints, stage.observe)


def keep_dev_sample(stage: Stage, source: Path, size: int | None = None) -> list[TextSet]:
    """The dev text that this stage scores. It goes into the output, so that later stages' scores compare."""
    sample = [text.dev_sample(size) for text in load_sets(source, "dev") if text.decides]
    save_sets(sample, stage.output)
    return sample


def summarise(stage: Stage, standing: Standing, measure: str) -> None:
    headline = f"dev {measure} {standing.best_score:.2f} at step {standing.best_step:,} of {standing.step:,}"
    stage.summary |= {"dev_score": standing.best_score, "headline": headline}
