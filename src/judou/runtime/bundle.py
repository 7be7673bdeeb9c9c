"""A bundle: the self-contained folder that holds an exported model."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from ..errors import JudouError
from .punctuate.punctuator import Punctuator
from .segment.crf_decoder import CrfDecoder
from .segment.fast_decoder import FastDecoder, StudentNetwork, StudentSpec
from .segment.ngrams import Ngrams
from .segment.segmenter import Segmenter
from .sessions import Session, usable_cores
from .spec import Network, Spec

FORMAT_VERSION = 2  # version 1 loads the same way; its lineage names files, and its known words are unfiltered
MANIFEST = "bundle.json"
WEIGHTS = "model.onnx"
TOKENIZER = "tokenizer.json"
NGRAMS = "ngrams.npz"

Model = Segmenter | Punctuator

_KINDS: dict[str, tuple[type[Spec | StudentSpec], str]] = {
    "tagger": (Spec, TOKENIZER),
    "student": (StudentSpec, NGRAMS),
}
_TAGGERS: dict[str, Callable[[Spec, Tokenizer, Network], Model]] = {
    "segment": lambda *parts: Segmenter(CrfDecoder(*parts)),
    "punctuate": Punctuator,
}


def assemble(spec: Spec, tokenizer: Tokenizer, network: Network) -> Model:
    """The model for the spec's task."""
    return _TAGGERS[spec.task](spec, tokenizer, network)


def onnx_network(path: Path, threads: int | None = None) -> Network:
    """A tagger's network. `threads=None` uses all cores."""
    return Session(path, ("input_ids", "positions"), None, threads)


def onnx_student(path: Path) -> StudentNetwork:
    """The fast segmenter's network, which is too small to gain from threads within a call."""
    return Session(path, ("rows",), "log_odds", 1)


def load_bundle(folder: Path, threads: int | None = None) -> Model:
    """Verify a bundle and load its model, which no longer needs the folder."""
    manifest = verified_manifest(folder)
    if manifest["kind"] == "student":
        spec, ngrams = StudentSpec(**manifest["spec"]), Ngrams.load(folder / NGRAMS)
        return Segmenter(FastDecoder(spec, ngrams, onnx_student(folder / WEIGHTS), threads or usable_cores()))
    return assemble(*tagger_parts(folder, threads))


def tagger_parts(folder: Path, threads: int | None = None) -> tuple[Spec, Tokenizer, Network]:
    """What `assemble` takes, from a tagger's bundle."""
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    return Spec(**read_manifest(folder)["spec"]), tokenizer, onnx_network(folder / WEIGHTS, threads)


def verified_manifest(folder: Path) -> dict[str, Any]:
    """The manifest, once the spec and every file have matched their hashes."""
    manifest = read_manifest(folder)
    if manifest["spec_sha256"] != _spec_digest(manifest["spec"]):
        raise _damaged(folder, f"the spec in {MANIFEST} does not match its SHA-256")
    for name, digest in manifest["files"].items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if file_digest(folder / name) != digest:
            raise _damaged(folder, f"{name} does not match its SHA-256")
    return manifest


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a bundle of this format or an earlier one."""
    if not (folder / MANIFEST).is_file():
        raise JudouError(
            f"{folder} is not a bundle: it has no {MANIFEST}. "
            "Give a bundle folder, or a registry URI such as models:/segmenter@champion."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format_version"])
        if version <= FORMAT_VERSION:
            spec_type, vocabulary = _KINDS[manifest["kind"]]
            files = manifest["files"]
            spec_type(**manifest["spec"]), manifest["spec_sha256"], files[WEIGHTS], files[vocabulary]
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read ({error!r})") from error
    if version > FORMAT_VERSION:
        raise JudouError(
            f"The bundle {folder} has format {version}, newer than this judou reads ({FORMAT_VERSION}). Upgrade judou."
        )
    return manifest


def read_spec(folder: Path) -> Spec | StudentSpec:
    """A bundle's decoding parameters."""
    manifest = read_manifest(folder)
    spec_type, _ = _KINDS[manifest["kind"]]
    return spec_type(**manifest["spec"])


def write_manifest(folder: Path, spec: Spec | StudentSpec, lineage: dict[str, Any]) -> None:
    """Seal a bundle. The model card stays out of the hashes, so that users may add to it."""
    files = {path.name: file_digest(path) for path in sorted(folder.iterdir()) if path.suffix != ".md"}
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": "tagger" if isinstance(spec, Spec) else "student",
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


def _damaged(folder: Path, cause: str) -> JudouError:
    return JudouError(f"The bundle {folder} is damaged: {cause}. Copy or export it again.")
