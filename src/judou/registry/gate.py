"""The gate: scores a version and the champion as the registry holds them, and promotes only a better one."""

import hashlib
import json
from dataclasses import asdict, replace
from functools import cached_property

from mlflow.exceptions import MlflowException
from mlflow.pyfunc import load_model

from judou.builtin import builtin_folder
from judou.errors import JudouError, without_passwords
from judou.evaluation.scoring import digest_of
from judou.registry.comparison import Verdict, VerdictKind, against_floor
from judou.registry.contender import Contender, name_of
from judou.registry.history import GATE_TAG, REPLACED, ROLLED_BACK, THE_GATE, now, promote
from judou.registry.match import GateInputs, Match
from judou.registry.parents import HELD_TO_TAG, PARENT_TAG, base_of, parent_of
from judou.registry.versions import BUNDLE_IN_MODEL, Registry, Version
from judou.runtime.bundle import load_bundle

CRITERION_TAG = "default_criterion"
STARTER_TAG = "notice"

_NO_DATA = "The champion's data cannot be read from the DVC store. If it held dev text, this flatters the champion."


class Gate:
    """Decides whether one version becomes the champion."""

    def __init__(self, registry: Registry, version: Version, inputs: GateInputs) -> None:
        self._registry, self._version, self._inputs = registry, version, inputs
        self.match: Match | None = None  # set once there has been a comparison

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
        stored = asdict(verdict) | {"passed": verdict.passed, "grounds": grounds, "when": now()}
        registry.set_tag(version, GATE_TAG, json.dumps(stored, ensure_ascii=False))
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
        if inputs.corrections or inputs.terms:
            wanted = [(each.sentence.words, each.wanted()) for each in (*inputs.corrections, *inputs.terms)]
            grounds += [hashlib.sha256(json.dumps(wanted).encode()).hexdigest()[:16]]
        grounds += [inputs.margin]
        if "kind" in stored and stored["grounds"] == grounds:
            return Verdict(VerdictKind(stored["kind"]), stored["reason"], stored["figures"]), grounds
        try:
            verdict = self._with_corrections(self._judge(champion))
        except _Unusable as fault:
            return Verdict(VerdictKind.UNUSABLE, without_passwords(str(fault))), []
        return (verdict.noting(_NO_DATA), []) if self.match and self.match.lacks_data else (verdict, grounds)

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
        alone, parent = against_floor(self._ours.counts(), self._inputs.floor), parent_of(self._version)
        baseline = champion or (parent.reference if parent and parent.is_builtin else None)
        if not alone.passed:
            return alone
        if baseline is None:
            return alone.noting("There was no champion to compare with.")
        if champion and STARTER_TAG in self._version.tags.keys() - champion.tags.keys():
            reason = f"It is of the starter data, and version {champion.number} is not."
            return Verdict(VerdictKind.STARTER_DATA, reason, alone.figures)
        verdict = self._compare(baseline)
        return replace(verdict, figures=verdict.figures or alone.figures)

    def _compare(self, baseline: Version | str) -> Verdict:
        champion = base = self._load(baseline)
        if isinstance(baseline, Version):
            old, new = (each.tags.get(CRITERION_TAG, "") for each in (baseline, self._version))
            if old != new and baseline.tags.get("weights_sha256") == self._version.tags["weights_sha256"]:
                reason = f"The default criterion changes from {old} to {new}, with the weights of {champion.name}."
                return Verdict(VerdictKind.SAME_WEIGHTS, reason)
            if name_of(start := base_of(self._registry, baseline)) != champion.name:
                base = self._load(start)
        self.match = Match(self._ours, champion, base, self._inputs)
        verdict = self.match.verdict()
        # A full run starts a new chain, but not from lower ground than the last one.
        if self.match.is_behind_base and champion.version and PARENT_TAG not in self._version.tags:
            self._registry.set_tag(self._version, HELD_TO_TAG, champion.version.uri)
        return verdict

    def _with_corrections(self, verdict: Verdict) -> Verdict:
        count, wrong = len(self._inputs.corrections), self._ours.checked.wrong
        if not count:
            return verdict
        verdict = verdict.noting(f"It gets {count - len(wrong):,} of {count:,} corrections right.")
        return verdict.noting(f"Still wrong: {self._ours.wrong_answers(wrong)}.") if wrong else verdict

    def _load(self, origin: Version | str) -> Contender:
        try:
            if isinstance(origin, str):
                model = load_bundle(builtin_folder(origin))
            else:
                with self._registry.bundle(origin) as folder:
                    model = load_bundle(folder)
        except (JudouError, MlflowException, OSError) as error:
            raise _Unusable(f"It cannot be compared: {name_of(origin)} does not load. {error}") from error
        return Contender(origin, model, self._inputs.dev, self._inputs.corrections)

    @cached_property
    def _ours(self) -> Contender:
        try:
            with self._registry.model(self._version) as folder:
                model = load_bundle(folder / BUNDLE_IN_MODEL)
                fault = self._inputs.task.contract_fault(model, load_model(str(folder)).predict)
        except Exception as error:  # whatever stops it here would stop it for users
            raise _Unusable(f"It does not load from the registry and answer: {error}") from error
        if fault:
            raise _Unusable(f"It breaks the text contract: {fault}.")
        return Contender(self._version, model, self._inputs.dev, self._inputs.corrections)


class _Unusable(Exception):
    """A model cannot be scored."""
