"""Trains the fast segmenter on gold text and on its teacher's labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor

from judou.data.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.models.fast_segmenter.augmentation import with_inserts
from judou.models.fast_segmenter.export import quantised
from judou.models.fast_segmenter.line import line_of
from judou.models.fast_segmenter.loss import distillation_loss
from judou.models.fast_segmenter.network import Student
from judou.models.fast_segmenter.settings import StudentSettings
from judou.models.fast_segmenter.soft_labels import SoftLabels
from judou.models.fast_segmenter.stored_labels import StoredLabels
from judou.models.fast_segmenter.vocabulary import choose_vocabulary
from judou.models.fast_segmenter.word_lists import Levels
from judou.runtime.segment.flat.engine import flat_engine
from judou.runtime.segment.flat.features import CLASSES, WORD_COLUMNS, WORD_ROWS, Indices
from judou.runtime.segment.flat.spec import KEPT_WHOLE, FlatSpec
from judou.runtime.segment.segmenter import Segmenter
from judou.training.batches import sent
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train

_SAMPLE = 200_000  # gaps from which the ranges of the activations are taken


@dataclass(frozen=True)
class TrainedStudent:
    """The network, how its training went, and the rows of some typical text."""

    student: Student
    state: TrainState
    sample: Indices


def train_student(
    gold: SoftLabels,
    labelled: Iterable[SoftLabels],
    listed: Levels,
    dev: list[TextSet],
    spec: FlatSpec,
    settings: StudentSettings,
    context: TrainContext,
) -> TrainedStudent:
    """Train on gold and on the teacher's labels, which come in parts. Dev is scored in integers, as in use."""
    torch.manual_seed(context.seed)
    random = np.random.default_rng(context.seed)
    parts, words = iter(labelled), {word: level for word, level in listed.items() if level}
    first = gold + next(parts, SoftLabels.of([]))
    with TemporaryDirectory() as scratch:
        labels = StoredLabels.write((with_inserts(part, random) for part in chain([first], parts)), Path(scratch))
        student = Student(choose_vocabulary(labels, words, settings.ngrams))
        line = line_of(labels, student.vocabulary, random)
    sample = line.features.rows(line.first_gaps_of(random.permutation(len(labels.lengths)), _SAMPLE))

    def loss_of(texts: Indices) -> Tensor:
        gaps = line.gaps_of(texts)
        rows = _partly_hidden(line.features.rows(gaps), settings.dropout, np.random.default_rng(torch.initial_seed()))
        targets = line.targets[gaps[1:-1]].astype(np.float32)
        scored = np.flatnonzero(~np.isnan(targets))
        device = student.table.weight.device
        log_odds = student(sent(rows, device))[sent(scored, device)]
        return distillation_loss(log_odds, targets[scored], settings.temperature)

    def dev_score() -> float:
        return mean_f1(Segmenter(flat_engine(spec, quantised(student, sample).to_bytes(), 1)), dev)

    batches = _batches(labels.lengths, len(gold.lengths), settings, random)
    state = train(student, batches, loss_of, dev_score, settings, context, can_judge(dev))
    return TrainedStudent(student, state, sample)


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
    order, firsts, read = np.empty((settings.epochs, len(epoch)), np.int32), [], 0
    for number, row in enumerate(order):  # an epoch at a time, to spare memory
        row[:] = random.permutation(epoch)
        ends = read + np.append(0, lengths[row].cumsum())
        firsts.append(number * len(epoch) + np.flatnonzero(np.diff((ends - 1) // settings.batch_tokens)))
        read = ends[-1]
    return np.split(order.ravel(), np.concatenate(firsts)[1:])
