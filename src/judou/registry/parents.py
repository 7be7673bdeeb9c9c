"""What an update starts from, and what a chain of updates is held to."""

from judou.builtin import builtin_folder
from judou.models import MODELS
from judou.models.base import ModelKind
from judou.models.parent import Parent
from judou.registry.versions import Registry, Version
from judou.runtime.manifest import weights_digest

PARENT_TAG, PARENT_WEIGHTS_TAG = "parent", "parent_sha256"
HELD_TO_TAG = "held_to"  # of a full run's version that passed on the margin and lost by it: the champion before it


def tags_of(parent: Parent) -> dict[str, str]:
    """How a version names its parent."""
    return {PARENT_TAG: parent.reference, PARENT_WEIGHTS_TAG: parent.weights_sha256}


def parent_for(registry: Registry, model: ModelKind) -> Parent | None:
    """The model's champion, or its built-in model if its whole task has no champion."""
    if champion := registry.champion(model.name):
        return Parent(reference=champion.uri, weights_sha256=champion.tags.get("weights_sha256", ""))
    if model.builtin and not any(registry.champion(each.name) for each in MODELS.values() if each.task == model.task):
        return builtin_parent(model.builtin)
    return None


def parent_of(version: Version) -> Parent | None:
    """What a version continued; None if a full run made it."""
    if PARENT_TAG not in version.tags:
        return None
    return Parent(reference=version.tags[PARENT_TAG], weights_sha256=version.tags[PARENT_WEIGHTS_TAG])


def base_of(registry: Registry, version: Version) -> Version | str:
    """The version or built-in model from which the gate's margin is measured, while this version is the champion.

    That is the start of its chain of updates. If the start was deleted, or a new judou has another built-in model, it
    is the oldest link that is left.
    """
    unvisited = {each.uri: each for each in registry.versions(version.name)}
    while earlier := unvisited.pop(version.tags.get(PARENT_TAG) or version.tags.get(HELD_TO_TAG, ""), None):
        version = earlier
    parent = parent_of(version)
    return parent.reference if parent and parent.is_builtin and parent == builtin_parent(parent.reference) else version


def builtin_parent(reference: str) -> Parent:
    """A built-in model, as this judou has it."""
    return Parent(reference=reference, weights_sha256=weights_digest(builtin_folder(reference)))
