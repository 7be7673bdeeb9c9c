import runpy
from pathlib import Path

import numpy as np
import pytest

from judou.registry.comparison import ChampionScores, VerdictKind, against_champion, against_floor


def counts(*runs):
    """Sentences of ten words: so many of them, with so many words right."""
    return np.array([[right, 20] for sentences, right in runs for _ in range(sentences)])


EVEN = counts((100, 8))


@pytest.mark.parametrize(
    ("ours", "passed", "reason"),
    [
        ({"a": counts((80, 8), (20, 9)), "b": EVEN}, True, "is better than version 1"),
        ({"a": EVEN, "b": EVEN}, False, "not clearly better"),
        ({"a": counts((45, 7), (55, 9)), "b": EVEN}, False, "not clearly better"),
        ({"a": counts((100, 10)), "b": counts((80, 8), (20, 7))}, False, "clearly worse than version 1 on b (-2.00)"),
        ({"a": counts((100, 10)), "b": counts((55, 7), (45, 9))}, True, "is better"),
    ],
)
def test_only_a_clear_gain_with_no_clear_loss_passes(ours, passed, reason):
    verdict = against_champion(ours, ChampionScores("version 1", {"a": EVEN, "b": EVEN}), 0.95)
    assert verdict.passed == passed and reason in verdict.reason
    assert verdict.figures["mean"]["champion"] == 80


def test_the_floor_is_on_the_mean():
    ours = {"a": EVEN, "b": counts((30, 6))}
    assert [against_floor(ours, floor).passed for floor in (70, 70.1)] == [True, False]


def test_a_tiny_set_weighs_no_more_than_its_sentences():
    verdict = against_floor({"a": EVEN, "tiny": counts((1, 10))}, 85)
    assert verdict.figures["mean"]["challenger"] == pytest.approx(100 * 810 / 1010) and not verdict.passed
    ours, theirs = {"a": counts((100, 9)), "tiny": counts((1, 2))}, {"a": EVEN, "tiny": counts((1, 10))}
    assert against_champion(ours, ChampionScores("version 1", theirs), 0.95).passed


def test_small_sets_are_pooled_and_too_little_dev_promotes_only_a_first_model():
    def verdict(*sizes):
        ours, theirs = ({str(n): counts((size, right)) for n, size in enumerate(sizes)} for right in (10, 5))
        return against_champion(ours, ChampionScores("version 1", theirs), 0.95)

    assert verdict(15, 15).passed and list(verdict(40, 15, 15).figures) == ["0", "1 + 2", "mean"]
    assert verdict(15, 14).kind == VerdictKind.TOO_LITTLE_DEV
    first = against_floor({"a": counts((1, 10))}, 60)
    assert first.passed and "That says little: dev has only 1 sentence" in first.reason


@pytest.fixture(scope="module")
def simulation():
    return runpy.run_path(Path(__file__).parents[2] / "benchmarks/false_promotions.py")


@pytest.mark.parametrize(
    "case", ["equal", "equal, seldom differ", "equal, rarer but larger errors", "4.4 points worse"]
)
def test_an_equal_or_worse_model_passes_at_most_one_time_in_twenty(simulation, case):
    sizes = ([1], [3], [30], [100], [1000], [1, 100])
    shares = [simulation["share_promoted"](each, simulation["CASES"][case], 200) for each in sizes]
    assert shares[:2] == [0, 0] and np.mean(shares[2:]) <= 0.05


@pytest.mark.parametrize("sizes", [[30], [1, 50], [30, 50]])
def test_the_simulation_skips_only_trials_that_the_gate_rejects(simulation, sizes):
    trials = simulation["simulated"](sizes, simulation["CASES"]["2 points better"], 60)
    skipped = np.flatnonzero(~simulation["hopeful"](*trials))
    assert len(skipped) and not any(simulation["promoted"](*trials, trial) for trial in skipped)


def test_a_better_model_passes(simulation):
    assert simulation["share_promoted"]([300], simulation["CASES"]["2 points better"], 30) > 0.9


def test_sentences_that_the_champion_has_learnt_do_not_save_it():
    ours, theirs = {"a": counts((100, 9))}, {"a": counts((70, 10), (30, 8))}
    assert not against_champion(ours, ChampionScores("version 1", theirs), 0.95).passed
    verdict = against_champion(ours, ChampionScores("version 1", theirs, {"a": set(range(70))}), 0.95)
    assert verdict.passed and "trained on 70 of 100 sentences of a" in verdict.reason
    verdict = against_champion(ours, ChampionScores("version 1", theirs, {"a": set(range(95))}), 0.95)
    assert not verdict.passed and "cannot be compared" in verdict.reason


@pytest.mark.parametrize(
    ("ours", "kind"),
    [
        ({"a": EVEN, "b": EVEN}, VerdictKind.NO_WORSE),
        ({"a": counts((98, 8), (2, 7)), "b": EVEN}, VerdictKind.NO_WORSE),
        ({"a": counts((90, 8), (10, 7)), "b": EVEN}, VerdictKind.PAST_MARGIN),
        ({"a": counts((50, 4), (50, 10)), "b": counts((100, 9))}, VerdictKind.WORSE),
        ({"a": counts((50, 6), (50, 10)), "b": EVEN}, VerdictKind.PAST_MARGIN),  # as good, but dev cannot show it
    ],
)
def test_with_a_margin_dev_must_show_that_the_loss_is_within_it(ours, kind):
    assert against_champion(ours, ChampionScores("version 1", {"a": EVEN, "b": EVEN}), 0.95, 0.7).kind == kind
