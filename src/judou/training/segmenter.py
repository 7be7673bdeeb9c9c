"""Trains the BERT-CRF segmenter by negative log-likelihood."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import torch

from judou.corpus.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.runtime.units import character_reader
from judou.settings.schema import TaggerFit
from judou.training.checkpoints import Standing
from judou.training.encoders import freeze_lowest, load_pretrained, replace_embeddings
from judou.training.loop import Harness, train
from judou.training.pieces import Piece, piece_batches
from judou.training.tagger import Frame, Tagger


def new_segmenter(fit: TaggerFit, criteria: list[str]) -> Tagger:
    """Each criterion gets a token of its own, which opens the input."""
    pretrained = load_pretrained(fit, "segment")
    table = pretrained.model.get_input_embeddings().weight.detach()  # (vocabulary, width)
    replace_embeddings(pretrained.model, torch.cat([table, table.std() * torch.randn(len(criteria), table.shape[1])]))
    freeze_lowest(pretrained.model, fit.frozen_layers)
    ids = {name: len(table) + index for index, name in enumerate(criteria)}
    spec = replace(pretrained.spec, criteria=ids, default_criterion=criteria[0])
    return Tagger(pretrained.model, torch.arange(len(table) + len(criteria)), pretrained.tokenizer, spec, "crf")


def framer(tagger: Tagger) -> Callable[[str, str], Frame]:
    """Turns a text and a criterion into the tagger's input."""
    spec = tagger.spec
    unit = character_reader(tagger.tokenizer, spec.unknown_id)
    return lambda text, criterion: spec.frame(list(map(unit, text)), criterion)


def nll_of(tagger: Tagger) -> Callable[[list[Piece]], torch.Tensor]:
    frame = framer(tagger)

    def loss_of(batch: list[Piece]) -> torch.Tensor:
        return tagger.nll([frame(piece.text, piece.criterion) for piece in batch], [piece.tags for piece in batch])

    return loss_of


def train_segmenter(
    text: list[TextSet], dev: list[TextSet], fit: TaggerFit, harness: Harness
) -> tuple[Tagger, Standing]:
    torch.manual_seed(harness.seed)
    tagger = new_segmenter(fit, sorted({each.criterion for each in text}))
    batches = piece_batches(text, tagger.spec.window, fit, Random(harness.seed))
    return tagger, train(
        tagger, batches, nll_of(tagger), lambda: mean_f1(tagger.as_model(), dev), fit, harness, can_judge(dev)
    )
