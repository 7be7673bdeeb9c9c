"""What a stage's function is given: its settings, its output folder, its history and its MLflow run."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judou.pipeline.events import emit
from judou.pipeline.places import checkpoints_of
from judou.pipeline.records import Plan, StageHistory
from judou.registry.tracking import Run, Tracking
from judou.settings.resolving import nested_keys, partial_settings
from judou.settings.schema import Settings

_SECONDS_BETWEEN_REPORTS = 2


class Shard(NamedTuple):
    """Which share of its work a stage does."""

    number: int  # from 0
    among: int


@dataclass
class StageContext:
    """The first argument of every stage's function."""

    plan: Plan
    output: Path
    history: StageHistory  # of the inputs
    tracking: Tracking
    run: Run
    curves: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    _reported: float = field(default=0.0, init=False)

    @cached_property
    def settings(self) -> Settings:
        """The settings that the stage's row reads. Any other is an AttributeError, since the cache would miss it."""
        return partial_settings(nested_keys(self.plan.settings), Settings)

    @property
    def checkpoints(self) -> str:
        """The folder or URL for this stage's checkpoints."""
        return checkpoints_of(self.history.data.store, self.plan.key)

    @property
    def shard(self) -> Shard:
        """The only one, unless the stage's row is a shard."""
        return Shard(self.plan.settings.get("shard", 1) - 1, self.plan.settings.get("cluster.shards", 1))

    def observe(self, step: int, steps: int, metrics: dict[str, float]) -> None:
        """Log and announce progress. Fast steps are thinned out, but dev scores never are."""
        for name in metrics.keys() & {"loss", "dev_score"}:
            self.curves.setdefault(name, []).append((step, metrics[name]))
        if "dev_score" in metrics or step == steps or time.monotonic() > self._reported + _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.run.log_metrics(metrics, step)
            emit("progress", stage=self.plan.name, step=step, steps=steps, metrics=metrics)
