from dataclasses import replace
from math import log2

import pytest

from judou.evaluation.drift import RULE, drift_of
from judou.evaluation.surveys import Figures, sample_of
from judou.text.scripts import SCRIPTS, script_counts

DEV = Figures(5000, 100_000, 100_000, 96.0, 4.0, dict.fromkeys(SCRIPTS, 0.0) | {"han": 100.0})
DOUBLED = replace(DEV, confidence=92.0, unknown_words=8.0)


def test_the_score_counts_doublings_and_easier_text_is_no_drift():
    assert drift_of(DEV, {"dev": DEV}).score == pytest.approx(0, abs=0.01)
    assert drift_of(DOUBLED, {"dev": DEV}) == (
        "dev",
        "confidence",
        pytest.approx(log2(8 / 92 * 96 / 4), abs=0.01),
        RULE.threshold,
    )
    assert not drift_of(DEV, {"dev": DOUBLED}).detected


def test_text_is_compared_with_the_dev_set_that_it_is_nearest_to():
    found = drift_of(DOUBLED, {"news": DEV, "talk": DOUBLED})
    assert found.nearest == "talk" and not found.detected
    assert drift_of(DEV, {"talk": DOUBLED, "news": DEV}).nearest == "news"


def test_new_words_are_drift_even_where_the_model_is_as_sure_as_ever():
    assert drift_of(replace(DEV, unknown_words=16.0), {"dev": DEV}).score == pytest.approx(2 * RULE.weight, abs=0.01)


def test_a_small_change_is_no_drift_with_little_text_on_either_side():
    worse, few = replace(DEV, confidence=94.0), {"words": 300, "answers": 300}
    assert drift_of(worse, {"dev": DEV}).detected
    assert not drift_of(replace(worse, **few), {"dev": DEV}).detected
    assert not drift_of(worse, {"dev": replace(DEV, **few)}).detected


def test_scripts_are_counted_whatever_the_width_and_the_form_of_accents():
    assert script_counts("图书 Ａb ２3 é e\u0301 я，!") == [2, 2, 2, 2, 1]


def test_a_sample_has_distinct_passages_in_their_order_from_all_over_the_text():
    passages = [f"{number:04}" for number in range(1000)]
    sample = sample_of(passages * 2, 400)
    assert len(set(sample)) == 100 and sample == sorted(sample) and sample[0] < "0500" < sample[-1]
    assert sample_of(passages * 2, 4000) == passages
