"""The gate: scores a version and the champion as the registry holds them, and promotes only a better one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import cast

from mlflow.exceptions import MlflowException
from mlflow.pyfunc import load_model

from judou.data.dvc_store import files_of_task, list_files
from judou.data.past_versions import Dropped, past_corpora, trained_on
from judou.data.sentences import TextSet
from judou.errors import JudouError, without_passwords
from judou.evaluation.counts import Counts, counts_by_set
from judou.evaluation.scoring import criterion_for, digest_of
from judou.registry.comparison import ChampionScores, Verdict, VerdictKind, against_champion, against_floor
from judou.registry.history import REPLACED, ROLLED_BACK, THE_GATE, promote
from judou.registry.versions import BUNDLE_IN_MODEL, Registry, Version
from judou.runtime.bundle import load_bundle
from judou.tasks.base import Task

CRITERION_TAG = "default_criterion"
STARTER_TAG = "notice"
DROPPED_TAG = "dropped_overlap"  # which held-out text its training left out; only whole lines if there is no tag
GATE_TAG = "gate"  # the verdict with its figures, and what it was reached on

_NO_DATA = "The champion's data cannot be read from the DVC store. If it held dev text, this flatters the champion."


@dataclass(frozen=True)
class GateInputs:
    """What a version is judged on."""

    task: Task
    dev: Sequence[TextSet]
    files: dict[str, str]  # the task's current data
    store: str
    floor: float
    confidence: float
    automatic: bool
    has_same_recipe: Callable[[Version], bool]  # whether the same data and settings made another version


class Gate:
    """Decides whether one version becomes the champion."""

    def __init__(self, registry: Registry, version: Version, inputs: GateInputs) -> None:
        self._registry, self._version, self._inputs = registry, version, inputs
        self.champion_scores: ChampionScores | None = None  # set once the champion has been scored
        self._lacks_champions_data = False

    def decide(self) -> Verdict:
        """Judge the version, record the verdict, and promote the version if it passes and the settings allow."""
        registry, version = self._registry, self._version
        while True:
            champion = registry.champion(version.name)
            if champion and champion.number == version.number:
                return Verdict(VerdictKind.IS_CHAMPION, "It was the champion already: this run gave the same model.")
            if withdrawn := self._withdrawn():
                registry.set_tag(version, "verdict", withdrawn)
                return Verdict(VerdictKind.WITHDRAWN, withdrawn)
            verdict, grounds = self._verdict(champion)
            # Aliases have no compare-and-swap, and scoring takes a while: look again just before moving one.
            latest = registry.champion(version.name)
            if (latest and latest.number) == (champion and champion.number):
                break
        stored = asdict(verdict) | {"passed": verdict.passed, "grounds": grounds}
        registry.set_tag(version, GATE_TAG, json.dumps(stored))
        if verdict.passed and not self._inputs.automatic:
            command = f"judou models promote {version.name} {version.number}"
            verdict = verdict.noting(f"gate.automatic is off, so it waits for `{command}`.")
        registry.set_tag(version, "verdict", verdict.reason)
        if verdict.passed and self._inputs.automatic:
            promote(registry, version, verdict.reason, who=THE_GATE)
        return verdict

    def _verdict(self, champion: Version | None) -> tuple[Verdict, list[object]]:
        """The verdict and its grounds. After a store's fault the grounds are empty, so the next run judges again."""
        inputs, stored = self._inputs, json.loads(self._version.tags.get(GATE_TAG, "{}"))
        grounds: list[object] = [champion and champion.number, digest_of(inputs.dev), inputs.floor, inputs.confidence]
        if "kind" in stored and stored["grounds"] == grounds:
            return Verdict(VerdictKind(stored["kind"]), stored["reason"], stored["figures"]), grounds
        try:
            verdict = self._judge(champion)
        except _Unusable as fault:
            return Verdict(VerdictKind.UNUSABLE, without_passwords(str(fault))), []
        return (verdict.noting(_NO_DATA), []) if self._lacks_champions_data else (verdict, grounds)

    def _withdrawn(self) -> str:
        """Why the version stays out, if a person withdrew it or its like; else an empty string.

        Other hardware or a newer library makes a new version of the same model.
        """
        weights = self._version.tags["weights_sha256"]
        for other in self._registry.versions(self._version.name):
            is_withdrawn = other.tags.keys() & {ROLLED_BACK, REPLACED}
            if is_withdrawn and (other.tags.get("weights_sha256") == weights or self._inputs.has_same_recipe(other)):
                which = (
                    "It" if other.number == self._version.number else f"It is the same as version {other.number}, which"
                )
                fate = "rolled back" if ROLLED_BACK in other.tags else "replaced by a person"
                return f"{which} was {fate}. Only `judou models promote` brings it back."
        return ""

    def _judge(self, champion: Version | None) -> Verdict:
        alone = against_floor(self._counts, self._inputs.floor)
        if not alone.passed:
            return alone
        if champion is None:
            return alone.noting("There was no champion to compare with.")
        if STARTER_TAG in self._version.tags.keys() - champion.tags.keys():
            reason = f"It is of the starter data, and version {champion.number} is not."
            return Verdict(VerdictKind.STARTER_DATA, reason, alone.figures)
        verdict = self._compare(champion)
        return replace(verdict, figures=verdict.figures or alone.figures)

    def _compare(self, champion: Version) -> Verdict:
        try:
            with self._registry.bundle(champion) as folder:
                model = load_bundle(folder)
        except (JudouError, MlflowException, OSError) as error:
            raise _Unusable(f"It cannot be compared: the champion does not load. {error}") from error
        dev, confidence, notes = self._inputs.dev, self._inputs.confidence, []
        old, new = (each.tags.get(CRITERION_TAG, "") for each in (champion, self._version))
        change = f"The default criterion changes from {old} to {new}"
        if old != new and champion.tags.get("weights_sha256") == self._version.tags["weights_sha256"]:
            return Verdict(VerdictKind.SAME_WEIGHTS, f"{change}, with the weights of version {champion.number}.")
        if unlearnt := [text.name for text in dev if text.criterion != criterion_for(model, text)]:
            notes.append(f"The champion has not learnt the criterion of {', '.join(unlearnt)}, and cuts by {old}.")
        self.champion_scores = ChampionScores(
            champion.number, counts_by_set(model, dev), self._trained_on_by_either(champion)
        )
        verdict = against_champion(self._counts, self.champion_scores, confidence)
        if old != new and verdict.kind == VerdictKind.NOT_BETTER:
            by_old = counts_by_set(model, (replace(text, criterion=old) for text in dev if text.criterion == new))
            as_used = replace(self.champion_scores, counts={**self.champion_scores.counts, **by_old})
            verdict = against_champion(self._counts, as_used, confidence)
            notes.append(f"{change}, so the champion is scored there by {old}, which its `cut` follows.")
        return verdict.noting(*notes)

    def _trained_on_by_either(self, champion: Version) -> dict[str, set[int]]:
        seen = self._trained_on(self._version)
        try:
            seen |= {name: seen.get(name, set()) | more for name, more in self._trained_on(champion).items()}
        except (JudouError, KeyError):
            self._lacks_champions_data = True
        return seen

    @cached_property
    def _counts(self) -> dict[str, Counts]:
        try:
            with self._registry.model(self._version) as folder:
                model = load_bundle(folder / BUNDLE_IN_MODEL)
                fault = self._inputs.task.contract_fault(model, load_model(str(folder)).predict)
        except Exception as error:  # whatever stops it here would stop it for users
            raise _Unusable(f"It does not load from the registry and answer: {error}") from error
        if fault:
            raise _Unusable(f"It breaks the text contract: {fault}.")
        return counts_by_set(model, self._inputs.dev)

    def _trained_on(self, version: Version) -> dict[str, set[int]]:
        inputs, data_hash = self._inputs, version.tags["data_hash"]
        dropped = cast(Dropped, version.tags.get(DROPPED_TAG, "lines"))
        if json.loads(version.tags["settings"])["keep_overlap"]:
            dropped = "nothing"
        if dropped == "runs" and files_of_task(list_files(inputs.store, data_hash), inputs.task.name) == inputs.files:
            return {}
        with past_corpora(inputs.store, data_hash, inputs.task.name) as corpora:
            return trained_on(corpora, dropped, inputs.dev)


class _Unusable(Exception):
    """A model cannot be scored."""
