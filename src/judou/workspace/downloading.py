"""Downloads a corpus of the catalogue, to be added like a user's files."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Literal

import httpx

from judou.data.catalogue import Entry
from judou.data.manifest import Manifest
from judou.errors import JudouError
from judou.workspace.adding import Addition

Use = Literal["raw", "test"]


def download(name: str, entry: Entry, use: Use | None, mirror: str, folder: Path) -> Addition:
    """Put the corpus's verified files in `folder`."""
    sources = {split: source for split, source in entry.files.items() if not (use == "test" and split == "train")}
    if use == "raw":
        if "train" not in sources:
            raise JudouError(f"{name} has no train split to take as raw text. Fetch it without --as.")
        sources = {"raw": sources["train"]}
    paths = {}
    for split, source in sources.items():
        address = f"{mirror.rstrip('/')}/{entry.repository}/{entry.commit}/{source.path}"
        content = _read(address)
        found = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
        if found != source.git_blob:
            raise JudouError(f"{address} has the hash {found}, not {source.git_blob}. Try another --mirror.")
        paths[split] = folder / PurePosixPath(source.path).name
        paths[split].write_bytes(content)
    manifest = Manifest(
        files=[],
        criterion=name,
        source=f"{entry.about} https://github.com/{entry.repository}/tree/{entry.commit}",
        terms=entry.terms,
        dev_from_train=entry.dev_from_train,
    )
    return Addition(name, entry.task, paths, manifest, if_present="refetch")


def _read(address: str) -> bytes:
    try:
        if address.startswith(("http://", "https://")):
            return httpx.get(address, follow_redirects=True, timeout=60).raise_for_status().content
        return Path(address).read_bytes()
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
        raise JudouError(
            f"Cannot get {address}: {cause}. Check the network or --mirror; `--as test` needs no train file."
        ) from error
