"""Trains the BERT-CRF segmenter by negative log-likelihood."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import torch

from judou.data.sentences import TextSet, can_judge
from judou.models.segmenter.chunks import Chunk, chunk_batches, length_of
from judou.models.tagger.network import Frame, Tagger
from judou.models.tagger.partial_labels import with_corrections
from judou.models.tagger.read_ahead import dev_scorer
from judou.models.tagger.settings import TaggerSettings
from judou.runtime.units import character_reader
from judou.tasks.correction import Correction
from judou.training.checkpoints import TrainState
from judou.training.encoders import freeze_lowest, load_pretrained, replace_embeddings
from judou.training.loop import TrainContext, train
from judou.training.processes import own_part


def new_segmenter(settings: TaggerSettings, criteria: list[str]) -> Tagger:
    """A pretrained encoder with a new CRF head. Each criterion gets a token of its own, which opens the input."""
    pretrained = load_pretrained(settings, "segment")
    table = pretrained.model.get_input_embeddings().weight.detach()  # (vocabulary, width)
    replace_embeddings(pretrained.model, torch.cat([table, table.std() * torch.randn(len(criteria), table.shape[1])]))
    freeze_lowest(pretrained.model, settings.frozen_layers)
    ids = {name: len(table) + index for index, name in enumerate(criteria)}
    spec = replace(pretrained.spec, criteria=ids, default_criterion=criteria[0])
    return Tagger(pretrained.model, torch.arange(len(table) + len(criteria)), pretrained.tokenizer, spec, "crf")


def framer(tagger: Tagger) -> Callable[[str, str], Frame]:
    """A function that turns a text and a criterion into the tagger's input."""
    spec = tagger.spec
    unit = character_reader(tagger.tokenizer, spec.unknown_id)
    return lambda text, criterion: spec.frame(list(map(unit, text)), criterion)


def nll_of(tagger: Tagger) -> Callable[[list[Chunk]], torch.Tensor]:
    """A function that gives the tagger's negative log-likelihood on a batch of chunks."""
    frame = framer(tagger)

    def loss_of(batch: list[Chunk]) -> torch.Tensor:
        part, weight = own_part(batch, length_of)
        return weight * tagger.nll([frame(each.text, each.criterion) for each in part], [each.tags for each in part])

    return loss_of


def train_segmenter(
    text: list[TextSet],
    dev: list[TextSet],
    settings: TaggerSettings,
    context: TrainContext,
    corrections: Sequence[Correction] = (),
) -> tuple[Tagger, TrainState]:
    """Train a new segmenter on all the text's criteria. Returns it at its best checkpoint.

    The corrections follow the first criterion.
    """
    torch.manual_seed(context.seed)
    tagger, random = new_segmenter(settings, sorted({each.criterion for each in text})), Random(context.seed)
    gold = chunk_batches(text, tagger.spec.window, settings, random)
    batches, loss_of = with_corrections(tagger, gold, nll_of(tagger), corrections, settings.batch_tokens, random)
    return tagger, train(tagger, batches, loss_of, dev_scorer(tagger, dev), settings, context, can_judge(dev))
