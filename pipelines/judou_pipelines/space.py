"""What takes space, and how much of it `judou clean` can free."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from judou.markdown import markdown_table
from judou.models import MODEL_NAMES
from judou.registry.pruning import unneeded_versions
from judou.registry.versions import Registry


@dataclass(frozen=True)
class Usage:
    """One kind of stored thing, in bytes."""

    what: str
    size: int
    stale: int = 0


@dataclass(frozen=True)
class Survey:
    """The things in one place, and the function that deletes the stale ones."""

    usages: list[Usage]
    prune: Callable[[], None]


def survey_versions(registry: Registry) -> Survey:
    """The registered versions."""
    versions = [version for name in MODEL_NAMES for version in registry.versions(name)]
    sizes = {version.uri: registry.size(version) for version in versions}
    stale = [version for name in MODEL_NAMES for version in unneeded_versions(registry, name)]

    def prune() -> None:
        for version in stale:
            if version in unneeded_versions(registry, version.name):  # a person may have promoted it since
                registry.delete(version)

    return Survey([Usage("model versions", sum(sizes.values()), sum(sizes[each.uri] for each in stale))], prune)


def size_of(folders: Iterable[Path]) -> int:
    """The bytes in these folders of this machine."""
    return sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())


def usage_table(usages: Iterable[Usage]) -> str:
    """The usages in megabytes."""
    rows = [[usage.what, f"{usage.size / 1e6:,.1f}", f"{usage.stale / 1e6:,.1f}"] for usage in usages]
    return markdown_table(["", "MB", "not needed"], rows)
