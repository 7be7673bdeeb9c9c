"""Trains the fast segmenter on gold text and on its teacher's labels."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from judou.data.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.models.fast_segmenter.augmentation import with_inserts
from judou.models.fast_segmenter.export import quantised
from judou.models.fast_segmenter.loss import distillation_loss
from judou.models.fast_segmenter.network import Student
from judou.models.fast_segmenter.settings import StudentSettings
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.models.fast_segmenter.vocabulary import choose_vocabulary
from judou.models.fast_segmenter.word_lists import Levels
from judou.runtime.segment.flat.engine import flat_engine
from judou.runtime.segment.flat.features import (
    CLASSES,
    MARGIN,
    REACH,
    WORD_COLUMNS,
    WORD_ROWS,
    Features,
    Indices,
    Vocabulary,
)
from judou.runtime.segment.flat.spec import KEPT_WHOLE, FlatSpec
from judou.runtime.segment.segmenter import Segmenter
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train

_SPACED = 0.01  # of the boundaries get white space, which users' text has and corpora lack
_SAMPLE = 200_000  # gaps from which the ranges of the activations are taken


@dataclass(frozen=True)
class _Line:
    """All texts end to end, with blanks between them."""

    features: Features
    targets: NDArray[np.float16]  # NaN at a blank
    starts: Indices
    ends: Indices

    def gaps_of(self, texts: Indices) -> Indices:
        """The positions of these texts, each with the blank before and after it."""
        sizes = self.ends[texts] - self.starts[texts] + 2
        return np.repeat(self.starts[texts] - 1 + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())


@dataclass(frozen=True)
class TrainedStudent:
    """The network, how its training went, and the rows of some typical text."""

    student: Student
    state: TrainState
    sample: Indices


def train_student(
    gold: SoftLabels,
    labelled: SoftLabels,
    listed: Levels,
    dev: list[TextSet],
    spec: FlatSpec,
    settings: StudentSettings,
    context: TrainContext,
) -> TrainedStudent:
    """Train on both kinds of labels. Dev is scored in integers, as users will run the model."""
    torch.manual_seed(context.seed)
    random = np.random.default_rng(context.seed)
    labels = with_inserts(gold + labelled, random)
    student = Student(
        choose_vocabulary(labels, {word: level for word, level in listed.items() if level}, settings.ngrams)
    )
    line = _line_of(labels, student.vocabulary, random)
    sample = line.features.rows(line.gaps_of(random.permutation(len(labels.lengths)))[:_SAMPLE])

    def loss_of(texts: Indices) -> Tensor:
        gaps = line.gaps_of(texts)
        rows = _partly_hidden(line.features.rows(gaps), settings.dropout, np.random.default_rng(torch.initial_seed()))
        targets = line.targets[gaps[1:-1]].astype(np.float32)
        scored = np.flatnonzero(~np.isnan(targets))
        log_odds = student(torch.from_numpy(rows).to(student.table.weight.device))[scored]
        return distillation_loss(log_odds, targets[scored], settings.temperature)

    def dev_score() -> float:
        return mean_f1(Segmenter(flat_engine(spec, quantised(student, sample).to_bytes(), 1)), dev)

    batches = _batches(labels.lengths, len(gold.lengths), settings, random)
    state = train(student, batches, loss_of, dev_score, settings, context, can_judge(dev))
    return TrainedStudent(student, state, sample)


def _line_of(labels: SoftLabels, vocabulary: Vocabulary, random: np.random.Generator) -> _Line:
    count, lasts = len(labels.codes), labels.lengths.cumsum() - 1
    blanks = ((labels.log_odds > 0) & (random.random(count) < _SPACED)) * random.integers(1, REACH + 1, count)
    blanks[lasts] = REACH
    places = MARGIN + (blanks + 1).cumsum() - blanks - 1
    letters, targets = (
        np.zeros(places[-1] + 1 + MARGIN, np.uint16),
        np.full(places[-1] + 1 + MARGIN, np.nan, np.float16),
    )
    letters[places], targets[places] = vocabulary.alphabet.take(labels.codes, mode="clip"), labels.log_odds
    return _Line(vocabulary.features(letters), targets, places[lasts - labels.lengths + 1], places[lasts] + 1)


def _partly_hidden(rows: Indices, share: float, random: np.random.Generator) -> Indices:
    """Hide what the training text says of the pair and the words that start at some letters.

    Other text has words that the training text lacks, and the network must learn to cut those too.
    """
    hidden = random.random(len(rows) + 1) < share
    rows[hidden[:-1], 0] = 0
    words = rows[:, -len(WORD_COLUMNS) :]
    starts = np.arange(len(rows))[:, None] + 1 - WORD_COLUMNS[:, 1]
    classes = (words - WORD_ROWS) % CLASSES
    words -= hidden[starts] * (classes - classes % (KEPT_WHOLE >> 2))
    return rows


def _batches(lengths: Indices, gold: int, settings: StudentSettings, random: np.random.Generator) -> list[Indices]:
    """The texts of each step. Gold is repeated until it has its share of an epoch."""
    gold_size, other_size = lengths[:gold].sum(), lengths[gold:].sum()
    repeats = max(1, round(settings.gold_share / (1 - settings.gold_share) * other_size / gold_size))
    epoch = np.concatenate([np.tile(np.arange(gold), repeats), np.arange(gold, len(lengths))])
    order = np.concatenate([random.permutation(epoch) for _ in range(settings.epochs)])
    step_of = (lengths[order].cumsum() - 1) // settings.batch_tokens
    return np.split(order, np.flatnonzero(np.diff(step_of)) + 1)
