from itertools import product

import numpy as np
import pytest
from scipy.stats import ttest_rel

import tiny
from judou.evaluation.bootstrap import f1_of, gain_over_seeds, paired_gains, sentence_counts
from judou.evaluation.scoring import predict, score
from judou.stages.export import loses_too_much


def test_the_counts_give_seqevals_f1(segmenter, punctuator):
    eager = tiny.rigged_punctuator(punctuator, "COMMA")
    for model, task in [(segmenter, "segment"), (eager, "punctuate")]:
        text = tiny.starter(task, "dev")[0].head(600)
        assert f1_of(sentence_counts(model, text)) == pytest.approx(score(text, predict(model, text))["f1"]) != 0


def test_the_bounds_are_those_of_all_resamples():
    ours = np.array([[5, 10], [3, 9], [4, 12], [1, 4], [9, 20]])
    theirs = np.array([[4, 10], [3, 8], [2, 13], [2, 4], [7, 19]])
    every = [f1_of(ours[list(rows)]) - f1_of(theirs[list(rows)]) for rows in product(range(5), repeat=5)]
    mean, [only] = paired_gains([ours], [theirs], 0.9)
    assert mean == only == pytest.approx((f1_of(ours) - f1_of(theirs), *np.quantile(every, [0.1, 0.9])), abs=0.7)


def test_with_one_seed_only_the_sentences_bound_a_gain():
    ours, theirs = (np.column_stack([np.random.default_rng(n).integers(9, size=40), np.full(40, 20)]) for n in (1, 2))
    assert gain_over_seeds([ours], [theirs], 0.9) == pytest.approx(paired_gains([ours], [theirs], 0.9)[0])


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
