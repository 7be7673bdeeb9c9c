from itertools import product

import numpy as np
import pytest
from scipy.stats import ttest_rel

import tiny
from judou.evaluation.bootstrap import gain_over_seeds, paired_gains
from judou.evaluation.counts import f1_of, sentence_counts
from judou.evaluation.scoring import predict, score
from judou.pipeline.stages.export import loses_too_much
from rigging import rigged_punctuator


def test_the_counts_give_seqevals_f1(segmenter, punctuator):
    eager = rigged_punctuator(punctuator, "COMMA")
    for model, task in [(segmenter, "segment"), (eager, "punctuate")]:
        text = tiny.starter(task, "dev")[0].head(600)
        assert f1_of(sentence_counts(model, text)) == pytest.approx(score(text, predict(model, text))["f1"]) != 0


OURS = np.array([[5, 10], [3, 9], [4, 12], [1, 4], [9, 20]])
THEIRS = np.array([[4, 10], [3, 8], [2, 13], [2, 4], [7, 19]])
RESAMPLED = [f1_of(OURS[list(rows)]) - f1_of(THEIRS[list(rows)]) for rows in product(range(5), repeat=5)]


def test_the_bounds_are_the_wider_of_all_resamples_and_all_swaps():
    gain, level = f1_of(OURS) - f1_of(THEIRS), 0.88 + 2 * (0.88 * 0.12 / 2000) ** 0.5
    swaps = np.array(list(product([False, True], repeat=5)))[..., None]
    by_chance = [f1_of(np.where(swap, THEIRS, OURS)) - f1_of(np.where(swap, OURS, THEIRS)) for swap in swaps]
    stricter = level + 0.12 / 5  # the lower bound leaves a fifth of the risk unused
    below, above = np.quantile(by_chance, [stricter, level], method="inverted_cdf")
    low, high = np.quantile(RESAMPLED, [1 - stricter, level])
    mean, [only] = paired_gains([OURS], [THEIRS], 0.88)
    assert mean == only == pytest.approx((gain, min(low, gain - below), max(high, gain + above)), abs=0.7)


@pytest.mark.parametrize(("differing", "is_clear"), [(1, False), (4, False), (6, True)])
def test_a_few_lucky_sentences_are_no_clear_gain(differing, is_clear):
    theirs = np.tile([8, 20], (40, 1))
    ours = theirs + np.outer(np.arange(40) < differing, [2, 0])
    assert (paired_gains([ours], [theirs], 0.95)[0].low > 0) == is_clear


def test_with_one_seed_only_the_sentences_bound_a_gain():
    expected = f1_of(OURS) - f1_of(THEIRS), *np.quantile(RESAMPLED, [0.1, 0.9])
    assert gain_over_seeds([OURS], [THEIRS], 0.9) == pytest.approx(expected, abs=0.7)


def test_where_all_sentences_agree_the_bounds_over_seeds_are_students():
    ours, theirs = ([np.tile([right, 200], (30, 1)) for right in seeds] for seeds in ([91, 95, 92], [90, 91, 91]))
    expected = ttest_rel([91, 95, 92], [90, 91, 91]).confidence_interval(0.95)
    assert gain_over_seeds(ours, theirs, 0.975) == pytest.approx((2, *expected))


def test_the_draws_are_paired():
    counts = np.column_stack([np.arange(50), np.full(50, 100)])
    assert paired_gains([counts], [counts], 0.95)[0] == (0, 0, 0)


@pytest.mark.parametrize(("copies", "tolerance", "too_much"), [(1, 0.5, False), (30, 0.5, True), (30, 1.5, False)])
def test_a_point_of_f1_costs_the_int8_weights_only_on_a_dev_set_that_can_show_it(copies, tolerance, too_much):
    exact = np.tile([1, 4], (100, 1))
    rounded = exact + np.array([[-1, 0]] * 4 + [[1, 0]] * 2 + [[0, 0]] * 94)
    assert loses_too_much([np.tile(rounded, (copies, 1))], [np.tile(exact, (copies, 1))], tolerance) == too_much
