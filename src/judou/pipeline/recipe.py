"""Tells whether two versions were made of the same data and settings, so that a withdrawn one stays out."""

import json
from typing import Any

from mlflow.exceptions import MlflowException

from judou.errors import JudouError
from judou.lineage import encoders_of, public_stage
from judou.models import model_named
from judou.pipeline.graph import select_stages
from judou.registry.parents import parent_of
from judou.registry.versions import Registry, Version
from judou.runtime.manifest import read_manifest
from judou.settings.resolving import resolve_settings
from judou.settings.schema import Settings


def settings_of_version(version: Version) -> Settings:
    """The settings that made a version, brought up to date."""
    return resolve_settings(json.loads(version.tags["settings"]))


def same_recipe(registry: Registry, ours: Version, other: Version) -> bool:
    """Whether two versions were made of the same data, settings and encoders, or parent.

    Both recipes are worked out by today's table of stages, so a release that changes the table frees no version.
    """
    try:
        if (
            "settings" not in other.tags
            or parent_of(ours) != parent_of(other)
            or _settings_seen(ours) != _settings_seen(other)
        ):
            return False
    except JudouError:  # a newer judou's settings, so not ours
        return False
    try:
        mine, theirs = _sources(registry, ours), _sources(registry, other)
    except (JudouError, MlflowException, OSError):
        return ours.tags["data_hash"] == other.tags["data_hash"]
    return mine.items() <= theirs.items()


def _settings_seen(version: Version) -> dict[str, dict[str, Any]]:
    """By stage. An encoder is compared by its digest, since its folder may have moved. Shards change nothing."""
    model, settings = model_named(version.name), settings_of_version(version)
    settings = settings.model_copy(update={"cluster": settings.cluster.model_copy(update={"shards": 1})})
    return {
        stage.name: {key: value for key, value in stage.settings_from(settings).items() if not key.endswith(".encoder")}
        for stage in select_stages(settings, [model.task.name], [model.branch])
    }


def _sources(registry: Registry, version: Version) -> dict[str, str]:
    """The digest of its task's data, and the revision of each encoder."""
    with registry.bundle(version) as folder:
        stages = list(map(public_stage, read_manifest(folder)["lineage"]["stages"]))
    return encoders_of(stages) | {"data": stages[0]["settings"]["data_sha256"]}
