"""A bundle: the self-contained folder that holds an exported model."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnxruntime
from tokenizers import Tokenizer

from ..errors import JudouError
from .punctuator import Punctuator
from .segmenter import Segmenter
from .spec import Network, Spec

FORMAT_VERSION = 1
MANIFEST = "bundle.json"
WEIGHTS = "model.onnx"
TOKENIZER = "tokenizer.json"

Model = Segmenter | Punctuator


def assemble(spec: Spec, tokenizer: Tokenizer, network: Network) -> Model:
    return (Segmenter if spec.task == "segment" else Punctuator)(spec, tokenizer, network)


def onnx_network(path: Path) -> Network:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda ids, positions: session.run(None, {"input_ids": ids, "positions": positions})[0]


def load_bundle(folder: Path) -> Model:
    manifest = read_manifest(folder)
    for name, digest in manifest["files"].items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if file_digest(folder / name) != digest:
            raise _damaged(folder, f"{name} does not match its SHA-256")
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    return assemble(Spec(**manifest["spec"]), tokenizer, onnx_network(folder / WEIGHTS))


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise JudouError(
            f"{folder} is not a bundle: it has no {MANIFEST}. "
            "Give a bundle folder, or a registry URI such as models:/segmenter@champion."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format_version"])
        if version <= FORMAT_VERSION:
            Spec(**manifest["spec"]), manifest["files"][WEIGHTS], manifest["files"][TOKENIZER]
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read ({error!r})") from error
    if version > FORMAT_VERSION:
        raise JudouError(
            f"The bundle {folder} has format {version}, newer than this judou reads ({FORMAT_VERSION}). Upgrade judou."
        )
    return manifest


def write_manifest(folder: Path, spec: Spec, lineage: dict[str, Any]) -> None:
    """Seal a bundle. The model card stays out of the hashes, so that users may add to it."""
    files = {path.name: file_digest(path) for path in sorted(folder.iterdir()) if path.suffix != ".md"}
    manifest = {"format_version": FORMAT_VERSION, "spec": asdict(spec), "files": files, "lineage": lineage}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _damaged(folder: Path, cause: str) -> JudouError:
    return JudouError(f"The bundle {folder} is damaged: {cause}. Copy or export it again.")
