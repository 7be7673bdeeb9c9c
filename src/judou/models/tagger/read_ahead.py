"""Runs a tagger on many windows at once. The runtime asks for one window a call, which would leave a GPU idle."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray

from judou.data.sentences import TextSet
from judou.evaluation.counts import mean_f1
from judou.models.tagger.network import Frame, Tagger
from judou.runtime.spec import Ids, Network
from judou.runtime.taggers import Model, assemble
from judou.training.batches import batches_by_length
from judou.training.processes import shared_map

Scores = NDArray[np.float32]

_BATCH_TOKENS = 8192


def scores_of(tagger: Tagger, frames: Sequence[Frame]) -> list[Scores]:
    """Each window's scores, in order. The processes of a training share the batches."""
    batches = batches_by_length(range(len(frames)), lambda index: len(frames[index][0]), _BATCH_TOKENS, Random(0))
    results = shared_map(partial(_read, tagger), [[frames[index] for index in batch] for batch in batches])
    found = {index: rows for pair in zip(batches, results, strict=True) for index, rows in zip(*pair, strict=True)}
    return [found[index][: len(positions)] for index, (_, positions) in enumerate(frames)]


def frames_read(tagger: Tagger, use: Callable[[Model], object]) -> list[Frame]:
    """The distinct windows that the runtime reads for a use of the model. They do not depend on the weights."""
    frames: dict[bytes, Frame] = {}

    def note(ids: Ids, positions: Ids) -> Scores:
        frames[_key(ids, positions)] = ids, positions
        return np.zeros((len(positions), tagger.output.out_features), np.float32)

    use(assemble(tagger.spec, tagger.tokenizer, note))
    return list(frames.values())


def read_ahead(tagger: Tagger, frames: Sequence[Frame]) -> Network:
    """The tagger's network as it is now, with its answers for these windows ready. It reads any other by itself."""
    ready = {_key(*frame): scores for frame, scores in zip(frames, scores_of(tagger, frames), strict=True)}

    def network(ids: Ids, positions: Ids) -> Scores:
        found = ready.get(_key(ids, positions))
        return tagger.network(ids, positions) if found is None else found

    return network


def model_for(tagger: Tagger, frames: Sequence[Frame]) -> Model:
    """The runtime's model, on the tagger as it is now, with these windows read ahead."""
    return assemble(tagger.spec, tagger.tokenizer, read_ahead(tagger, frames))


def dev_scorer(tagger: Tagger, dev: Sequence[TextSet]) -> Callable[[], float]:
    """A function that gives the tagger's mean F1 on dev, with the weights that it has then."""
    frames = frames_read(tagger, lambda model: mean_f1(model, dev))
    return lambda: mean_f1(model_for(tagger, frames), dev)


@torch.no_grad()
def _read(tagger: Tagger, batches: Iterable[Sequence[Frame]]) -> list[Scores]:
    started = [tagger.scores(batch)[0] for batch in batches]  # all are queued before the first is waited for
    return [scores.cpu().numpy() for scores in started]


def _key(ids: Ids, positions: Ids) -> bytes:
    return ids.tobytes() + positions.tobytes()
