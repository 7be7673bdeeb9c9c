from itertools import product

import numpy as np
import pytest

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


def test_the_bounds_over_seeds_are_those_of_all_resamples_of_sentences_and_seeds():
    random = np.random.default_rng(1)
    ours, theirs = (np.stack([random.integers(9, size=(3, 4)), random.integers(18, 22, (3, 4))], 2) for _ in range(2))
    ours[0, :, 0] += 3  # one lucky seed
    every = [
        np.mean([f1_of(ours[seed][list(rows)]) - f1_of(theirs[seed][list(rows)]) for seed in seeds])
        for rows in product(range(4), repeat=4)
        for seeds in product(range(3), repeat=3)
    ]
    mean = np.mean([f1_of(mine) - f1_of(other) for mine, other in zip(ours, theirs, strict=True)])
    gain = gain_over_seeds(list(ours), list(theirs), 0.9)
    assert gain.value == pytest.approx(mean) and gain[1:] == pytest.approx(np.quantile(every, [0.1, 0.9]), abs=1.5)


def test_the_draws_are_paired():
    counts = np.column_stack([np.arange(50), np.full(50, 100)])
    assert paired_gains([counts], [counts], 0.95)[0] == (0, 0, 0)


@pytest.mark.parametrize(("copies", "tolerance", "too_much"), [(1, 0.5, False), (30, 0.5, True), (30, 1.5, False)])
def test_a_point_of_f1_costs_the_int8_weights_only_on_a_dev_set_that_can_show_it(copies, tolerance, too_much):
    exact = np.tile([1, 4], (100, 1))
    rounded = exact + np.array([[-1, 0]] * 4 + [[1, 0]] * 2 + [[0, 0]] * 94)
    assert loses_too_much([np.tile(rounded, (copies, 1))], [np.tile(exact, (copies, 1))], tolerance) == too_much
