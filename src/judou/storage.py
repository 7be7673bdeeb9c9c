"""Files by address: a path of this machine, or a URL such as s3://."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import fsspec

from judou.errors import JudouError

# Stores other than AWS's, Google's among them, refuse the checksums that botocore adds unasked.
os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")


def read_bytes(address: str) -> bytes | None:
    """A file's content, or None where there is no such file."""
    with _reaching(address) as (filesystem, path), suppress(FileNotFoundError):
        return bytes(filesystem.cat_file(path))
    return None


def exists(address: str) -> bool:
    """Whether there is a file at the address."""
    with _reaching(address) as (filesystem, path):
        return bool(filesystem.exists(path))


def write_bytes(address: str, content: bytes | memoryview) -> None:
    """Write a file in one step: a reader gets the old content or the new, never a part."""
    with _reaching(address) as (filesystem, path):
        if "file" not in filesystem.protocol:  # an object store replaces in one step
            filesystem.pipe_file(path, bytes(content))
            return
        filesystem.makedirs(path.rpartition("/")[0], exist_ok=True)
        draft = f"{path}.{uuid4().hex}.tmp"
        try:
            filesystem.pipe_file(draft, content)
            filesystem.mv(draft, path)
        finally:
            with suppress(FileNotFoundError):
                filesystem.rm_file(draft)


def sizes_in(address: str) -> dict[str, int]:
    """The size of each file in a folder, by its path there. A missing folder is empty."""
    with _reaching(address) as (filesystem, path):
        found = filesystem.find(path, detail=True)
        sizes = {name.removeprefix(path).lstrip("/"): int(about["size"]) for name, about in found.items()}
        sizes.pop("", None)  # some stores keep an entry for the folder itself
        return sizes


def remove_folder(address: str) -> None:
    """Delete a folder and its files, if it exists."""
    with _reaching(address) as (filesystem, path):
        for file in filesystem.find(path):  # by name: `rm` would read the path as a pattern
            filesystem.rm_file(file)
        if "file" in filesystem.protocol and filesystem.exists(path):
            filesystem.rmdir(path)


@contextmanager
def _reaching(address: str) -> Iterator[tuple[Any, str]]:
    try:
        yield fsspec.core.url_to_fs(address, use_listings_cache=False)
    except Exception as error:  # each store's library has errors of its own
        hint = " Check the address, the keys and AWS_ENDPOINT_URL." if address.startswith("s3:") else ""
        raise JudouError(f"Cannot use {address}: {str(error).rstrip('.')}.{hint}") from error
