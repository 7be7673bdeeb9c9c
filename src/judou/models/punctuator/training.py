"""Trains the punctuator on windows that start anywhere in the running text."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from random import Random

import numpy as np
import regex
import torch

from judou.data.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.lineage import FEWEST_SENTENCES
from judou.models.punctuation.prose import Prose, spellings_of
from judou.models.punctuation.tuning import tuned
from judou.models.punctuator.settings import PunctuatorSettings
from judou.models.tagger.network import Frame, Tagger
from judou.models.tagger.partial_labels import with_corrections
from judou.models.tagger.read_ahead import frames_read, read_ahead
from judou.runtime.spec import Unit
from judou.runtime.units import word_reader
from judou.tasks.correction import Correction
from judou.text.marks import LABELS, model_view
from judou.training.batches import batches_by_length, within_budget
from judou.training.checkpoints import TrainState
from judou.training.encoders import Pretrained, freeze_lowest, load_pretrained, replace_embeddings
from judou.training.loop import TrainContext, train
from judou.training.processes import own_part

# On decomposed text: any letter or accent that lower-case Vietnamese lacks.
_FOREIGN = regex.compile(r"[[\p{L}\p{M}]--[a-zđ\u0300-\u0303\u0306\u0309\u031b\u0323]]", regex.V1)


@dataclass(frozen=True)
class Stream:
    """A corpus as one unbroken text."""

    units: list[Unit]
    tags: list[int]
    cases: list[int]


@dataclass(frozen=True, slots=True)
class TrainingWindow:
    """A stretch of a stream that is one training example."""

    stream: Stream
    words: slice
    subwords: int

    def size(self) -> int:
        """The number of its syllables."""
        return int(self.words.stop - self.words.start)


def train_punctuator(
    text: list[TextSet],
    dev: list[TextSet],
    settings: PunctuatorSettings,
    context: TrainContext,
    corrections: Sequence[Correction] = (),
) -> tuple[Tagger, TrainState]:
    """Train the punctuator, and tune it on dev. Returns it at its best checkpoint."""
    torch.manual_seed(context.seed)
    random = Random(context.seed)
    pretrained = load_pretrained(settings, "punctuate")
    corpora = list(map(Prose.of, text))
    spec = replace(pretrained.spec, spellings=spellings_of(corpora))
    streams = [_stream(prose, pretrained) for prose in corpora]
    rows = _drop_foreign_rows(pretrained, _common_tokens(corpora, pretrained))
    freeze_lowest(pretrained.model, settings.frozen_layers)
    tagger = Tagger(pretrained.model, rows, pretrained.tokenizer, spec, settings.head)
    if tagger.lstm is not None:
        _start_at_the_labels_shares(tagger, streams)

    batches: list[list[TrainingWindow]] = []
    for _ in range(settings.epochs):
        windows = [training_windows(stream, spec.window, random) for stream in streams]
        epoch = within_budget(windows, TrainingWindow.size, settings.budget, random)
        batches += batches_by_length(epoch, lambda window: window.subwords, settings.batch_tokens, random)

    def loss_of(batch: list[TrainingWindow]) -> torch.Tensor:
        part, weight = own_part(batch, TrainingWindow.size)
        frames = [spec.frame(window.stream.units[window.words]) for window in part]
        cases = [window.stream.cases[window.words] for window in part if spec.spellings is not None]
        return weight * tagger.nll(frames, [window.stream.tags[window.words] for window in part], cases)

    dev_decides = can_judge(dev)
    biases = settings.mark_biases if dev_decides else settings.mark_biases[:1]
    steps, either_loss = with_corrections(tagger, batches, loss_of, corrections, settings.batch_tokens, random)
    tune = partial(_tune, tagger, dev, frames_read(tagger, lambda model: mean_f1(model, dev)), biases)
    return tagger, train(tagger, steps, either_loss, tune, settings, context, dev_decides)


def training_windows(stream: Stream, window: int, random: Random) -> list[TrainingWindow]:
    """Cut the stream into windows. The first has a random length, so each epoch cuts elsewhere."""
    offsets = [0, *accumulate(map(len, stream.units))]
    windows, start, room = [], 0, random.randint(1, window)
    while start < len(stream.units):
        stop = max(start + 1, bisect_right(offsets, offsets[start] + room) - 1)
        windows.append(TrainingWindow(stream, slice(start, stop), offsets[stop] - offsets[start]))
        start, room = stop, window
    return windows


def _stream(prose: Prose, pretrained: Pretrained) -> Stream:
    units = list(map(word_reader(pretrained.tokenizer, pretrained.spec.unknown_id), prose.cores))
    return Stream(list(map(units.__getitem__, prose.words.tolist())), prose.tags.tolist(), prose.cases.tolist())


def _common_tokens(corpora: list[Prose], pretrained: Pretrained) -> set[int]:
    """A row that was kept for a rare foreign word would show that the text has it."""
    unit = word_reader(pretrained.tokenizer, pretrained.spec.unknown_id)
    counts = sum((prose.sentence_counts(list(map(model_view, prose.cores))) for prose in corpora), Counter[str]())
    return {token for word, count in counts.items() if count >= FEWEST_SENTENCES for token in unit(word)}


def _drop_foreign_rows(pretrained: Pretrained, seen: set[int]) -> torch.Tensor:
    """Most of a multilingual table is other scripts and capitals. Their ids come to mean the unknown token."""
    spec, embeddings = pretrained.spec, pretrained.model.get_input_embeddings()
    count = embeddings.num_embeddings
    # Rows up to the padding keep their places, since RoBERTa derives positions from the padding id.
    needed = {*seen, spec.start_id, spec.end_id, spec.unknown_id, *range((embeddings.padding_idx or 0) + 1)}
    texts = pretrained.tokenizer.decode_batch([[token] for token in range(count)])
    kept = [i for i, text in enumerate(texts) if i in needed or not _FOREIGN.search(unicodedata.normalize("NFD", text))]
    replace_embeddings(pretrained.model, embeddings.weight.detach()[kept])
    rows = torch.full((count,), kept.index(spec.unknown_id))
    rows[kept] = torch.arange(len(kept))
    return rows


def _start_at_the_labels_shares(tagger: Tagger, streams: list[Stream]) -> None:
    """Through a new BiLSTM, the encoder would learn first that marks are rare, and flatten its output to say so."""
    counts = 1 + np.bincount([tag for stream in streams for tag in stream.tags], minlength=len(LABELS))
    tagger.output.bias.data[: len(LABELS)].copy_(torch.from_numpy(np.log(counts / counts.sum())))


def _tune(tagger: Tagger, dev: list[TextSet], frames: list[Frame], biases: list[float]) -> float:
    """Set the bias and the calibration that dev chooses, and return its F1."""
    spec, f1 = tuned(tagger.spec, tagger.tokenizer, read_ahead(tagger, frames), dev, biases)
    tagger.mark_bias.fill_(spec.mark_bias)
    tagger.calibration.copy_(torch.tensor(spec.calibration))
    return f1
