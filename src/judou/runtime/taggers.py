"""Puts together the models that run an encoder: the BERT-CRF segmenter and the punctuator."""

from collections.abc import Callable
from pathlib import Path

from tokenizers import Tokenizer

from .manifest import NGRAM_SCORES, TOKENIZER, WEIGHTS, read_manifest
from .ngram_scores import CorrectedNetwork, NgramScores
from .punctuate.punctuator import Punctuator
from .segment.array_engine import ArrayEngine
from .segment.crf_decoder import CrfDecoder
from .segment.segmenter import Segmenter
from .sessions import Session
from .spec import Network, Spec

Model = Segmenter | Punctuator

_TAGGERS: dict[str, Callable[[Spec, Tokenizer, Network], Model]] = {
    "segment": lambda *parts: Segmenter(ArrayEngine(CrfDecoder(*parts))),
    "punctuate": Punctuator,
}


def assemble(spec: Spec, tokenizer: Tokenizer, network: Network) -> Model:
    """The model for the spec's task."""
    return _TAGGERS[spec.task](spec, tokenizer, network)


def onnx_network(path: Path, threads: int | None = None) -> Network:
    """A tagger's network. `threads=None` uses all cores."""
    return Session(path, ("input_ids", "positions"), None, threads)


def tagger_parts(folder: Path, threads: int | None = None) -> tuple[Spec, Tokenizer, Network]:
    """What `assemble` takes, from a tagger's bundle."""
    manifest, network = read_manifest(folder), onnx_network(folder / WEIGHTS, threads)
    if NGRAM_SCORES in manifest["files"]:
        network = CorrectedNetwork(network, NgramScores.load(folder / NGRAM_SCORES))
    return Spec(**manifest["spec"]), Tokenizer.from_file(str(folder / TOKENIZER)), network
