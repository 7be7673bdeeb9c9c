"""The CRF's constraints, sampling and marginals, against enumeration of every path."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from judou.models.segmenter.mrt.candidates import sample
from judou.models.tagger.crf import bmes_crf, partial_nll
from judou.models.tagger.partial_labels import PartialLabels
from judou.runtime.lattice import Lattice
from judou.tasks.correction import Correction
from judou.tasks.segment.sentence import SegmentedSentence

B, M, E, S = range(4)
STEPS = {(B, M), (B, E), (M, M), (M, E), (E, B), (E, S), (S, B), (S, S)}


def is_legal(path):
    return path[0] in (B, S) and path[-1] in (E, S) and set(pairwise(path)) <= STEPS


@pytest.fixture(params=[1, 2, 3, 6])
def case(request):
    """A CRF, its lattice over random emissions, and each legal path's probability."""
    torch.manual_seed(request.param)
    crf = bmes_crf().double()
    for parameter in crf.parameters():
        parameter.data.normal_()
    scores = [each.detach().numpy() for each in (crf.start_transitions, crf.transitions, crf.end_transitions)]
    emissions = torch.randn(request.param, 4, dtype=torch.float64).numpy()
    start, transitions, end = scores
    weights = {
        path: np.exp(
            start[path[0]]
            + sum(emissions[position, tag] for position, tag in enumerate(path))
            + sum(transitions[step] for step in pairwise(path))
            + end[path[-1]]
        )
        for path in filter(is_legal, product(range(4), repeat=request.param))
    }
    total = sum(weights.values())
    return crf, Lattice(emissions, *scores), {path: weight / total for path, weight in weights.items()}


def test_only_legal_paths_have_probability(case):
    crf, lattice, probability = case
    paths = list(product(range(4), repeat=len(lattice.emissions)))
    emissions = torch.from_numpy(lattice.emissions).expand(len(paths), -1, -1)
    found = crf(emissions, torch.tensor(paths), reduction="none").exp().tolist()
    assert len(probability) == 2 ** (len(lattice.emissions) - 1)
    assert found == pytest.approx([probability.get(path, 0) for path in paths], abs=1e-12)


def test_training_toward_an_illegal_path_does_not_allow_it():
    crf = bmes_crf()
    optimizer = torch.optim.SGD(crf.parameters(), lr=1e5)
    (-crf(torch.zeros(1, 2, 4), torch.tensor([[M, B]]))).backward()
    optimizer.step()
    assert crf.start_transitions[M] == crf.transitions[M, B] == crf.end_transitions[B] == -1e4


def test_viterbi_finds_the_likeliest_path(case):
    _, lattice, probability = case
    assert tuple(lattice.viterbi()) == max(probability, key=probability.get)


def test_samples_follow_the_distribution(case):
    _, lattice, probability = case
    draws = 40_000
    counts = Counter(sample(lattice, draws, np.random.default_rng(0)))
    assert counts.keys() <= probability.keys()
    for path, expected in probability.items():
        assert counts[path] / draws == pytest.approx(expected, abs=4 * (expected / draws) ** 0.5 + 1e-4)


def test_marginals(case):
    _, lattice, probability = case
    expected = np.zeros_like(lattice.emissions)
    for path, share in probability.items():
        expected[range(len(path)), path] += share
    np.testing.assert_allclose(lattice.marginals(), expected, atol=1e-12)


def test_the_probability_of_a_stretch(case):
    _, lattice, probability = case
    path = lattice.viterbi()
    for first, stop in ((a, b) for b in range(len(path) + 1) for a in range(b)):
        expected = sum(share for other, share in probability.items() if list(other[first:stop]) == path[first:stop])
        assert lattice.stretch_probability(first, path[first:stop]) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_a_partial_label_has_the_probability_of_all_paths_that_agree_with_it(case, seed):
    crf, lattice, probability = case
    random, size = np.random.default_rng(seed), len(lattice.emissions)
    sentence = SegmentedSentence(["字" * size], [], "", 0).with_decisions([*random.integers(2, size=size - 1), 1])
    correction = Correction(sentence, (random.random(size) < 0.5).tolist())
    longer = Correction(SegmentedSentence(["字" * 7], [], "", 0), [True] * 7)  # so that the first is padded
    emissions = torch.from_numpy(np.stack([np.pad(lattice.emissions, ((0, 7 - size), (0, 0))), np.zeros((7, 4))]))
    agrees = [
        share
        for path, share in probability.items()
        if all(wanted in (None, tag in (E, S)) for wanted, tag in zip(correction.wanted(), path, strict=True))
    ]
    nll = partial_nll(crf, emissions, *PartialLabels.of([correction, longer], emissions.device))
    assert nll[0].item() == pytest.approx(-np.log(sum(agrees)), abs=1e-9)
