"""Sets a challenger against the champion, on dev and on the corrections."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from judou.data.dvc_store import files_of_task, list_files
from judou.data.past_versions import Dropped, past_corpora, trained_on
from judou.data.sentences import TextSet
from judou.errors import JudouError
from judou.evaluation.corrections import CheckedCorrections
from judou.evaluation.counts import Counts
from judou.evaluation.scoring import criterion_for
from judou.registry.comparison import MEAN, ChampionScores, Verdict, VerdictKind, against_champion
from judou.registry.contender import Contender
from judou.registry.overruling import Overruled, overruled
from judou.registry.versions import Version
from judou.tasks.base import Task
from judou.tasks.correction import Correction

DROPPED_TAG = "dropped_overlap"  # which held-out text its training left out; only whole lines if there is no tag
CASE = "case"  # the row of a verdict's figures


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
    margin: float = 0
    corrections: Sequence[Correction] = ()
    terms: Sequence[Correction] = ()
    has_new_words: bool = False  # it is an update that changed the word list


@dataclass
class Match:
    """One comparison. `base` is where the margin is measured from, and is the champion unless that is an update."""

    ours: Contender
    champion: Contender
    base: Contender
    inputs: GateInputs
    lacks_data: bool = field(default=False, init=False)  # the data of the champion or the base could not be read
    is_behind_base: bool = field(default=False, init=False)

    def verdict(self) -> Verdict:
        """It must break no correction. It must be clearly better, or within the margin if it gains in another way."""
        ours, champion = self.ours, self.champion
        if broken := ours.checked.wrong - champion.checked.wrong:
            reason = f"It breaks {len(broken):,} of the corrections that {champion.name} gets right"
            return Verdict(VerdictKind.BREAKS_CORRECTIONS, f"{reason}: {ours.wrong_answers(broken)}.")
        mended = len(champion.checked.wrong - ours.checked.wrong)
        on_case = self._on_case()
        has_better_case = on_case is not None and on_case.kind == VerdictKind.BETTER
        has_learnt = mended or has_better_case or self.inputs.has_new_words or self._keeps_new_terms()
        verdict = self._against_champion(self.inputs.margin if has_learnt else None)
        if verdict.kind == VerdictKind.NO_WORSE:
            verdict = self._against_base(verdict)
        if on_case:
            verdict = _with_case(verdict, on_case, champion.name)
        verdict = verdict.noting(*self._overruled.notes)
        return (
            replace(verdict, reason=f"It mends {mended:,} of the corrections. {verdict.reason}") if mended else verdict
        )

    def _on_case(self) -> Verdict | None:
        """The same comparison for the capitals; None if dev has too little text with case."""
        if not self.ours.case_counts:
            return None
        theirs = ChampionScores(self.champion.name, self.champion.case_counts, self._trained_on_by_any)
        verdict = against_champion(self.ours.case_counts, theirs, self.inputs.confidence)
        return verdict if verdict.figures else None

    def _keeps_new_terms(self) -> bool:
        """A long term, or one with Latin letters, is learnt with no change to the word list."""
        theirs, ours = (CheckedCorrections(each.model, self.inputs.terms).wrong for each in (self.champion, self.ours))
        return len(ours) < len(theirs)

    def _against_champion(self, margin: float | None) -> Verdict:
        model, dev, confidence, notes = self.champion.model, self.inputs.dev, self.inputs.confidence, []
        old, new = model.criterion, self.ours.model.criterion
        if unlearnt := [text.name for text in dev if text.criterion != criterion_for(model, text)]:
            notes.append(f"The champion has not learnt the criterion of {', '.join(unlearnt)}, and cuts by {old}.")
        ours, theirs = self._counts(self.ours), self._scores_of(self.champion)
        verdict = against_champion(ours, theirs, confidence, margin)
        if old != new and verdict.kind in (VerdictKind.NOT_BETTER, VerdictKind.PAST_MARGIN):
            as_used = replace(self.champion, dev=[replace(t, criterion=old) if t.criterion == new else t for t in dev])
            verdict = against_champion(ours, replace(theirs, counts=self._counts(as_used)), confidence, margin)
            notes.append(
                f"The default criterion changes from {old} to {new}, so the champion is scored there by {old}, "
                "which its `cut` follows."
            )
        return verdict.noting(*notes)

    def _against_base(self, verdict: Verdict) -> Verdict:
        """So that the losses of a chain of updates cannot add up."""
        by_base = verdict
        if self.base is not self.champion:
            ours = self._counts(self.ours)
            by_base = against_champion(ours, self._scores_of(self.base), self.inputs.confidence, self.inputs.margin)
            if not by_base.passed:
                return by_base.noting(
                    f"The margin is measured from {self.base.name}, where the champion's updates began."
                )
            verdict = verdict.noting(by_base.reason)
        self.is_behind_base = by_base.figures[MEAN]["gain"] < 0
        return verdict

    @cached_property
    def _overruled(self) -> Overruled:
        phrases = [*self.inputs.terms, *self.base.checked.phrases(), *self.champion.checked.phrases()]
        return overruled(phrases, self.champion)

    def _counts(self, contender: Contender) -> dict[str, Counts]:
        return contender.counts(self._overruled.left_out)

    def _scores_of(self, other: Contender) -> ChampionScores:
        return ChampionScores(other.name, self._counts(other), self._trained_on_by_any)

    @cached_property
    def _trained_on_by_any(self) -> dict[str, set[int]]:
        seen = self._trained_on(self.ours.version)
        for other in [self.champion] if self.base is self.champion else [self.champion, self.base]:
            try:
                seen |= {name: seen.get(name, set()) | more for name, more in self._trained_on(other.version).items()}
            except (JudouError, KeyError):
                self.lacks_data = True
        return seen

    def _trained_on(self, version: Version | None) -> dict[str, set[int]]:
        if version is None:
            return {}
        inputs, data_hash = self.inputs, version.tags["data_hash"]
        dropped = cast(Dropped, version.tags.get(DROPPED_TAG, "lines"))
        if json.loads(version.tags["settings"])["keep_overlap"]:
            dropped = "nothing"
        if dropped == "runs" and files_of_task(list_files(inputs.store, data_hash), inputs.task.name) == inputs.files:
            return {}
        with past_corpora(inputs.store, data_hash, inputs.task.name) as corpora:
            return trained_on(corpora, dropped, inputs.dev)


def _with_case(verdict: Verdict, on_case: Verdict, champion: str) -> Verdict:
    """Better marks do not excuse clearly worse capitals."""
    case = on_case.figures[MEAN]
    verdict = replace(verdict, figures=verdict.figures | {CASE: case})
    scores = f"case F1 {case['challenger']:.2f} against {case['champion']:.2f}"
    if verdict.passed and case["high"] < 0:
        return Verdict(
            VerdictKind.WORSE, f"Its capitals are clearly worse than those of {champion}: {scores}.", verdict.figures
        )
    return verdict.noting(f"On capitals it has {scores}.")
