"""What the stages of an update share."""

import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from judou.data.corrections import load_corrections
from judou.data.sentences import load_sets
from judou.evaluation.profiles import load_profile
from judou.loading import bundle_folder, export_bundle
from judou.models.cards import CORRECTIONS_NOTE, PROFILE_NOTE
from judou.pipeline.bundling import seal_with_profile, stage_lineage
from judou.pipeline.context import StageContext
from judou.pipeline.model_card import credit_line
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import DataSummary, Skipped, Summary, UpdateSummary
from judou.plurals import counted
from judou.runtime.manifest import read_manifest, verified_manifest, write_manifest

_UPDATES = "\n## Updates\n"


def continuing(stage: StageContext, learn: Callable[[Path], Summary]) -> Summary:
    """Call `learn` with the folder of the parent's bundle, if there is a parent."""
    if stage.plan.parent is None:
        return skipped(stage, "it has no champion to continue", needs_full_run=True)
    with bundle_folder(stage.plan.parent.reference) as folder:
        verified_manifest(folder)
        return learn(folder)


def skipped(stage: StageContext, cause: str, needs_full_run: bool = False) -> Skipped:
    """The summary of an update that makes no model."""
    advice = " It needs a full run: `judou run --no-update`." if needs_full_run else ""
    reason = f"The {stage.plan.model.name} is not updated: {cause}.{advice}"
    return Skipped(headline=reason, reason=reason, needs_full_run=needs_full_run)


def other_criterion(stage: StageContext, criterion: str) -> Skipped:
    """The summary for a parent that follows another criterion than the corrections do."""
    cause = f"its champion follows the criterion {criterion}, and the corrections {stage.settings.default_criterion}"
    return skipped(stage, cause, needs_full_run=True)


def write_update(
    stage: StageContext, corpus: Path, parent: Path, spec: Any, write: Callable[[Path], object], new_words: int = 0
) -> UpdateSummary:
    """Write the parent's bundle to the output, with the files that `write` puts into it, and seal it anew."""
    bundle, origin = stage.output / BUNDLE, stage.plan.parent
    assert origin is not None
    export_bundle(str(parent), bundle)
    write(bundle)
    learnt = counted(len(load_corrections(corpus)), "correction") + f" and {counted(new_words, 'new word')}" * bool(
        new_words
    )
    _add_to_card(bundle / "README.md", stage, f"It continues {origin.reference}, with {learnt}.")
    lineage = {"judou": version("judou"), "parent": origin.model_dump(), "stages": stage_lineage(stage)}
    kind, dev = read_manifest(bundle)["kind"], load_sets(corpus, "dev")
    if load_profile(parent) and all(text.starter for text in dev if text.decides):
        write_manifest(bundle, kind, spec, lineage)  # the starter data says less of the model's domain than that does
    else:
        seal_with_profile(bundle, stage.plan.model, kind, spec, lineage, dev)
    return UpdateSummary(headline=f"{origin.reference} learns {learnt}", new_words=new_words)


def _add_to_card(card: Path, stage: StageContext, origin: str) -> None:
    """The parent's credits and licence stay, and so do those of earlier updates."""
    before, _, earlier = (card.read_text("utf-8") if card.exists() else "").partition(_UPDATES)
    if PROFILE_NOTE not in before:
        before += f"\n- {PROFILE_NOTE}\n"
    credits = [credit_line(each) for each in stage.history.summary(DataSummary).corpora if each.corrects]
    credits = list(dict.fromkeys([*re.findall(r"^- .*", earlier, re.MULTILINE), *credits]))
    card.write_text("\n".join([before + _UPDATES, f"{origin} {CORRECTIONS_NOTE}", "", *credits, ""]), "utf-8")
