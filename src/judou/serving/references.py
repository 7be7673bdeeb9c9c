"""From the command's references to served models, and to followers for those in the registry."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from judou.builtin import PREFIX
from judou.errors import JudouError
from judou.loading import bundle_folder, open_registry
from judou.serving.following import Follower
from judou.serving.predictors import Dictionaries
from judou.serving.served import ServedModel, ServedModels
from judou.serving.versions import LoadedVersion, load_version

if TYPE_CHECKING:
    from judou.registry.versions import Registry, Version

_NAMED = re.compile(r"(?P<name>[\w.-]+)=(?P<reference>.+)")
_REGISTERED = re.compile(r"models:/*(?P<name>[^@/]*)(?:(?P<fixed>/\d+)|.*)")


def named_references(arguments: Sequence[str]) -> dict[str, str]:
    """Each reference by the name that it is served under. An argument is `REF` or `NAME=REF`."""
    references: dict[str, str] = {}
    for argument in arguments:
        named = _NAMED.fullmatch(argument)
        name, reference = named.groups() if named else (_own_name(argument), argument)
        if name in references:
            raise JudouError(
                f"{references[name]} and {reference} would both be served as {name}. "
                f"Give one another name, as in --model other={reference}."
            )
        references[name] = reference
    return references


def _own_name(reference: str) -> str:
    if registered := _REGISTERED.fullmatch(reference):
        return registered["name"]
    return reference.removeprefix(PREFIX) if reference.startswith(PREFIX) else Path(reference).absolute().name


def open_models(
    references: dict[str, str], dictionaries: Dictionaries, threads: int, queue: int, poll: float
) -> tuple[ServedModels, list[Follower]]:
    """Load every model. A fault here ends the command, since there is no older version to go on with."""
    models, followers = ServedModels(), []
    for name, reference in references.items():
        if (registered := _REGISTERED.fullmatch(reference)) is None:
            with bundle_folder(reference) as folder:
                models[name] = ServedModel(load_version(name, folder, None, dictionaries), threads, queue)
            continue
        registry = open_registry(f"The reference {reference}")
        find, load = partial(registry.find, reference), partial(_load_registered, registry, name, dictionaries)
        models[name] = ServedModel(load(find()), threads, queue)
        if not registered["fixed"]:
            followers.append(Follower(models[name], find, load, poll))
    return models, followers


def _load_registered(registry: "Registry", name: str, dictionaries: Dictionaries, version: "Version") -> LoadedVersion:
    with registry.bundle(version) as folder:
        return load_version(name, folder, version.number, dictionaries)
