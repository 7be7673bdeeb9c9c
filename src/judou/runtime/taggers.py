"""Puts together the models that score tags: the BERT-CRF segmenter and the punctuators."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from .manifest import NGRAM_SCORES, PAIRS, TOKENIZER, WEIGHTS, read_manifest
from .ngram_scores import CorrectedNetwork, NgramScores
from .punctuate.punctuator import Punctuator
from .punctuate.recurrent import RecurrentNetwork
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
    manifest = read_manifest(folder)
    spec = Spec(**manifest["spec"])
    network: Network = (
        RecurrentNetwork(spec, folder / WEIGHTS, np.load(folder / PAIRS))
        if spec.state_size
        else onnx_network(folder / WEIGHTS, threads)
    )
    if NGRAM_SCORES in manifest["files"]:
        network = CorrectedNetwork(network, NgramScores.load(folder / NGRAM_SCORES))
    return spec, Tokenizer.from_file(str(folder / TOKENIZER)), network
