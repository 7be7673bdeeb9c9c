"""Trains the fast segmenter: tables of characters and n-grams, a few convolutions, and one logit for each gap."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from judou.corpus.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.runtime.ngrams import UNKNOWN, Letters, Ngrams, Rows
from judou.runtime.segmenter import Segmenter
from judou.runtime.student_cutter import LogOdds, StudentCutter, StudentSpec
from judou.settings.schema import StudentFit
from judou.training.checkpoints import Standing
from judou.training.lessons import Lessons
from judou.training.loop import Harness, train
from judou.training.vocabulary import choose_ngrams

Indices = NDArray[np.int64]

_SPACED = 0.01  # of the boundaries get white space, which users' text has and corpora lack


class Student(nn.Module):
    def __init__(self, ngrams: Ngrams, spec: StudentSpec, fit: StudentFit) -> None:
        super().__init__()
        self.ngrams, self.spec = ngrams, spec
        self.table = nn.Embedding(ngrams.row_count, fit.embedding)
        nn.init.normal_(self.table.weight, std=0.1)
        widths = [ngrams.order * fit.embedding] + [fit.width] * fit.layers
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, fit.width) for width in widths[:-1])
        self.output = nn.Linear(fit.width, 1)

    def activations(self, rows: Tensor) -> Iterator[Tensor]:
        """Each convolution reads three positions, so it is one shorter at each end."""
        hidden = self.table(rows).flatten(1)  # (positions, order × embedding)
        for convolution in self.convolutions:
            hidden = convolution(torch.cat([hidden[:-2], hidden[1:-1], hidden[2:]], 1)).relu()  # (positions, width)
            yield hidden

    def forward(self, rows: Tensor) -> Tensor:
        *_, hidden = self.activations(rows)
        return self.output(hidden)[:, 0].float()

    @torch.no_grad()
    def network(self, rows: Rows) -> LogOdds:
        return self(torch.from_numpy(rows).to(self.table.weight.device)).cpu().numpy()

    def as_model(self) -> Segmenter:
        return Segmenter(StudentCutter(self.spec, self.ngrams, self.network))


def train_student(
    gold: Lessons, labelled: Lessons, dev: list[TextSet], criterion: str, fit: StudentFit, harness: Harness
) -> tuple[Student, Standing]:
    torch.manual_seed(harness.seed)
    lessons = gold + labelled
    ngrams = choose_ngrams(lessons, fit.order, fit.ngrams)
    student = Student(ngrams, StudentSpec("segment", criterion, fit.layers), fit)
    letters, starts = ngrams.letters(lessons.codes, 0), lessons.lengths.cumsum() - lessons.lengths

    def loss_of(batch: Indices) -> Tensor:
        random, lengths = np.random.default_rng(torch.initial_seed()), lessons.lengths[batch]
        ends = lengths.cumsum()
        characters = np.repeat(starts[batch] + lengths - ends, lengths) + np.arange(ends[-1])
        targets = lessons.log_odds[characters].astype(np.float32)
        spaced = (targets > 0) & (random.random(len(targets)) < _SPACED)
        spaced[ends - 1] = True
        line, places = _with_blanks(letters[characters], spaced, fit.layers + fit.order // 2, random)
        rows = ngrams.rows(line)
        # Hiding n-grams teaches the network to cut the words that it has no row for.
        rows[:, 1:][random.random(rows[:, 1:].shape) < fit.dropout] = UNKNOWN
        log_odds = student(torch.from_numpy(rows).to(student.table.weight.device))[places]
        wanted = log_odds.new_tensor(targets / fit.temperature).sigmoid()
        return nn.functional.binary_cross_entropy_with_logits(log_odds, wanted)

    batches = _batches(lessons.lengths, len(gold.lengths), fit, np.random.default_rng(harness.seed))
    return student, train(
        student, batches, loss_of, lambda: mean_f1(student.as_model(), dev), fit, harness, can_judge(dev)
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


def _batches(lengths: Indices, gold: int, fit: StudentFit, random: np.random.Generator) -> list[Indices]:
    """The lessons of each step. Gold is repeated until it has its share of an epoch."""
    gold_size, other_size = lengths[:gold].sum(), lengths[gold:].sum()
    repeats = max(1, round(fit.gold_share / (1 - fit.gold_share) * other_size / gold_size))
    epoch = np.concatenate([np.tile(np.arange(gold), repeats), np.arange(gold, len(lengths))])
    order = np.concatenate([random.permutation(epoch) for _ in range(fit.epochs)])
    step_of = (lengths[order].cumsum() - 1) // fit.batch_tokens
    return np.split(order, np.flatnonzero(np.diff(step_of)) + 1)
