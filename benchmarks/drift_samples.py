"""Samples of each domain, with a model's figures on them and its true loss of F1."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from drift_domains import Subject, subjects

from judou.data.sentences import TextSet
from judou.evaluation.counts import Counts, f1_of, mean_f1, sentence_counts
from judou.evaluation.profiles import Profile, load_profile
from judou.evaluation.surveys import Figures, Surveyor, Tallies
from judou.runtime.bundle import load_bundle
from judou.tasks.sentence import TaskName

SAMPLES = 50  # of each kind, from each domain

Purpose = Literal["tune", "report"]
Kind = Literal["scattered", "consecutive"]


@dataclass(frozen=True)
class Pair:
    """What a model made of each sentence of a domain."""

    model: str
    domain: str
    is_own: bool
    profile: Profile
    dev_f1: float
    tallies: Tallies
    counts: Counts


class Sample(NamedTuple):
    pair: Pair
    figures: Figures
    loss: float  # of F1, from the model's dev F1


def pairs_of(task: TaskName, purpose: Purpose, work: Path) -> list[Pair]:
    """They are measured once, and kept in the work folder."""
    if not (file := work / f"{task}.{purpose}.pickle").exists():
        file.write_bytes(pickle.dumps([pair for each in subjects(task, work) for pair in _measured(each, purpose)]))
    return list(pickle.loads(file.read_bytes()))


def _measured(subject: Subject, purpose: Purpose) -> Iterator[Pair]:
    model = load_bundle(subject.bundle, 1)
    surveyor, profile = Surveyor(model, subject.bundle), load_profile(subject.bundle)
    dev_f1 = mean_f1(model, subject.dev)
    for is_own, sets in ((True, subject.own[purpose]), (False, subject.others[purpose])):
        for text in sets:
            tallies, counts = surveyor.tallies(_unlabelled(text)), sentence_counts(model, text)
            yield Pair(subject.name, text.corpus, is_own, profile, dev_f1, tallies, counts)


def _unlabelled(text: TextSet) -> list[str]:
    return [(" " * text.task.has_spaces).join(sentence.words) for sentence in text.sentences]


def samples_of(pairs: list[Pair], size: int, kind: Kind) -> Iterator[Sample]:
    """Scattered sentences are drawn with replacement. Consecutive ones share their topics, so they vary more."""
    random = np.random.default_rng(0)
    for pair in (pair for pair in pairs if len(pair.counts) >= (size if kind == "consecutive" else size // 2)):
        for _ in range(SAMPLES):
            if kind == "scattered":
                rows = random.integers(len(pair.counts), size=size)
            else:
                rows = np.arange(size) + random.integers(len(pair.counts) - size + 1)
            yield Sample(pair, Figures.of(pair.tallies[rows]), pair.dev_f1 - f1_of(pair.counts[rows]))
