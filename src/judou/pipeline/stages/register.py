"""Registers the bundle as an MLflow model version, once, and puts it before the gate."""

import json
from collections.abc import Callable
from functools import partial
from importlib.metadata import version as version_of
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from judou.data.corrections import load_corrections, load_terms
from judou.data.dvc_store import list_files
from judou.data.sentences import STARTER_NOTICE, TextSet, load_sets
from judou.evaluation.scoring import deciding_sets
from judou.lineage import LOCAL_ENCODER
from judou.pipeline.context import StageContext
from judou.pipeline.endings import NEWS_TAG
from judou.pipeline.incumbent import CORPUS_TAG, Incumbent
from judou.pipeline.news import news_of
from judou.pipeline.recipe import same_recipe
from judou.pipeline.records import BUNDLE, PipelineRun, StageHistory
from judou.pipeline.summaries import (
    AdaptationSummary,
    EvaluationSummary,
    RegistrationSummary,
    UpdateSummary,
)
from judou.registry.gate import CRITERION_TAG, STARTER_TAG, Gate
from judou.registry.match import DROPPED_TAG, GateInputs
from judou.registry.packaging import save_pyfunc
from judou.registry.parents import tags_of
from judou.registry.versions import CHALLENGER, Registry, Version
from judou.runtime.manifest import read_spec, weights_digest
from judou.settings.resolving import flatten, nested_keys
from judou.settings.schema import Settings
from judou.training.encoder_sources import is_local_folder


def register(stage: StageContext, corpus: Path, exported: Path, evaluated: Path) -> RegistrationSummary:
    """Add a version unless the registry has this very model, and have the gate judge it."""
    pipeline, name, bundle = stage.plan.pipeline, stage.plan.model.name, exported / BUNDLE
    assert pipeline is not None
    registry, sets = Registry(stage.tracking), load_sets(corpus, "dev", "test")
    # An experiment's cell is compared with other cells, and must not show test scores early.
    incumbent = Incumbent(stage, registry, None if pipeline.scope else registry.champion(name))
    if not pipeline.registers:
        reason = f"The {name} is not registered, as asked."
        return RegistrationSummary(
            headline=reason,
            reason=reason,
            fate="not registered",
            reference=str(bundle),
            incumbent=incumbent.scores(sets),
            changes=incumbent.changes(bundle, corpus),
        )

    dev = deciding_sets(sets, read_spec(bundle).criteria)
    if adaptation := stage.history.find(AdaptationSummary):
        dev += [text for text in sets if text.name in adaptation.dev_sets and text not in dev]
    key = StageHistory.read(exported).records[-1].key
    identity = {"key": key, "weights_sha256": weights_digest(bundle)}
    earlier = next((each for each in registry.versions(name) if identity.items() <= each.tags.items()), None)
    version = earlier or _add(stage, registry, bundle, identity | _lineage_tags(stage, pipeline, dev))
    if "verdict" not in version.tags:  # new, or its run was killed before the gate
        registry.set_alias(version, CHALLENGER)
    gate = Gate(registry, version, _gate_inputs(stage, pipeline, corpus, dev, partial(same_recipe, registry, version)))
    verdict = gate.decide()

    champion = registry.champion(name)
    is_champion = champion is not None and champion.number == version.number
    age, role = "unchanged" if earlier else "new", "is" if is_champion else "is not"
    stayed = incumbent.version is not None and incumbent.version.number == version.number
    if not stayed and (is_champion or verdict.reason != version.tags.get("verdict")):  # the same verdict is no news
        stage.run.set_tags({NEWS_TAG: news_of(version, verdict, is_champion)})
    return RegistrationSummary(
        headline=f"{name} version {version.number} ({age}) {role} the champion. {verdict.reason}",
        fate="not promoted" if not is_champion else "still the champion" if stayed else "promoted",
        reference=f"models:/{name}@champion" if is_champion else version.uri,
        reason=verdict.reason,
        version=version.number,
        figures=verdict.figures,
        incumbent=incumbent.scores(sets, gate.match.champion if gate.match else None),
        changes=None if stayed else incumbent.changes(bundle, corpus),
    )


def _gate_inputs(
    stage: StageContext,
    pipeline: PipelineRun,
    corpus: Path,
    dev: list[TextSet],
    has_same_recipe: Callable[[Version], bool],
) -> GateInputs:
    gate, updated = pipeline.settings.gate, stage.history.find(UpdateSummary)
    return GateInputs(
        task=stage.plan.model.task,
        dev=dev,
        files=list_files(pipeline.store, stage.history.data.listing),
        store=pipeline.store,
        floor=getattr(gate.floor, stage.plan.branch),
        confidence=gate.confidence,
        automatic=gate.automatic,
        has_same_recipe=has_same_recipe,
        margin=gate.margin,
        corrections=load_corrections(corpus),
        terms=load_terms(corpus) if stage.plan.model.has_word_list else (),
        has_new_words=bool(updated and updated.new_words),
    )


def _add(stage: StageContext, registry: Registry, bundle: Path, tags: dict[str, str]) -> Version:
    """This stage's run becomes the version's: it holds the pyfunc and the scores."""
    stage.run.log_metrics(stage.history.summary(EvaluationSummary).metrics)
    if criterion := read_spec(bundle).default_criterion:
        tags = tags | {CRITERION_TAG: criterion}
    with TemporaryDirectory(dir=stage.output) as scratch:
        save_pyfunc(bundle, Path(scratch, "model"))
        return registry.add(stage.plan.model.name, Path(scratch, "model"), stage.run, tags)


def _lineage_tags(stage: StageContext, pipeline: PipelineRun, dev: list[TextSet]) -> dict[str, str]:
    records = stage.history.records
    tags = {
        CORPUS_TAG: stage.history.of("validate").key,
        DROPPED_TAG: "nothing" if pipeline.settings.keep_overlap else "runs",
        "data_hash": pipeline.data_hash,
        "settings": json.dumps(_without_folders(pipeline.settings)),
        "judou_version": version_of("judou"),
        "code": json.dumps({record.stage: record.code for record in records}),
        "pipeline_run": pipeline.run_id,
        "stage_runs": json.dumps({record.stage: record.run_id for record in records}),
    }
    tags |= tags_of(parent) if (parent := stage.history.parent) else {}
    return tags | ({STARTER_TAG: STARTER_NOTICE} if any(text.starter for text in dev) else {})


def _without_folders(settings: Settings) -> dict[str, Any]:
    """A version names no path. The pipeline's run has the encoders' folders."""
    keys = flatten(settings.model_dump())
    folders = (key for key, value in keys.items() if key.endswith(".encoder") and is_local_folder(value))
    if settings.cluster.remote and settings.cluster.remote.startswith("file:"):
        keys["cluster.remote"] = None
    return nested_keys(keys | dict.fromkeys(folders, LOCAL_ENCODER))
