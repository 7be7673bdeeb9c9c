"""Loads a bundle: the self-contained folder that holds an exported model.

Each kind imports its libraries only when it is loaded, so the fast segmenter starts without NumPy or ONNX Runtime.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .batching import usable_cores
from .manifest import FLAT_WEIGHTS, NGRAMS, WEIGHTS, damaged, verified_manifest
from .segment.flat.engine import flat_engine
from .segment.flat.spec import FlatSpec
from .segment.segmenter import Segmenter

if TYPE_CHECKING:
    from .taggers import Model


def load_bundle(folder: Path, threads: int | None = None) -> "Model":
    """Verify a bundle and load its model, which no longer needs the folder."""
    manifest = verified_manifest(folder)
    return _LOADERS[manifest["kind"]](folder, manifest["spec"], threads or usable_cores())


def _flat(folder: Path, spec: dict[str, Any], threads: int) -> "Model":
    try:
        return Segmenter(flat_engine(FlatSpec(**spec), (folder / FLAT_WEIGHTS).read_bytes(), threads))
    except ValueError as error:
        raise damaged(folder, f"{FLAT_WEIGHTS} cannot be read ({error})") from error


def _tagger(folder: Path, spec: dict[str, Any], threads: int) -> "Model":
    from .taggers import assemble, tagger_parts

    return assemble(*tagger_parts(folder, threads))


def _convolutional(folder: Path, spec: dict[str, Any], threads: int) -> "Model":
    from .segment.array_engine import ArrayEngine
    from .segment.convolutional import ConvolutionalDecoder, ConvolutionalSpec
    from .segment.ngrams import Ngrams
    from .sessions import Session

    network = Session(folder / WEIGHTS, ("rows",), "log_odds", 1)
    decoder = ConvolutionalDecoder(ConvolutionalSpec(**spec), Ngrams.load(folder / NGRAMS), network, threads)
    return Segmenter(ArrayEngine(decoder))


_LOADERS = {"flat": _flat, "tagger": _tagger, "recurrent": _tagger, "student": _convolutional}
