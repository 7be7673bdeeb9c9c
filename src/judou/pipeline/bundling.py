"""Completes a bundle whose weights are written: the known words, the profile, the model card and the lineage."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from judou.data.sentences import TextSet, load_sets
from judou.evaluation.known_words import save_known_words
from judou.evaluation.profiles import profile_of, save_profile
from judou.evaluation.scoring import deciding_sets
from judou.evaluation.surveys import Surveyor
from judou.lineage import public_stage
from judou.models.base import ModelKind
from judou.pipeline.context import StageContext
from judou.pipeline.model_card import write_model_card
from judou.pipeline.records import BUNDLE, Plan
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import AnySpec, write_manifest
from judou.settings.resolving import nested_keys

_CHARACTERS_A_UNIT = 5  # of a model's `sample_size`, to profile a dev set by: about a syllable with its space


def complete_bundle(
    stage: StageContext, kind: str, spec: AnySpec, corpus: Path, weights: str, credits: Sequence[str] = ()
) -> None:
    """Add the rest to the bundle in the stage's output. `weights` names their format and precision.

    `credits` are for the sources that are not among the corpora.
    """
    bundle, model = stage.output / BUNDLE, stage.plan.model
    if model.task.tags_mark_words:
        save_known_words(load_sets(corpus, "train"), bundle)
    write_model_card(bundle, model, spec, stage.history, weights, credits)
    lineage = {"judou": version("judou"), "stages": stage_lineage(stage)}
    seal_with_profile(bundle, model, kind, spec, lineage, load_sets(corpus, "dev"))


def seal_with_profile(
    bundle: Path, model: ModelKind, kind: str, spec: AnySpec, lineage: dict[str, Any], dev: Sequence[TextSet]
) -> None:
    """Write the profile of the dev sets that judge the model, and the manifest."""
    write_manifest(bundle, kind, spec, lineage)  # only a sealed bundle loads
    surveyor, characters = Surveyor(load_bundle(bundle), bundle), _CHARACTERS_A_UNIT * model.sample_size
    save_profile(profile_of(surveyor, deciding_sets(dev, spec.criteria), characters), bundle)
    write_manifest(bundle, kind, spec, lineage)


def stage_lineage(stage: StageContext) -> list[dict[str, Any]]:
    """The plans of this stage and of those that led to it, as a bundle may tell them."""
    return [*(_lineage(record, record.run_id) for record in stage.history.records), _lineage(stage.plan, stage.run.id)]


def _lineage(plan: Plan, run_id: str) -> dict[str, Any]:
    """No summary: its warnings quote the corpus, and a bundle may travel where the corpus may not."""
    settings = nested_keys(plan.settings) | ({"data_sha256": plan.data.sha256} if plan.data else {})
    shown = plan.model_dump(include={"stage", "branch", "key", "libraries", "code"})
    return public_stage(shown | {"settings": settings, "run_id": run_id})
