"""The sentences of minimum risk training, each with the predictor's error on all its spans."""

import json
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from judou.data.sentences import TextSet
from judou.models.segmenter.chunks import Chunk, chunks_of, length_of
from judou.models.segmenter.mrt.masks import SpanErrors

_TEXTS = "texts.json"
_ERRORS = "errors.npy"


class ScoredSentence(NamedTuple):
    """A training sentence, with the predictor's error on each of its spans."""

    text: str
    criterion: str
    tags: list[int]  # its labels
    errors: SpanErrors


def choose_chunks(train: list[TextSet], count: int | None, max_length: int, random: Random) -> list[Chunk]:
    """Choose up to `count` distinct chunks for minimum risk training.

    Whole short sentences first, then chunks of long ones. Lone words go last: they leave little to choose.
    """
    ranked: list[tuple[bool, bool, float, Chunk]] = []
    for text in train:
        for is_long in (False, True):
            group = text.with_sentences(
                sentence for sentence in text.sentences if (sentence.size > max_length) == is_long
            )
            ranked += [
                (length_of(chunk) < 4, is_long, random.random(), chunk) for chunk in chunks_of(group, max_length)
            ]
    distinct = {(chunk.text, chunk.criterion): chunk for *_, chunk in sorted(ranked)}
    return list(distinct.values())[:count]


def save_scored(scored: list[ScoredSentence], folder: Path) -> None:
    """Write the scored sentences into a folder."""
    (folder / _TEXTS).write_text(json.dumps([each[:3] for each in scored], ensure_ascii=False), "utf-8")
    errors = [each.errors for each in scored]
    np.save(folder / _ERRORS, np.concatenate(errors) if errors else np.empty(0))  # a shard may have none


def load_scored(folder: Path) -> list[ScoredSentence]:
    """Read the sentences that `save_scored` wrote."""
    texts = json.loads((folder / _TEXTS).read_bytes())
    errors = np.split(np.load(folder / _ERRORS), np.cumsum([len(text) for text, *_ in texts], dtype=int))[:-1]
    return [ScoredSentence(text, name, tags, table) for (text, name, tags), table in zip(texts, errors, strict=True)]
