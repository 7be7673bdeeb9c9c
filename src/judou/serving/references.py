"""From the command's references to served models, and to followers for those in the registry."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from judou.builtin import PREFIX
from judou.errors import JudouError
from judou.loading import open_registry
from judou.serving.following import Follower
from judou.serving.predictors import Dictionaries
from judou.serving.served import ServedModel, ServedModels
from judou.serving.sources import local_source, registered_source
from judou.serving.versions import load_version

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
    references: dict[str, str], dictionaries: Dictionaries, threads: int, queue: int, poll: float, or_builtin: bool
) -> tuple[ServedModels, list[Follower]]:
    """Load every model. A fault here ends the command, since there is no older version to go on with."""
    models, followers = ServedModels(), []
    for name, reference in references.items():
        find, load = partial(local_source, reference), partial(load_version, name, dictionaries)
        if registered := _REGISTERED.fullmatch(reference):
            registry = open_registry(f"The reference {reference}")
            find = partial(registered_source, registry, registered["name"], reference, or_builtin)
        models[name] = ServedModel(load(find()), threads, queue)
        if registered and not registered["fixed"]:
            followers.append(Follower(models[name], find, load, poll))
    return models, followers
