"""Trains the fast segmenter on gold text and on its teacher's labels."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from judou.data.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.models.fast_segmenter.loss import distillation_loss
from judou.models.fast_segmenter.network import Student
from judou.models.fast_segmenter.settings import StudentSettings
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.models.fast_segmenter.vocabulary import choose_ngrams
from judou.runtime.segment.fast_decoder import StudentSpec
from judou.runtime.segment.ngrams import UNKNOWN, Letters
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train

Indices = NDArray[np.int64]

_SPACED = 0.01  # of the boundaries get white space, which users' text has and corpora lack


def train_student(
    gold: SoftLabels,
    labelled: SoftLabels,
    dev: list[TextSet],
    criterion: str,
    settings: StudentSettings,
    context: TrainContext,
) -> tuple[Student, TrainState]:
    torch.manual_seed(context.seed)
    labels = gold + labelled
    ngrams = choose_ngrams(labels, settings.order, settings.ngrams)
    student = Student(ngrams, StudentSpec("segment", criterion, settings.layers), settings)
    letters, starts = ngrams.letters(labels.codes, 0), labels.lengths.cumsum() - labels.lengths

    def loss_of(batch: Indices) -> Tensor:
        random, lengths = np.random.default_rng(torch.initial_seed()), labels.lengths[batch]
        ends = lengths.cumsum()
        characters = np.repeat(starts[batch] + lengths - ends, lengths) + np.arange(ends[-1])
        targets = labels.log_odds[characters].astype(np.float32)
        spaced = (targets > 0) & (random.random(len(targets)) < _SPACED)
        spaced[ends - 1] = True
        line, places = _with_blanks(letters[characters], spaced, settings.layers + settings.order // 2, random)
        rows = ngrams.rows(line)
        # Hiding n-grams teaches the network to cut the words that it has no row for.
        rows[:, 1:][random.random(rows[:, 1:].shape) < settings.dropout] = UNKNOWN
        log_odds = student(torch.from_numpy(rows).to(student.table.weight.device))[places]
        return distillation_loss(log_odds, targets, settings.temperature)

    batches = _batches(labels.lengths, len(gold.lengths), settings, np.random.default_rng(context.seed))
    return student, train(
        student, batches, loss_of, lambda: mean_f1(student.as_model(), dev), settings, context, can_judge(dev)
    )


def _with_blanks(
    letters: Letters, after: NDArray[np.bool_], reach: int, random: np.random.Generator
) -> tuple[Letters, Indices]:
    """One line with runs of blanks put in, and the place of each letter's gap in the network's output."""
    sizes = 1 + after * random.integers(1, reach + 1, len(letters))
    places = sizes.cumsum() - sizes
    line = np.zeros(sizes.sum() + 2 * reach, np.int64)
    line[places + reach] = letters
    return line, places


def _batches(lengths: Indices, gold: int, settings: StudentSettings, random: np.random.Generator) -> list[Indices]:
    """The texts of each step. Gold is repeated until it has its share of an epoch."""
    gold_size, other_size = lengths[:gold].sum(), lengths[gold:].sum()
    repeats = max(1, round(settings.gold_share / (1 - settings.gold_share) * other_size / gold_size))
    epoch = np.concatenate([np.tile(np.arange(gold), repeats), np.arange(gold, len(lengths))])
    order = np.concatenate([random.permutation(epoch) for _ in range(settings.epochs)])
    step_of = (lengths[order].cumsum() - 1) // settings.batch_tokens
    return np.split(order, np.flatnonzero(np.diff(step_of)) + 1)
