"""How often the fast punctuator reads each corpus, and when."""

import numpy as np
import pytest

import tiny
from judou.data.corpora import find_corpora
from judou.errors import JudouError
from judou.models.fast_punctuator.schedule import LENGTH, batches_of
from judou.pipeline.selecting import can_train
from judou.workspace.setting_up import STARTER

CORPORA = {"large": range(1000 * LENGTH), "small": range(1000 * LENGTH, 1020 * LENGTH)}


def is_small(encoders, *changes):
    """For each example in order, whether it is of the small corpus."""
    fit = tiny.settings(encoders("bert"), "fast_punctuator.epochs=2", *changes).fast_punctuator
    batches = batches_of(CORPORA, np.arange(0, 1020 * LENGTH + 1, 8), fit, np.random.default_rng(0))
    return np.concatenate(batches) >= CORPORA["small"].start


def test_a_small_corpus_is_repeated_all_through_the_training(encoders):
    halves = np.array_split(is_small(encoders), 2)
    assert [half.sum() / 20 for half in halves] == pytest.approx([4, 4], abs=0.3)


def test_a_corpus_to_end_on_is_read_once_an_epoch_and_eight_times_among_the_last_examples(encoders):
    small = is_small(encoders, "fast_punctuator.end_on=[small]")
    assert (small.sum() / 20, (~small).sum() / 1000) == pytest.approx((10, 2), rel=0.06)
    assert small[:1600].mean() < 0.03
    assert 0.2 < small[-500:-250].mean() < 0.4 and 0.2 < small[-250:].mean() < 0.4


def test_an_unknown_corpus_to_end_on_is_refused_before_the_run_starts(encoders):
    settings = tiny.settings(encoders("bert"), "fast_punctuator.end_on=[starter]")
    with pytest.raises(JudouError, match=r"end_on names starter, .* Choose from: starter-prose\."):
        can_train("punctuate", find_corpora(STARTER, "punctuate"), settings, print)
