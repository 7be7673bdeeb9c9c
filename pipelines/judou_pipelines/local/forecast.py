"""Before a run: how much of the data its budgets let it use, and how much work each stage is."""

from dataclasses import dataclass

from judou.data.sentences import TextSet
from judou.models.base import Branch
from judou.pipeline.costs import DataSizes
from judou.pipeline.graph import select_stages
from judou.settings.schema import Settings
from judou.tasks.sentence import TaskName


@dataclass(frozen=True)
class Forecast:
    """How much of one task's data a run will use, and how much work its stages are."""

    data_use: str
    work: dict[str, float]  # by stage


def forecast(task: TaskName, sets: list[TextSet], settings: Settings, only: list[Branch] | None = None) -> Forecast:
    """The forecast for one task's stages."""
    sizes = DataSizes(sets)
    costs = {stage.name: stage.cost(sizes, settings) for stage in select_stages(settings, [task], only) if stage.cost}
    uses = "; ".join(cost.data_use for cost in costs.values() if cost.data_use)
    return Forecast(uses and f"{task}: {uses}", {name: cost.work for name, cost in costs.items()})
