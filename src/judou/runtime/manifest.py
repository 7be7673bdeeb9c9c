"""A bundle's manifest: its kind, its decoding parameters, and the hashes of its files."""

import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..errors import JudouError
from .segment.flat.spec import FlatSpec

FORMAT_VERSION = 2  # version 1 loads the same way; its lineage names files, and its known words are unfiltered
MANIFEST = "bundle.json"
WEIGHTS = "model.onnx"
FLAT_WEIGHTS = "model.bin"
TOKENIZER = "tokenizer.json"
NGRAMS = "ngrams.npz"
PAIRS = "pairs.npy"
NGRAM_SCORES = "corrections.npy"  # only in a tagger that has learnt corrections


class AnySpec(Protocol):
    """What the spec of every kind of bundle has."""

    @property
    def task(self) -> str: ...

    @property
    def default_criterion(self) -> str: ...

    @property
    def criteria(self) -> Collection[str]: ...


def _tagger_spec(**fields: Any) -> AnySpec:
    from .spec import Spec  # these two import NumPy, which a flat bundle does not need

    return Spec(**fields)


def _convolutional_spec(**fields: Any) -> AnySpec:
    from .segment.convolutional import ConvolutionalSpec

    return ConvolutionalSpec(**fields)


class _Kind(NamedTuple):
    spec: Callable[..., AnySpec]
    files: tuple[str, ...]  # the weights first


_KINDS = {
    "tagger": _Kind(_tagger_spec, (WEIGHTS, TOKENIZER)),
    "recurrent": _Kind(_tagger_spec, (WEIGHTS, TOKENIZER, PAIRS)),
    "flat": _Kind(FlatSpec, (FLAT_WEIGHTS,)),
    "student": _Kind(_convolutional_spec, (WEIGHTS, NGRAMS)),
}


def verified_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, once the spec and every file have matched their hashes."""
    manifest = read_manifest(folder)
    if manifest["spec_sha256"] != _spec_digest(manifest["spec"]):
        raise damaged(folder, f"the spec in {MANIFEST} does not match its SHA-256")
    for name, digest in manifest["files"].items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if file_digest(folder / name) != digest:
            raise damaged(folder, f"{name} does not match its SHA-256")
    return manifest


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a bundle of this format or an earlier one."""
    if not (folder / MANIFEST).is_file():
        raise JudouError(
            f"{folder} is not a bundle: it has no {MANIFEST}. "
            "Give a bundle folder, a name such as builtin:segmenter, or a URI such as models:/segmenter@champion."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format_version"])
        if version <= FORMAT_VERSION:
            kind = _KINDS[manifest["kind"]]
            kind.spec(**manifest["spec"]), manifest["spec_sha256"], [manifest["files"][name] for name in kind.files]
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read ({error!r})") from error
    if version > FORMAT_VERSION:
        raise JudouError(
            f"The bundle {folder} has format {version}, newer than this judou reads ({FORMAT_VERSION}). Upgrade judou."
        )
    return manifest


def read_spec(folder: Path) -> AnySpec:
    """A bundle's decoding parameters."""
    manifest = read_manifest(folder)
    return _KINDS[manifest["kind"]].spec(**manifest["spec"])


def weights_digest(folder: Path) -> str:
    """The SHA-256 that the manifest has for the file of weights, or for it and a tagger's corrections together."""
    manifest = read_manifest(folder)
    files = manifest["files"]
    digest = files[_KINDS[manifest["kind"]].files[0]]
    return hashlib.sha256((digest + files[NGRAM_SCORES]).encode()).hexdigest() if NGRAM_SCORES in files else digest


def write_manifest(folder: Path, kind: str, spec: Any, lineage: dict[str, Any]) -> None:
    """Seal a bundle. The model card stays out of the hashes, so that users may add to it."""
    files = {path.name: file_digest(path) for path in sorted(folder.iterdir()) if path.suffix != ".md"}
    files.pop(MANIFEST, None)
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "spec": asdict(spec),
        "spec_sha256": _spec_digest(asdict(spec)),
        "files": files,
        "lineage": lineage,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def file_digest(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _spec_digest(spec: dict[str, Any]) -> str:
    """The spec holds the CRF's weights."""
    return hashlib.sha256(json.dumps(spec, sort_keys=True).encode()).hexdigest()


def damaged(folder: Path, cause: str) -> JudouError:
    """The error for a bundle that cannot be loaded."""
    return JudouError(f"The bundle {folder} is damaged: {cause}. Copy or export it again.")
