"""Trains the fast punctuator on all the prose."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from judou.data.sentences import TextSet, can_judge
from judou.models.fast_punctuator.export import STATE_SIZE, onnx_graph
from judou.models.fast_punctuator.network import Reader
from judou.models.fast_punctuator.optimizer import MuonAdamW
from judou.models.fast_punctuator.schedule import LENGTH, batches_of
from judou.models.fast_punctuator.settings import FastPunctuatorSettings
from judou.models.fast_punctuator.vocabulary import END_ID, START_ID, UNKNOWN_ID, choose_pairs, choose_syllables
from judou.models.punctuation.loss import CASE_WEIGHT, case_loss
from judou.models.punctuation.prose import Prose, spellings_of
from judou.models.punctuation.tuning import tuned
from judou.runtime.punctuate.recurrent import LOOKAHEAD, RecurrentNetwork, pair_rows
from judou.runtime.spec import Ids, Spec
from judou.text.marks import LABELS
from judou.training.batches import sent
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train

_ENDING = 0.15  # of the examples end with their last whole sentence, as users' texts do
_HIDDEN_WORDS = 0.01
_UNBROKEN = 2**31  # as a window: the network reads a text of any length


@dataclass(frozen=True)
class TrainedPunctuator:
    """All that goes into the bundle, and how the training went."""

    spec: Spec
    tokenizer: Tokenizer
    graph: bytes
    pairs: NDArray[np.uint32]
    state: TrainState


@dataclass(frozen=True)
class _Line:
    """All corpora end to end."""

    ids: Ids
    tags: NDArray[np.int8]
    cases: NDArray[np.int8]
    edges: Ids  # where the sentences start, and the end


def train_fast_punctuator(
    corpora: Sequence[Prose], dev: list[TextSet], settings: FastPunctuatorSettings, context: TrainContext
) -> TrainedPunctuator:
    """Train on the marks, and on the case where a corpus has it. Dev is scored with the exported graph."""
    torch.manual_seed(context.seed)
    tokenizer, texts = choose_syllables(corpora, settings.syllables)
    pairs, offsets = choose_pairs(texts, settings.pairs), np.cumsum([0, *map(len, texts)])
    edges = [prose.starts + offset for prose, offset in zip(corpora, offsets, strict=False)]
    tags, cases = (np.concatenate([getattr(prose, name) for prose in corpora]) for name in ("tags", "cases"))
    line = _Line(np.concatenate(texts), tags, cases, np.concatenate([*edges, offsets[-1:]]))
    reader = Reader(tokenizer.get_vocab_size(), len(pairs))
    shares = (1 + np.bincount(tags, minlength=len(LABELS))) / len(tags)
    reader.output.bias.data[: len(LABELS)] = torch.from_numpy(np.log(shares))

    def loss_of(starts: Ids) -> Tensor:
        random, device = np.random.default_rng(torch.initial_seed()), reader.output.weight.device
        ids, places, scored = _examples(line, starts, random)
        rows = pair_rows(pairs, ids) * (random.random((len(ids) - 1, len(starts))) >= settings.dropout)
        scores = reader(sent(ids[1:], device), sent(rows, device)).flatten(0, 1)
        scores = scores[sent(np.flatnonzero(scored), device)].float()
        marks, case = (sent(labels[places], device).long() for labels in (line.tags, line.cases))
        loss = nn.functional.cross_entropy(scores[:, : len(LABELS)], marks)
        return loss + CASE_WEIGHT * case_loss(scores[:, len(LABELS) :], case)

    spec = Spec(
        "punctuate", START_ID, END_ID, UNKNOWN_ID, _UNBROKEN, spellings=spellings_of(corpora), state_size=STATE_SIZE
    )
    spec = spec.with_no_crf(len(LABELS))
    biases = settings.mark_biases if can_judge(dev) else settings.mark_biases[:1]

    def on_dev(graph: bytes) -> tuple[Spec, float]:
        return tuned(spec, tokenizer, RecurrentNetwork(spec, graph, pairs), dev, biases)

    stretches = {prose.name: range(*ends) for prose, ends in zip(corpora, pairwise(offsets), strict=True)}
    batches = batches_of(stretches, line.edges, settings, np.random.default_rng(context.seed))
    state = train(
        reader,
        batches,
        loss_of,
        lambda: on_dev(onnx_graph(reader))[1],
        settings,
        context,
        dev_decides=can_judge(dev) and not settings.end_on,  # an earlier checkpoint would lack the ending
        make_optimizer=MuonAdamW,
    )
    graph = onnx_graph(reader)
    return TrainedPunctuator(on_dev(graph)[0], tokenizer, graph, pairs, state)


def _examples(line: _Line, starts: Ids, random: np.random.Generator) -> tuple[Ids, Ids, NDArray[np.bool_]]:
    """The (time, batch) ids with the start before them, the places of the scored words, and which words those are."""
    places = starts + np.arange(LENGTH + LOOKAHEAD)[:, None]
    last_edges = line.edges[line.edges.searchsorted(starts + LENGTH, "right") - 1]
    ends = np.where((random.random(len(starts)) < _ENDING) & (last_edges > starts), last_edges, len(line.ids))
    ids = np.where(random.random(places.shape) < _HIDDEN_WORDS, UNKNOWN_ID, line.ids.take(places, mode="clip"))
    ids = np.vstack([np.full(len(starts), START_ID), np.where(places < ends, ids, END_ID)])
    scored = places[:LENGTH] < ends
    return ids, places[:LENGTH][scored], scored
