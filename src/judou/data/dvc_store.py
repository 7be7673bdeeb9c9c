"""The DVC version of `data/`: recording it, and fetching it by hash."""

import hashlib
import json
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ruamel.yaml import YAMLError

from judou import storage
from judou.errors import JudouError
from judou.yaml_files import parse_yaml

DVC_FILE = "data.dvc"
CLUTTER = (".DS_Store", "Thumbs.db")  # what a file manager leaves behind

_NEVER_IN_DATA = b"\n"  # ends the listing of a part of a version; DVC's own listings end without it
_REQUESTS_AT_ONCE = 16

Result = TypeVar("Result")


def start_versioning(root: Path) -> None:
    """Make `root` a DVC project of its own, inside git or not."""
    config = root / ".dvc" / "config"
    if not config.exists():
        config.parent.mkdir(exist_ok=True)
        no_scm = "" if _git_tracks(root) else "    no_scm = true\n"
        config.write_text(f"[core]\n    analytics = false\n    check_update = false\n{no_scm}", "utf-8")
    _add_lines(root / ".dvc" / ".gitignore", "/config.local", "/tmp", "/cache")
    _add_lines(root / ".dvcignore", *CLUTTER)
    _add_lines(root / ".gitignore", "/data", "/.judou/")
    _add_lines(root / ".gitattributes", "*.dvc text eol=lf")


def record_version(root: Path) -> str:
    """Store `data/` as it lies now, and return its hash."""
    with _repo(root) as repo:
        cache = str(repo.cache.local_cache_dir)
        if (before := recorded_version(root)) and not _is_sound(cache, before):
            _drop_corrupt(cache, before)  # DVC reads the last listing, and stops at a corrupt one
        repo.add("data", relink=False)  # relinking would copy a corrupt object over the user's file
        if _drop_corrupt(cache, recorded_version(root)):
            repo.add("data", relink=False)
    return recorded_version(root)


def recorded_version(root: Path) -> str:
    """The hash in `data.dvc`; empty where there is none."""
    if not (root / DVC_FILE).exists():
        return ""
    try:
        return str(parse_yaml(root / DVC_FILE)["outs"][0]["md5"])
    except (YAMLError, LookupError, TypeError) as error:
        raise JudouError(f"{root / DVC_FILE} is damaged. Restore it from git, or delete it to start anew.") from error


def hash_of(folder: Path) -> str:
    """The hash that DVC would give a folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return _md5(_listing({path.relative_to(folder).as_posix(): _md5(path.read_bytes()) for path in files})) + ".dir"


def object_store(root: Path) -> str:
    """The folder of the workspace's DVC cache."""
    with _repo(root) as repo:
        return str(repo.cache.local_cache_dir)


def default_remote(root: Path) -> str | None:
    """The address of DVC's default remote, if there is one."""
    with _repo(root) as repo:
        name = repo.config["core"].get("remote")
        return str(repo.config["remote"][name]["url"]) if name else None


def store_holding(root: Path, version: str, remote: str | None = None) -> str:
    """The store that holds a version of the data: the workspace's cache, or else the remote."""
    for store in filter(None, (object_store(root), remote or default_remote(root))):
        if _is_sound(store, version) and all(_is_sound(store, md5) for md5 in list_files(store, version).values()):
            return store
    raise JudouError(f"The data {version} is in neither DVC's cache nor its remote. Publish it from where it lies.")


def list_files(store: str, version: str) -> dict[str, str]:
    """Each file of a version, by its path under `data/`, with its hash."""
    return {entry["relpath"]: entry["md5"] for entry in json.loads(read_object(store, version))}


def files_of_task(files: dict[str, str], task: str) -> dict[str, str]:
    """The part of a listing of files that belongs to one task."""
    return {name: md5 for name, md5 in files.items() if name.startswith(f"{task}/")}


def write_files(store: str, files: dict[str, str], folder: Path) -> None:
    """Copy files out of a store into a folder. `files` gives each one's hash by its path."""
    inside = folder.resolve()

    def write(name: str) -> None:
        target = folder / name
        if not target.resolve().is_relative_to(inside):
            raise JudouError(f"The data's version lists {name!r}, which lies outside data/. Version the data again.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(read_object(store, files[name]))

    _for_each(store, write, files)


def read_object(store: str, md5: str) -> bytes:
    """Read one object from a DVC cache or remote, and check its hash. DVC itself does not verify what it pulls."""
    content = storage.read_bytes(path := _place(store, md5))
    if content is None:
        raise JudouError(f"The DVC object {path} is missing. Run `judou pipeline publish` where the data lies.")
    if _md5(content) != md5.removesuffix(".dir"):
        raise JudouError(f"The DVC object {path} is corrupt: it does not match its hash. Publish the data again.")
    return content


def write_object(store: str, content: bytes, suffix: str = "") -> str:
    """Put content into a DVC cache or remote, and return its hash."""
    if not _is_sound(store, md5 := _md5(content) + suffix):
        storage.write_bytes(_place(store, md5), content)
    return md5


def write_listing(store: str, files: dict[str, str]) -> str:
    """Make a version of files that the store holds, and return its hash. `cached_versions` leaves it out."""
    return write_object(store, _listing(files) + _NEVER_IN_DATA, ".dir")


def cached_versions(cache: str) -> dict[str, float]:
    """Each version of `data/` in a local cache, with the time at which it was stored."""
    listings = (
        path for path in Path(cache).glob("files/md5/*/*.dir") if not path.read_bytes().endswith(_NEVER_IN_DATA)
    )
    return {path.parent.name + path.name: path.stat().st_mtime for path in listings}


def copy_version(source: str, target: str, version: str) -> int:
    """Copy a version of the data to another store, and return how many files were sent.

    Unlike `dvc push`, this replaces a corrupt object. The listing goes last, since DVC takes it for the whole.
    """

    def copy(md5: str) -> bool:
        if lacks := not _is_sound(target, md5):
            storage.write_bytes(_place(target, md5), read_object(source, md5))
        return lacks

    sent = sum(_for_each(target, copy, set(list_files(source, version).values())))
    copy(version)
    return sent


def missing_objects(store: str, version: str) -> list[str]:
    """The paths of a version's files that the store lacks."""
    files = list_files(store, version)
    found = _for_each(store, lambda md5: storage.exists(_place(store, md5)), files.values())
    return [name for name, is_there in zip(files, found, strict=True) if not is_there]


def _for_each(store: str, work: Callable[[str], Result], items: Iterable[str]) -> list[Result]:
    """Requests to a remote mostly wait, so several run at once."""
    if "://" not in store:
        return list(map(work, items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return list(pool.map(work, items))


def _listing(files: dict[str, str]) -> bytes:
    return json.dumps([{"md5": md5, "relpath": name} for name, md5 in sorted(files.items())]).encode()


def _place(store: str, md5: str) -> str:
    return f"{store.rstrip('/')}/files/md5/{md5[:2]}/{md5[2:]}"


def _is_sound(store: str, md5: str) -> bool:
    content = storage.read_bytes(_place(store, md5))
    return content is not None and _md5(content) == md5.removesuffix(".dir")


def _drop_corrupt(cache: str, version: str) -> bool:
    """DVC trusts an object that is there. One that is gone, it stores again from `data/`."""
    hashes = [*list_files(cache, version).values()] if _is_sound(cache, version) else []
    corrupt = [md5 for md5 in (version, *hashes) if not _is_sound(cache, md5)]
    for md5 in corrupt:
        Path(_place(cache, md5)).unlink(missing_ok=True)
    return bool(corrupt)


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
        return subprocess.run(["git", "check-ignore", DVC_FILE], cwd=root, capture_output=True).returncode == 1
    except FileNotFoundError:
        return False


def _add_lines(path: Path, *lines: str) -> None:
    present = path.read_bytes() if path.exists() else b""
    if missing := [line.encode() for line in lines if line.encode() not in present.splitlines()]:
        gap = b"\n" if present and not present.endswith(b"\n") else b""
        path.write_bytes(present + gap + b"\n".join(missing) + b"\n")


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
