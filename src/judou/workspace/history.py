"""Every version that a workspace's data has had. DVC's cache holds the files, and a log says when and why."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from judou.data.dvc_store import cached_versions, list_files, object_store
from judou.errors import JudouError
from judou.workspace import SETTINGS_FORMAT, Workspace
from judou.yaml_files import read_yaml

SHOWN_DIGITS = 8  # of a version's hash

_FEWEST_DIGITS = 4


@dataclass(frozen=True)
class DataVersion:
    """One version of `data/`, with when and why it was made."""

    hash: str
    time: float  # seconds since the epoch
    cause: str
    default_criterion: str = ""  # as judou.yaml had it then


def note_version(workspace: Workspace, version: str, cause: str) -> None:
    """Add a version to the log, unless it is the last one there."""
    if [each.hash for each in _logged(workspace)][-1:] == [version]:
        return
    criterion = ""
    with suppress(JudouError):  # the data is worth keeping even while the settings are broken
        criterion = str(read_yaml(workspace.settings_file, SETTINGS_FORMAT).get("default_criterion", ""))
    with _log(workspace).open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(asdict(DataVersion(version, time.time(), cause, criterion)))}")


def data_history(workspace: Workspace) -> list[DataVersion]:
    """The logged versions and any others that DVC's cache holds, oldest first."""
    logged = list(_logged(workspace))
    known = {each.hash for each in logged}
    cached = cached_versions(object_store(workspace.root))
    found = [DataVersion(md5, stored, "found in DVC's cache") for md5, stored in cached.items() if md5 not in known]
    return sorted(found + logged, key=lambda each: each.time)


def find_version(workspace: Workspace, start: str) -> DataVersion:
    """The version whose hash starts so. A whole hash need not be in the history, since a remote may have it."""
    matches = {each.hash: each for each in data_history(workspace) if each.hash.startswith(start)}
    if len(matches) == 1 and len(start) >= _FEWEST_DIGITS:
        return matches.popitem()[1]
    if len(digits := start.removesuffix(".dir")) == 32 and digits.isalnum():
        return DataVersion(f"{digits}.dir", 0, "")
    raise JudouError(f"{start!r} names no one version of the data. Copy one from `judou data history`.")


def changes(store: str, versions: list[DataVersion]) -> Iterator[str]:
    """For each version, the corpora that it adds to, changes in and removes from the one before."""
    before: dict[str, dict[str, str]] = {}
    for version in versions:
        try:
            now = files_by_corpus(list_files(store, version.hash))
        except JudouError:
            yield "not in DVC's cache"
            continue
        kinds = {
            "added": now.keys() - before.keys(),
            "changed": {name for name in now.keys() & before.keys() if now[name] != before[name]},
            "removed": before.keys() - now.keys(),
        }
        yield "; ".join(f"{kind} {', '.join(sorted(names))}" for kind, names in kinds.items() if names)
        before = now


def files_by_corpus(files: dict[str, str]) -> dict[str, dict[str, str]]:
    """The files of each `task/corpus`."""
    corpora: dict[str, dict[str, str]] = {}
    for path, md5 in files.items():
        corpora.setdefault("/".join(path.split("/")[:2]), {})[path] = md5
    return corpora


def _logged(workspace: Workspace) -> Iterator[DataVersion]:
    for line in _log(workspace).read_bytes().splitlines() if _log(workspace).exists() else ():
        with suppress(ValueError):  # a kill may have cut it short
            yield DataVersion(**json.loads(line))


def _log(workspace: Workspace) -> Path:
    return workspace.state / "data-history.jsonl"
