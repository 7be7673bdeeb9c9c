"""From a model reference to a bundle."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from judou.builtin import PREFIX, PUNCTUATOR, SEGMENTER, builtin_folder
from judou.errors import JudouError
from judou.extras import REGISTRY_PACKAGES, require_train
from judou.lineage import encoders_of, public_encoder, public_stage
from judou.locating import OWN_REGISTRY, workspace_root
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import MANIFEST, read_manifest, verified_manifest

if TYPE_CHECKING:
    from judou.registry.versions import Registry
    from judou.runtime.taggers import Model
    from judou.tasks.sentence import TaskName

# The champions to look for, in order, and then what to take if there is none.
_PREFERRED = {
    "segment": ("segmenter", "segmenter-fast", SEGMENTER),
    "punctuate": ("punctuator", "punctuator-fast", PUNCTUATOR),
}

_UPGRADED_CARD = """
## What it holds of that text

The bundle holds no sentence, word list, file name or path. `tokenizer.json` is the encoder's own vocabulary. A fast
segmenter's `ngrams.npz` has the characters, and hashes of the runs of up to `student.order` characters, that the text
has twice or more.
"""


@contextmanager
def bundle_folder(reference: str) -> Iterator[Path]:
    """The folder of a bundle. One that had to be downloaded is gone afterwards."""
    if not reference.startswith("models:"):
        yield builtin_folder(reference) if reference.startswith(PREFIX) else Path(reference)
        return
    registry = open_registry(f"The reference {reference}")
    with registry.bundle(registry.find(reference)) as folder:
        yield folder


def load_model(reference: str, threads: int | None = None) -> "Model":
    """Load the model of a bundle folder, a built-in name or a registry URI."""
    if threads is not None and threads < 1:
        raise JudouError(f"threads must be at least 1, or None for all cores; got {threads}.")
    with bundle_folder(reference) as folder:
        return load_bundle(folder, threads)


def default_model(task: "TaskName") -> str:
    """What a command uses if it is given no model: the large champion, else the fast one, else the built-in model."""
    *champions, last = _PREFERRED[task]
    root = workspace_root()
    if not (os.environ.get("MLFLOW_TRACKING_URI") or (root and (root / OWN_REGISTRY).exists())):
        return last
    registry = open_registry("A workspace's champion")
    return next((f"models:/{name}@champion" for name in champions if registry.champion(name)), last)


def open_registry(wanted: str) -> "Registry":
    """The nearest registry. `wanted` names what needs it, for the error of an install that lacks its client."""
    require_train(f"{wanted}, unlike a bundle folder,", REGISTRY_PACKAGES)
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou.workspace import nearest_tracking_uri

    return Registry(Tracking(nearest_tracking_uri()))


def export_bundle(reference: str, target: Path) -> None:
    """Copy a bundle, whole or not at all."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise JudouError(f"{target} exists and is not an empty folder. Choose another.")
    with bundle_folder(reference) as folder:
        verified_manifest(folder)
        target.mkdir(parents=True, exist_ok=True)
        # The folder itself stays, since a shell may stand in it. The manifest makes it a bundle, so it comes last.
        with TemporaryDirectory(dir=target) as scratch:
            drafts = Path(scratch)
            for path in filter(Path.is_file, folder.iterdir()):
                shutil.copyfile(path, drafts / path.name)
            _upgrade(drafts)
            for draft in sorted(drafts.iterdir(), key=lambda path: path.name == MANIFEST):
                draft.replace(target / draft.name)


def _upgrade(bundle: Path) -> None:
    """Take out of a format 1 bundle what it must not hand on: file names, paths and the hashes of all its words."""
    manifest = read_manifest(bundle)
    if manifest["format_version"] > 1:
        return
    (bundle / "known_words.npy").unlink(missing_ok=True)
    manifest["files"].pop("known_words.npy", None)
    stages, card = manifest["lineage"]["stages"], bundle / "README.md"
    for pinned in encoders_of(stages).values() if card.exists() else ():
        card.write_bytes(card.read_bytes().replace(pinned.encode(), public_encoder(pinned).encode()))
    with card.open("a", encoding="utf-8") as file:
        file.write(_UPGRADED_CARD)
    manifest["lineage"]["stages"] = list(map(public_stage, stages))
    (bundle / MANIFEST).write_text(json.dumps(manifest | {"format_version": 2}, indent=1), "utf-8")
