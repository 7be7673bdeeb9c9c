"""What a bundle may tell of how it was made. Bundles are handed to others, so it names no file and no folder."""

import hashlib
import json
from pathlib import PurePath
from typing import Any

LOCAL_ENCODER = "a local folder"
FEWEST_SENTENCES = 5  # a bundle may hold a trace of a word of 3 or more characters only if so many sentences have it

_PRIVATE = {"store", "cache_generation"}


def public_encoder(pinned: str) -> str:
    """A hub's `name@revision` as it is, and a folder by its digest alone."""
    name, _, revision = pinned.rpartition("@")
    return f"{LOCAL_ENCODER}@{revision}" if PurePath(name).is_absolute() else pinned


def data_digest(files: dict[str, str]) -> str:
    """A digest of the files' hashes, without their names."""
    return hashlib.sha256(json.dumps(sorted(files.values())).encode()).hexdigest()


def public_stage(stage: dict[str, Any]) -> dict[str, Any]:
    """A stage's plan, with digests in place of the data's file names and of an encoder's folder."""
    settings: dict[str, Any] = {}
    for name, value in stage["settings"].items():
        if name == "files":  # in a bundle of format 1
            settings["data_sha256"] = data_digest(value)
        elif isinstance(value, dict) and "encoder" in value:
            settings[name] = value | {"encoder": public_encoder(value["encoder"])}
        elif name not in _PRIVATE:
            settings[name] = value
    return stage | {"settings": settings}


def encoders_of(stages: list[dict[str, Any]]) -> dict[str, str]:
    """The pinned encoder of each block of settings that has one."""
    blocks = ((name, value) for stage in stages for name, value in stage["settings"].items() if isinstance(value, dict))
    return {name: block["encoder"] for name, block in blocks if "encoder" in block}
