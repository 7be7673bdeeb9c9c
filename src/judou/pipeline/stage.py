"""What a row of the table of stages says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from judou.models.base import ModelKind
from judou.pipeline.costs import Cost, DataSizes
from judou.settings.resolving import flatten
from judou.settings.schema import Settings


@dataclass(frozen=True)
class Stage:
    """One node of the DAG: its function, its inputs, the settings that it reads, and how it is run."""

    model: ModelKind  # whose branch it is in
    function: str  # in the module of that name; it takes a StageContext and the inputs, and returns a Summary
    inputs: Mapping[str, str] = field(default_factory=dict)  # for each parameter, the stage whose output it gets
    output: Literal["Dataset", "Model", "Artifact"] = "Artifact"  # as KFP's pages show it
    package: str = "judou.pipeline.stages"
    shard: int | None = None  # from 1: which of the rows that share the function's work it is

    # What its result depends on, beside its inputs and its code. It sees no other setting.
    reads: tuple[str, ...] = ()  # keys or whole blocks of the settings
    ignores: tuple[str, ...] = ()  # keys of those blocks
    seed: Callable[[Settings], int] | None = None  # what it gets as the setting `seed`
    libraries: tuple[str, ...] = ()
    reads_data: bool = False  # the hashes of its task's files
    reads_scope: bool = False  # it is told whether it runs for an experiment
    continues: bool = False  # it is told which model to continue
    cached: bool = True  # if not, it runs every time and is told of the whole run

    when: Callable[[Settings], bool] = lambda _: True  # false if the settings switch it off
    otherwise: str | None = None  # the input that then stands in for its output
    replaces: str | None = None  # the stage for whose output its own stands in, while it is switched on
    checks_data: bool = False  # whatever reads one such stage waits for all, and its failure gets a page
    heavy: bool = False  # on a cluster it gets the GPU, the training resources and retries
    parallel: bool = False  # it gets `cluster.gpus` GPUs, and runs in a process for each
    reported: bool = False  # its headline is listed under its model in the report
    cost: Callable[[DataSizes, Settings], Cost] | None = None  # for the forecast of the time left

    @property
    def title(self) -> str:
        """Its name within its branch."""
        return f"{self.function}_{self.shard}" if self.shard else self.function

    @property
    def name(self) -> str:
        return f"{self.model.branch}/{self.title}"

    @property
    def module(self) -> str:
        return f"{self.package}.{self.function}"

    def settings_from(self, settings: Settings) -> dict[str, Any]:
        """The settings that it sees, by dotted key."""
        keys = flatten(settings.model_dump()).items()
        own = {key: value for key, value in keys if {key, key.partition(".")[0]} & {*self.reads}}
        seed = {"seed": self.seed(settings)} if self.seed else {}
        shard = {"shard": self.shard} if self.shard else {}
        return {key: value for key, value in own.items() if key not in self.ignores} | seed | shard
