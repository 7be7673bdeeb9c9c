"""Trains the punctuator on windows that start anywhere in the running text."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

import numpy as np
import regex
import torch
from numpy.typing import NDArray

from judou.data.sentences import TextSet, can_judge, sentences_of
from judou.evaluation.counts import mean_f1
from judou.lineage import FEWEST_SENTENCES
from judou.models.punctuator.settings import PunctuatorSettings
from judou.models.tagger.network import Tagger
from judou.models.tagger.partial_labels import with_corrections
from judou.runtime.punctuate.punctuator import Punctuator
from judou.runtime.spec import Ids, Unit
from judou.runtime.units import word_reader
from judou.tasks.correction import Correction
from judou.text.marks import LABELS, read_words
from judou.training.batches import batches_by_length, within_budget
from judou.training.checkpoints import TrainState
from judou.training.encoders import Pretrained, freeze_lowest, load_pretrained, replace_embeddings
from judou.training.loop import TrainContext, train

# On decomposed text: any letter or accent that lower-case Vietnamese lacks.
_FOREIGN = regex.compile(r"[[\p{L}\p{M}]--[a-zđ\u0300-\u0303\u0306\u0309\u031b\u0323]]", regex.V1)


@dataclass(frozen=True)
class Stream:
    """A corpus as one unbroken text."""

    units: list[Unit]
    tags: list[int]


@dataclass(frozen=True, slots=True)
class TrainingWindow:
    """A stretch of a stream that is one training example."""

    stream: Stream
    words: slice
    subwords: int


def train_punctuator(
    text: list[TextSet],
    dev: list[TextSet],
    settings: PunctuatorSettings,
    context: TrainContext,
    corrections: Sequence[Correction] = (),
) -> tuple[Tagger, TrainState]:
    """Train the punctuator, and choose its mark bias on dev. Returns it at its best checkpoint."""
    torch.manual_seed(context.seed)
    random = Random(context.seed)
    pretrained = load_pretrained(settings, "punctuate")
    spec = pretrained.spec
    streams = [_stream(each, pretrained) for each in text]
    rows = _drop_foreign_rows(pretrained, _common_tokens(text, pretrained))
    freeze_lowest(pretrained.model, settings.frozen_layers)
    tagger = Tagger(pretrained.model, rows, pretrained.tokenizer, spec, settings.head)
    if tagger.lstm is not None:
        _start_at_the_labels_shares(tagger, streams)

    batches: list[list[TrainingWindow]] = []
    for _ in range(settings.epochs):
        corpora = [training_windows(stream, spec.window, random) for stream in streams]
        epoch = within_budget(corpora, lambda window: window.words.stop - window.words.start, settings.budget, random)
        batches += batches_by_length(epoch, lambda window: window.subwords, settings.batch_tokens, random)

    def loss_of(batch: list[TrainingWindow]) -> torch.Tensor:
        frames = [spec.frame(window.stream.units[window.words]) for window in batch]
        return tagger.nll(frames, [window.stream.tags[window.words] for window in batch])

    dev_decides = can_judge(dev)
    biases = settings.mark_biases if dev_decides else settings.mark_biases[:1]
    steps, either_loss = with_corrections(tagger, batches, loss_of, corrections, settings.batch_tokens, random)
    return tagger, train(
        tagger, steps, either_loss, lambda: _choose_bias(tagger, dev, biases), settings, context, dev_decides
    )


def training_windows(stream: Stream, window: int, random: Random) -> list[TrainingWindow]:
    """Cut the stream into windows. The first has a random length, so each epoch cuts elsewhere."""
    offsets = [0, *accumulate(map(len, stream.units))]
    windows, start, room = [], 0, random.randint(1, window)
    while start < len(stream.units):
        stop = max(start + 1, bisect_right(offsets, offsets[start] + room) - 1)
        windows.append(TrainingWindow(stream, slice(start, stop), offsets[stop] - offsets[start]))
        start, room = stop, window
    return windows


def _stream(text: TextSet, pretrained: Pretrained) -> Stream:
    unit = word_reader(pretrained.tokenizer, pretrained.spec.unknown_id)
    stream = Stream([], [])
    for sentence in text.sentences:
        for word, label in zip(read_words(sentence.words), sentence.labels, strict=True):
            if word.spoken:
                stream.units.append(unit(word.core))
                stream.tags.append(LABELS.index(label))
            elif label != "O" and stream.tags and LABELS[stream.tags[-1]] == "O":  # the runtime hides bare symbols too
                stream.tags[-1] = LABELS.index(label)
    return stream


def _common_tokens(text: list[TextSet], pretrained: Pretrained) -> set[int]:
    """A row that was kept for a rare foreign word would show that the text has it."""
    unit = word_reader(pretrained.tokenizer, pretrained.spec.unknown_id)
    distinct = {tuple(sentence.words) for sentence in sentences_of(text)}
    sentences = Counter(token for words in distinct for token in {token for word in words for token in unit(word)})
    return {token for token, count in sentences.items() if count >= FEWEST_SENTENCES}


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
    tagger.output.bias.data.copy_(torch.from_numpy(np.log(counts / counts.sum())))


def _choose_bias(tagger: Tagger, dev: list[TextSet], biases: list[float]) -> float:
    """Set the bias that dev likes best, and return its F1. The network reads each window once."""
    answers: dict[bytes, NDArray[np.float32]] = {}

    def network(ids: Ids, positions: Ids) -> NDArray[np.float32]:
        if (key := ids.tobytes() + positions.tobytes()) not in answers:
            answers[key] = tagger.network(ids, positions)
        return answers[key]

    scores = [mean_f1(Punctuator(replace(tagger.spec, mark_bias=b), tagger.tokenizer, network), dev) for b in biases]
    tagger.mark_bias.fill_(biases[scores.index(max(scores))])
    return max(scores)
