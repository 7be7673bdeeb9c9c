"""Registers the bundle as an MLflow model version, once, and puts it before the gate."""

import json
from importlib.metadata import version as version_of
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow.exceptions import MlflowException

from judou.corpus.sentences import STARTER_NOTICE, TextSet, load_sets
from judou.errors import JudouError
from judou.evaluation.counts import f1_of, sentence_counts
from judou.evaluation.scoring import deciding_sets
from judou.registry.comparison import Rival
from judou.registry.gate import CRITERION_TAG, DROPPED_TAG, RECIPE_TAG, STARTER_TAG, Gate, Trial
from judou.registry.packaging import save_pyfunc
from judou.registry.tracking import metric_name
from judou.registry.versions import CHALLENGER, Registry, Version
from judou.runtime.bundle import WEIGHTS, load_bundle, read_manifest, read_spec
from judou.settings.schema import MODEL_NAMES, GateRules
from judou.stages.code_digest import code_digest
from judou.stages.documents import BUNDLE, History, PipelineRun, Plan
from judou.stages.events import announcing_failure
from judou.stages.recipe import recipe_digest
from judou.stages.running import Stage, running

_CORPUS_TAG = "corpus_key"  # while it is the same, so are the sets on which the version was scored


def register(run: str, corpus: str | Path, exported: str | Path, evaluated: str | Path, output: str | Path) -> None:
    pipeline, bundle = PipelineRun.model_validate_json(run), Path(exported, BUNDLE)
    with announcing_failure("register"):
        export = History.read(Path(exported)).records[-1]
    plan = Plan(stage="register", branch=export.branch, key="", settings={}, libraries={}, code=code_digest(__name__))
    name = MODEL_NAMES[export.branch]
    with running(plan, list(map(Path, (corpus, exported, evaluated))), Path(output), pipeline.run_id) as stage:
        registry = Registry(stage.tracking)
        # An experiment's cell is compared with other cells, and must not show test scores early.
        incumbent = None if pipeline.scope else registry.champion(name)
        sets = load_sets(Path(corpus), "dev", "test")
        if not pipeline.registers:
            stage.summary |= {"headline": f"The {name} is not registered, as asked.", "model": str(bundle)}
            stage.summary |= {"fate": "not registered"} | _beside(stage, registry, incumbent, sets)
            return
        dev = deciding_sets(sets, read_spec(bundle).criteria)
        adapted = stage.history.of("adapt").summary.get("dev_sets", ()) if export.task == "segment" else ()
        dev += [text for text in sets if text.name in adapted and text not in dev]
        identity = {"key": export.key, "weights_sha256": read_manifest(bundle)["files"][WEIGHTS]}
        earlier = next((each for each in registry.versions(name) if identity.items() <= each.tags.items()), None)
        version = earlier or _add(stage, registry, bundle, identity | _lineage_tags(stage, pipeline, dev))
        if "verdict" not in version.tags:  # new, or its run was killed before the gate
            registry.set_alias(version, CHALLENGER)
        gate = Gate(registry, version, _trial(stage, pipeline, dev))
        verdict = gate.decide()
        champion = registry.champion(name)
        is_champion = champion is not None and champion.number == version.number
        age, role = "unchanged" if earlier else "new", "is" if is_champion else "is not"
        stayed = incumbent is not None and incumbent.number == version.number
        stage.summary |= _beside(stage, registry, incumbent, sets, gate.rival) | {
            "version": version.number,
            "fate": "not promoted" if not is_champion else "still the champion" if stayed else "promoted",
            "reason": verdict.reason,
            "headline": f"{name} version {version.number} ({age}) {role} the champion. {verdict.reason}",
            "model": f"models:/{name}@champion" if is_champion else version.uri,
            "figures": verdict.figures,
        }


def _beside(
    stage: Stage, registry: Registry, champion: Version | None, sets: list[TextSet], scored: Rival | None = None
) -> dict[str, Any]:
    """For the report: the F1 on this run's sets of the champion that the run found."""
    if champion is None:
        return {}
    if champion.tags.get(_CORPUS_TAG) == stage.history.of("validate").key:
        metrics = registry.metrics(champion)
        scores = {text.name: metrics.get(metric_name(f"{text.name}/f1")) for text in sets}
    else:
        try:
            with registry.bundle(champion) as folder:
                model = load_bundle(folder)
        except (JudouError, MlflowException, OSError):  # the gate's verdict says so
            return {}
        known = scored.counts if scored and scored.number == champion.number else {}
        scores = {t.name: f1_of(known[t.name] if t.name in known else sentence_counts(model, t)) for t in sets}
    return {"champion": {"version": champion.number, "f1": scores}}


def _trial(stage: Stage, pipeline: PipelineRun, dev: list[TextSet]) -> Trial:
    rules, files = GateRules(**pipeline.settings["gate"]), stage.history.of("fetch").settings["files"]
    floor = getattr(rules.floor, stage.plan.branch)
    return Trial(stage.plan.task, dev, files, pipeline.store, floor, rules.confidence, rules.automatic)


def _add(stage: Stage, registry: Registry, bundle: Path, tags: dict[str, str]) -> Version:
    """This stage's run becomes the version's: it holds the pyfunc and the scores."""
    stage.run.log_metrics(stage.history.of("evaluate").summary["metrics"])
    if criterion := read_spec(bundle).default_criterion:
        tags = tags | {CRITERION_TAG: criterion}
    with TemporaryDirectory(dir=stage.output) as scratch:
        save_pyfunc(bundle, Path(scratch, "model"))
        return registry.add(MODEL_NAMES[stage.plan.branch], Path(scratch, "model"), stage.run, tags)


def _lineage_tags(stage: Stage, pipeline: PipelineRun, dev: list[TextSet]) -> dict[str, str]:
    records = stage.history.records
    tags = {
        RECIPE_TAG: recipe_digest(records),
        _CORPUS_TAG: stage.history.of("validate").key,
        DROPPED_TAG: "nothing" if pipeline.settings["keep_overlap"] else "runs",
        "data_hash": pipeline.data_hash,
        "settings": json.dumps(pipeline.settings),
        "judou_version": version_of("judou"),
        "code": json.dumps({record.stage: record.code for record in records}),
        "pipeline_run": pipeline.run_id,
        "stage_runs": json.dumps({record.stage: record.run_id for record in records}),
    }
    return tags | ({STARTER_TAG: STARTER_NOTICE} if any(text.starter for text in dev) else {})
