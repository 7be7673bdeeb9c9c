"""Registers the bundle as an MLflow model version, once, and puts it before the gate."""

import json
from collections.abc import Callable
from functools import partial
from importlib.metadata import version as version_of
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow.exceptions import MlflowException

from judou.data.sentences import STARTER_NOTICE, TextSet, load_sets
from judou.errors import JudouError
from judou.evaluation.counts import f1_of, sentence_counts
from judou.evaluation.scoring import deciding_sets
from judou.lineage import LOCAL_ENCODER
from judou.pipeline.context import StageContext
from judou.pipeline.recipe import same_recipe
from judou.pipeline.records import BUNDLE, PipelineRun, StageHistory
from judou.pipeline.summaries import AdaptationSummary, EvaluationSummary, IncumbentScores, RegistrationSummary
from judou.registry.comparison import ChampionScores
from judou.registry.gate import CRITERION_TAG, DROPPED_TAG, STARTER_TAG, Gate, GateInputs
from judou.registry.packaging import save_pyfunc
from judou.registry.tracking import metric_name
from judou.registry.versions import CHALLENGER, Registry, Version
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import read_spec, weights_digest
from judou.settings.resolving import flatten, nested_keys
from judou.settings.schema import Settings
from judou.training.encoder_sources import is_local_folder

_CORPUS_TAG = "corpus_key"  # while it is the same, so are the sets on which the version was scored


def register(stage: StageContext, corpus: Path, exported: Path, evaluated: Path) -> RegistrationSummary:
    """Add a version unless the registry has this very model, and have the gate judge it."""
    pipeline, name, bundle = stage.plan.pipeline, stage.plan.model.name, exported / BUNDLE
    assert pipeline is not None
    registry, sets = Registry(stage.tracking), load_sets(corpus, "dev", "test")
    # An experiment's cell is compared with other cells, and must not show test scores early.
    incumbent = None if pipeline.scope else registry.champion(name)
    if not pipeline.registers:
        reason = f"The {name} is not registered, as asked."
        scores = _incumbent_scores(stage, registry, incumbent, sets)
        return RegistrationSummary(
            headline=reason, reason=reason, fate="not registered", reference=str(bundle), incumbent=scores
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
    gate = Gate(registry, version, _gate_inputs(stage, pipeline, dev, partial(same_recipe, registry, version)))
    verdict = gate.decide()

    champion = registry.champion(name)
    is_champion = champion is not None and champion.number == version.number
    age, role = "unchanged" if earlier else "new", "is" if is_champion else "is not"
    stayed = incumbent is not None and incumbent.number == version.number
    return RegistrationSummary(
        headline=f"{name} version {version.number} ({age}) {role} the champion. {verdict.reason}",
        fate="not promoted" if not is_champion else "still the champion" if stayed else "promoted",
        reference=f"models:/{name}@champion" if is_champion else version.uri,
        reason=verdict.reason,
        version=version.number,
        figures=verdict.figures,
        incumbent=_incumbent_scores(stage, registry, incumbent, sets, gate.champion_scores),
    )


def _incumbent_scores(
    stage: StageContext,
    registry: Registry,
    champion: Version | None,
    sets: list[TextSet],
    from_gate: ChampionScores | None = None,
) -> IncumbentScores | None:
    """For the report. The champion is scored again only on sets that neither its own run nor the gate has scored."""
    if champion is None:
        return None
    if champion.tags.get(_CORPUS_TAG) == stage.history.of("validate").key:
        metrics = registry.metrics(champion)
        scores = {text.name: metrics.get(metric_name(f"{text.name}/f1")) for text in sets}
    else:
        try:
            with registry.bundle(champion) as folder:
                model = load_bundle(folder)
        except (JudouError, MlflowException, OSError):  # the gate's verdict says so
            return None
        known = from_gate.counts if from_gate and from_gate.number == champion.number else {}
        scores = {t.name: f1_of(known[t.name] if t.name in known else sentence_counts(model, t)) for t in sets}
    return IncumbentScores(version=champion.number, f1=scores)


def _gate_inputs(
    stage: StageContext, pipeline: PipelineRun, dev: list[TextSet], has_same_recipe: Callable[[Version], bool]
) -> GateInputs:
    gate = pipeline.settings.gate
    return GateInputs(
        task=stage.plan.model.task,
        dev=dev,
        files=stage.history.data.files,
        store=pipeline.store,
        floor=getattr(gate.floor, stage.plan.branch),
        confidence=gate.confidence,
        automatic=gate.automatic,
        has_same_recipe=has_same_recipe,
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
        _CORPUS_TAG: stage.history.of("validate").key,
        DROPPED_TAG: "nothing" if pipeline.settings.keep_overlap else "runs",
        "data_hash": pipeline.data_hash,
        "settings": json.dumps(_without_folders(pipeline.settings)),
        "judou_version": version_of("judou"),
        "code": json.dumps({record.stage: record.code for record in records}),
        "pipeline_run": pipeline.run_id,
        "stage_runs": json.dumps({record.stage: record.run_id for record in records}),
    }
    return tags | ({STARTER_TAG: STARTER_NOTICE} if any(text.starter for text in dev) else {})


def _without_folders(settings: Settings) -> dict[str, Any]:
    """A version names no path. The pipeline's run has the encoders' folders."""
    keys = flatten(settings.model_dump())
    folders = (key for key, value in keys.items() if key.endswith(".encoder") and is_local_folder(value))
    if settings.cluster.remote and settings.cluster.remote.startswith("file:"):
        keys["cluster.remote"] = None
    return nested_keys(keys | dict.fromkeys(folders, LOCAL_ENCODER))
