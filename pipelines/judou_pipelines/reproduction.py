"""What a registered version was made from, so that it can be trained again."""

import json
from dataclasses import dataclass
from importlib.metadata import version as version_of
from pathlib import Path

from judou.errors import JudouError
from judou.lineage import LOCAL_ENCODER, encoders_of, public_encoder
from judou.models import MODEL_NAMES, model_named
from judou.models.base import Branch, ModelKind
from judou.models.parent import Parent
from judou.pipeline.code_digest import code_digest
from judou.pipeline.graph import STAGES
from judou.pipeline.records import StageHistory
from judou.pipeline.summaries import RegistrationSummary
from judou.registry.parents import builtin_parent, parent_of
from judou.registry.versions import Registry, Version
from judou.runtime.manifest import read_manifest, weights_digest
from judou.settings.resolving import flatten, resolve_settings
from judou.settings.schema import Settings


@dataclass(frozen=True)
class VersionOrigin:
    """A registered version, with the data and settings that made it."""

    version: Version
    model: ModelKind
    data_hash: str
    settings: Settings
    differences: list[str]  # between the code that made it and this

    @property
    def parents(self) -> dict[Branch, Parent] | None:
        """What it continued, if it is an update."""
        parent = parent_of(self.version)
        return {self.model.branch: parent} if parent else None

    def compared_with(self, report: Path) -> str:
        """Say whether the run of this report gave the version's weights."""
        history = StageHistory(records=[r for r in StageHistory.read(report).records if r.model == self.model])
        made = history.find(RegistrationSummary)
        weights = weights_digest(Path(made.reference)) if made else None
        name = f"{self.version.name} version {self.version.number}"
        if weights == self.version.tags["weights_sha256"]:
            return f"The run gave the same weights as {name}."
        return f"The weights are not those of {name}. {' '.join(self.differences) or 'Another CPU or GPU made it.'}"


def origin_of(registry: Registry, reference: str) -> VersionOrigin:
    """Look up NAME/VERSION, with the settings and the hub encoders' commits that made it."""
    name, _, number = reference.removeprefix("models:/").partition("/")
    if name not in MODEL_NAMES or not number.isdecimal():
        raise JudouError(f"--from-version takes NAME/VERSION, as in segmenter/3; got {reference!r}.")
    version = registry.find(f"models:/{name}/{number}")
    if "data_hash" not in version.tags:
        raise JudouError(f"{reference} was not registered by judou, so its data and settings are not known.")
    with registry.bundle(version) as folder:
        stages = read_manifest(folder)["lineage"]["stages"]
    settings = json.loads(version.tags["settings"])
    for key in (key for key, value in flatten(settings).items() if value == LOCAL_ENCODER):
        settings[key.partition(".")[0]]["encoder"] = registry.run_settings(version)[key]
    for block, pinned in encoders_of(stages).items():
        if not public_encoder(pinned).startswith(LOCAL_ENCODER):  # a hub name may have moved on since
            settings[block]["encoder"] = pinned

    differences = []
    today = {stage.title: code_digest(stage.module) for stage in STAGES}
    if changed := [stage["stage"] for stage in stages if stage["code"] != today.get(stage["stage"])]:
        differences.append(f"The code differs from judou {version.tags['judou_version']}'s in: {', '.join(changed)}.")
    libraries = {name: then for stage in stages for name, then in stage["libraries"].items()}
    if moved := [f"{name} was {then}" for name, then in sorted(libraries.items()) if version_of(name) != then]:
        differences.append(f"The libraries differ: {', '.join(moved)}.")
    if (parent := parent_of(version)) and parent.is_builtin and parent != builtin_parent(parent.reference):
        differences.append(f"Its parent was the {parent.reference} of judou {version.tags['judou_version']}.")
    return VersionOrigin(version, model_named(name), version.tags["data_hash"], resolve_settings(settings), differences)
