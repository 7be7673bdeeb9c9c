"""What a registered version was made from, so that it can be trained again."""

import json
from dataclasses import dataclass
from importlib.metadata import version as version_of
from pathlib import Path

from judou.errors import JudouError
from judou.lineage import LOCAL_ENCODER, encoders_of, public_encoder
from judou.registry.versions import Registry, Version
from judou.runtime.bundle import WEIGHTS, read_manifest
from judou.settings.resolving import resolve_settings
from judou.settings.schema import MODEL_NAMES, TASK_OF, Branch, Settings, Task
from judou.stages.code_digest import code_digest
from judou.stages.documents import History


@dataclass(frozen=True)
class Origin:
    version: Version
    branch: Branch
    data_hash: str
    settings: Settings
    differences: list[str]  # between the code that made it and this

    @property
    def task(self) -> Task:
        return TASK_OF[self.branch]

    def compared_with(self, report: Path) -> str:
        registered = next(r for r in History.read(report).records if r.name == f"{self.branch}/register")
        weights = read_manifest(Path(registered.summary["model"]))["files"][WEIGHTS]
        name = f"{self.version.name} version {self.version.number}"
        if weights == self.version.tags["weights_sha256"]:
            return f"The run gave the same weights as {name}."
        return f"The weights are not those of {name}. {' '.join(self.differences) or 'Another CPU or GPU made it.'}"


def origin_of(registry: Registry, reference: str) -> Origin:
    name, _, number = reference.removeprefix("models:/").partition("/")
    branch = next((branch for branch, known in MODEL_NAMES.items() if known == name), None)
    if branch is None or not number.isdecimal():
        raise JudouError(f"--from-version takes NAME/VERSION, as in segmenter/3; got {reference!r}.")
    version = registry.find(f"models:/{name}/{number}")
    if "data_hash" not in version.tags:
        raise JudouError(f"{reference} was not registered by judou, so its data and settings are not known.")
    with registry.bundle(version) as folder:
        stages = read_manifest(folder)["lineage"]["stages"]
    settings = json.loads(version.tags["settings"])
    for block, pinned in encoders_of(stages).items():
        if not public_encoder(pinned).startswith(LOCAL_ENCODER):  # a hub name may have moved on since
            settings[block]["encoder"] = pinned

    differences = []
    if changed := [s["stage"] for s in stages if s["code"] != code_digest(f"judou.stages.{s['stage']}")]:
        differences.append(f"The code differs from judou {version.tags['judou_version']}'s in: {', '.join(changed)}.")
    libraries = {name: then for stage in stages for name, then in stage["libraries"].items()}
    if moved := [f"{name} was {then}" for name, then in sorted(libraries.items()) if version_of(name) != then]:
        differences.append(f"The libraries differ: {', '.join(moved)}.")
    return Origin(version, branch, version.tags["data_hash"], resolve_settings(settings), differences)
