"""The DVC version of `data/`: recording it, and fetching it by hash."""

import hashlib
import json
import subprocess
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

import fsspec
import yaml

from judou.errors import JudouError

POINTER = "data.dvc"


def start_versioning(root: Path) -> None:
    """Make `root` a DVC project of its own, inside git or not."""
    config = root / ".dvc" / "config"
    if not config.exists():
        config.parent.mkdir(exist_ok=True)
        no_scm = "" if _git_tracks(root) else "    no_scm = true\n"
        config.write_text(f"[core]\n    analytics = false\n    check_update = false\n{no_scm}", "utf-8")
    _add_lines(root / ".dvc" / ".gitignore", "/config.local", "/tmp", "/cache")
    _add_lines(root / ".dvcignore", ".DS_Store", "Thumbs.db")
    _add_lines(root / ".gitignore", "/data", "/.judou/")
    _add_lines(root / ".gitattributes", "*.dvc text eol=lf")


def record_version(root: Path) -> str:
    """Store `data/` as it lies now, and return its hash."""
    with _repo(root) as repo:
        repo.add("data")
    return recorded_version(root)


def recorded_version(root: Path) -> str:
    """The hash in `data.dvc`; empty where there is none."""
    if not (root / POINTER).exists():
        return ""
    try:
        return str(yaml.safe_load((root / POINTER).read_bytes())["outs"][0]["md5"])
    except (yaml.YAMLError, LookupError, TypeError) as error:
        raise JudouError(f"{root / POINTER} is damaged. Restore it from git, or delete it to start anew.") from error


def hash_of(folder: Path) -> str:
    """The hash that DVC would give a folder."""
    files = sorted((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())
    return (
        _md5(json.dumps([{"md5": _md5(path.read_bytes()), "relpath": name} for name, path in files]).encode()) + ".dir"
    )


def object_store(root: Path) -> str:
    with _repo(root) as repo:
        return str(repo.cache.local_cache_dir)


def list_files(store: str, version: str) -> dict[str, str]:
    """Each file of a version, by its path under `data/`, with its hash."""
    return {entry["relpath"]: entry["md5"] for entry in json.loads(read_object(store, version))}


def read_object(store: str, md5: str) -> bytes:
    """Read from a DVC cache or remote, which have one layout. DVC itself does not verify what it pulls."""
    filesystem, root = fsspec.core.url_to_fs(store)
    path = f"{root}/files/md5/{md5[:2]}/{md5[2:]}"
    try:
        with filesystem.open(path, "rb") as file:
            content: bytes = file.read()
    except FileNotFoundError as error:
        raise JudouError(f"The DVC object {path} is missing. Run `dvc push` where the data lies.") from error
    if _md5(content) != md5.removesuffix(".dir"):
        raise JudouError(f"The DVC object {path} is corrupt: it does not match its hash. Delete it and run again.")
    return content


@contextmanager
def _repo(root: Path) -> Iterator[Any]:
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        # Without git, so that a workspace acts alike in a clone, in an archive and in an ignored folder.
        with chdir(root), Repo(str(root), config={"core": {"no_scm": True}}) as repo:
            yield repo
    except DvcException as error:
        raise JudouError(f"DVC cannot version {root / 'data'}: {error}") from error


def _git_tracks(root: Path) -> bool:
    try:  # 0 means ignored, and 128 no repository
        return subprocess.run(["git", "check-ignore", POINTER], cwd=root, capture_output=True).returncode == 1
    except FileNotFoundError:
        return False


def _add_lines(path: Path, *lines: str) -> None:
    present = path.read_bytes() if path.exists() else b""
    if missing := [line.encode() for line in lines if line.encode() not in present.splitlines()]:
        gap = b"\n" if present and not present.endswith(b"\n") else b""
        path.write_bytes(present + gap + b"\n".join(missing) + b"\n")


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
