"""Gives each stage its own slice of the settings, and a key."""

import hashlib
import json
from collections.abc import Mapping
from importlib.metadata import version

from judou.data.dvc_store import files_of_task, list_files, write_listing
from judou.lineage import data_digest
from judou.models.base import Branch
from judou.models.parent import Parent
from judou.pipeline.code_digest import code_digest
from judou.pipeline.records import DataFiles, Plan
from judou.pipeline.run_spec import RunSpec
from judou.pipeline.stage import Stage
from judou.registry.parents import parent_for
from judou.registry.versions import Registry
from judou.training.encoder_sources import pin_encoder


def parents_for(spec: RunSpec, registry: Registry) -> dict[Branch, Parent]:
    """What an update continues, for each model that has something to start from. A full run continues nothing."""
    if spec.parents is not None:
        return spec.parents
    found = {stage.model.branch: parent_for(registry, stage.model) for stage in spec.stages if stage.continues}
    return {branch: parent for branch, parent in found.items() if parent}


def plan_run(spec: RunSpec, parents: Mapping[Branch, Parent] | None = None) -> list[Plan]:
    """The plan of each stage of a run, in order. `parents` are the models that an update continues."""
    files, plans = list_files(spec.store, spec.data_hash), dict[str, Plan]()
    for stage in spec.stages:
        parent = parents.get(stage.model.branch) if parents and stage.continues else None
        plans[stage.name] = _plan(stage, spec, files, parent, [plans[source].key for source in stage.inputs.values()])
    return list(plans.values())


def _plan(stage: Stage, spec: RunSpec, files: dict[str, str], parent: Parent | None, keys_before: list[str]) -> Plan:
    settings = stage.settings_from(spec.settings)
    plan = Plan(
        stage=stage.title,
        branch=stage.model.branch,
        key="",
        settings={key: pin_encoder(value) if key.endswith(".encoder") else value for key, value in settings.items()},
        libraries={name: version(name) for name in stage.libraries},
        code=code_digest(stage.module),
        parent=parent,
        scores_test=spec.scope.scores_test if stage.reads_scope and spec.scope else None,
    )
    if stage.reads_data:
        own, generation = files_of_task(files, stage.model.task.name), spec.settings.cluster.cache_generation
        listing = write_listing(spec.store, own)
        plan.data = DataFiles(listing=listing, sha256=data_digest(own), store=spec.store, cache_generation=generation)
    if stage.cached:
        content = [plan.model_dump(exclude={"data": {"store", "cache_generation"}}), keys_before]
        plan.key = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
    return plan
