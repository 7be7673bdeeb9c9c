"""What a reference names at this moment, before anything is downloaded or loaded."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judou.errors import JudouError
from judou.loading import bundle_folder
from judou.runtime.manifest import MANIFEST, file_digest, read_manifest

if TYPE_CHECKING:
    from judou.registry.versions import Registry


class Source(NamedTuple):
    """A version, and the way to its bundle."""

    version: str
    folder: Callable[[], AbstractContextManager[Path]]


def local_source(reference: str) -> Source:
    """A folder or a built-in model. Having no number, it is known by its manifest's digest."""
    with bundle_folder(reference) as folder:
        read_manifest(folder)  # for its error, if this is no bundle
        return Source(file_digest(folder / MANIFEST)[:12], partial(bundle_folder, reference))


def registered_source(registry: "Registry", name: str, reference: str, or_builtin: bool) -> Source:
    """The registry's version. With no champion, it is the built-in model if asked for, or after a rollback to that."""
    from judou.models import MODELS
    from judou.registry.history import rolled_back_to_builtin
    from judou.registry.versions import CHAMPION

    try:
        version = registry.find(reference)
    except JudouError as error:
        builtin = next((model.builtin for model in MODELS.values() if model.name == name), None)
        if builtin and reference == f"models:/{name}@{CHAMPION}":
            if (or_builtin and registry.champion(name) is None) or rolled_back_to_builtin(registry, name):
                return local_source(builtin)
            raise JudouError(f"{error} With --or-builtin, {builtin} is served until there is a champion.") from error
        raise
    return Source(str(version.number), partial(registry.bundle, version))
