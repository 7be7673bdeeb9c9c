"""Turns cells into what the DAG runs, and finds the outcomes of those that have run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judou.data.corpora import Corpus, with_raw_text
from judou.data.dvc_store import object_store
from judou.data.past_versions import past_corpora
from judou.errors import JudouError
from judou.experiments.experiment_file import Cell, Experiment
from judou.experiments.outcomes import Outcome
from judou.experiments.selection import select
from judou.models.segmenter.domains import corpora_to_adapt_to
from judou.pipeline.plans import plan_run
from judou.pipeline.records import Scope, StageHistory
from judou.pipeline.run_spec import RunSpec
from judou.settings.resolving import flatten, resolve_settings
from judou.settings.schema import Settings
from judou.workspace import SETTINGS_FORMAT, Workspace
from judou.workspace.setting_up import version_data
from judou.yaml_files import read_yaml


@dataclass(frozen=True)
class Job:
    """A cell that is ready to run: its run spec, and the file for its outcome."""

    cell: Cell
    spec: RunSpec
    path: Path  # of its outcome, named by the key of its last stage: other data, settings or code make another
    code: dict[str, str]  # the digest of each stage's code

    @property
    def outcome(self) -> Outcome | None:
        """The stored outcome, or None if the cell has yet to run."""
        return Outcome.read(self.path)

    def finish(self, history: StageHistory) -> None:
        """Store the outcome of the cell's run, unless the run used other code.

        The DAG plans anew with the code that it finds, and that code's scores must not pass for this one's.
        """
        if any(self.code.get(record.stage, record.code) != record.code for record in history.records):
            raise JudouError(
                "The cell ran other code than this command. Start the command again if judou was changed meanwhile; "
                "on a cluster, build cluster.image from this judou."
            )
        Outcome.of(history).write(self.path)


def assigned_keys(assignments: Sequence[str]) -> list[str]:
    """The key of each `key=value`."""
    return [each.partition("=")[0].strip() for each in assignments]


def settings_of(cell: Cell, workspace: Workspace | None, assignments: Sequence[str]) -> Settings:
    """A cell's complete settings. Later sources win: `judou.yaml`, the experiment's file, then `--set`.

    A cell is always trained anew, so that it does not depend on the registry.
    """
    stored = flatten(read_yaml(workspace.settings_file, SETTINGS_FORMAT)) if workspace else {}
    if "seed" in assigned_keys(assignments):
        raise JudouError("An experiment takes its seeds from its file, as in `seeds: [1, 2, 3]`.")
    seed = {} if cell.seed is None else {"seed": cell.seed}
    try:
        return resolve_settings(stored | cell.settings | seed, None, [*assignments, "update=false"])
    except JudouError as error:
        raise JudouError(f"In the variant {cell.variant!r}: {error}") from error


class Jobs:
    """Makes each cell's job, from the workspace's data as it is now."""

    def __init__(self, workspace: Workspace, experiment: Experiment, assignments: Sequence[str]) -> None:
        self._workspace, self._model, self._assignments = workspace, experiment.model_kind, assignments
        self._version, self._store = version_data(workspace), object_store(workspace.root)
        self._selected: dict[str, tuple[str, list[str], list[str]]] = {}
        self._made: dict[tuple[str, bool], Job] = {}

    def of(self, cell: Cell, scores_test: bool) -> Job:
        """The job of a cell, which is scored on test too if `scores_test` is set."""
        if (key := (repr(cell), scores_test)) not in self._made:
            self._made[key] = self._make(cell, scores_test)
        return self._made[key]

    def _make(self, cell: Cell, scores_test: bool) -> Job:
        task, settings = self._model.task, settings_of(cell, self._workspace, self._assignments)
        data_hash, criteria, with_raw = self._data_of(cell)
        if task.uses_raw_text and settings.adaptation.method != "none":
            corpora_to_adapt_to(with_raw, settings.adaptation.corpora)
        if task.has_criteria and settings.default_criterion not in criteria:
            if "default_criterion" in [*cell.settings, *assigned_keys(self._assignments)]:
                raise JudouError(f"No corpus of {cell.variant!r} teaches the criterion {settings.default_criterion}.")
            settings.default_criterion = criteria[0]
        scope = Scope(branch=self._model.branch, scores_test=scores_test)
        spec = RunSpec(data_hash=data_hash, store=self._store, settings=settings, tasks=[task.name], scope=scope)
        plans = [plan for plan in plan_run(spec) if plan.key]
        path = self._workspace.state / "experiments" / f"{plans[-1].key}.json"
        return Job(cell, spec, path, {plan.stage: plan.code for plan in plans})

    def _data_of(self, cell: Cell) -> tuple[str, list[str], list[str]]:
        """Its hash, the criteria that it teaches in the file's order, and its corpora with raw text."""
        if (named := repr(cell.corpora)) not in self._selected:
            task, order = self._model.task.name, list(cell.corpora or ())
            data_hash = select(self._store, self._version, task, cell.corpora)

            def place(corpus: Corpus) -> int:
                return order.index(corpus.name) if order else 0

            with past_corpora(self._store, data_hash, task) as corpora:
                criteria = [each.manifest.criterion for each in sorted(corpora, key=place) if each.manifest.trains]
            if not criteria:
                names = ", ".join(order) or "the workspace"
                raise JudouError(f"The variant {cell.variant!r} has nothing to train on: no train split in {names}.")
            self._selected[named] = data_hash, criteria, with_raw_text(corpora)
        return self._selected[named]
