"""What is particular to the fast segmenter: batches, blocks and threads must leave no trace."""

from itertools import count, islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import judou
from judou.runtime.segment import convolutional
from judou.runtime.segment.gap_odds import GapOdds
from judou.text.gaps import CUT, FREE, find_gaps
from judou.text.slicing import word_spans

CLAUSES = [
    "我们明天去图书馆",
    "孩子们在院子里玩",
    "这个问题已经解决了",
    "今年的产量比去年多了6.5%",
    "地铁四号线开通以后",
]
SENTENCES = [f"{first}，{second}。" for first, second in product(CLAUSES, repeat=2)]


def log_odds(model, text):
    return model._engine.decoder.read(find_gaps(text), model.criterion).log_odds.tolist()


@given(st.lists(st.text(st.sampled_from("我们的学校 \n1.\u0301\u0600🇻"), max_size=8), max_size=8))
def test_a_text_gets_the_very_same_scores_in_any_batch(fast, texts):
    assert list(fast.cut_many(texts)) == list(map(fast.cut, texts))
    separator = fast._engine.decoder.separator
    together = iter(log_odds(fast, separator.join(texts) + separator))
    for text in texts:
        assert list(islice(together, len(text + separator)))[: len(text)] == (log_odds(fast, text) if text else [])


def test_blocks_leave_no_seam(fast, monkeypatch):
    text = "".join(SENTENCES[:20])
    whole = log_odds(fast, text)
    monkeypatch.setattr(convolutional, "_BLOCK", 7)
    assert log_odds(fast, text) == whole


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    model, numbers = judou.load("builtin:segmenter", threads=3), count()
    endless = (f"{number}{SENTENCES[number % len(SENTENCES)]}" for number in numbers)
    answers = list(islice(model.cut_many(endless), 10_000))
    assert answers == [judou.cut(f"{number}{SENTENCES[number % len(SENTENCES)]}") for number in range(10_000)]
    assert next(numbers) < 20_000


def test_a_words_confidence_is_the_probability_of_all_the_cuttings_that_have_it():
    gaps = find_gaps("天地 人12和平")
    reading = GapOdds(gaps, np.random.default_rng(1).normal(0, 2, len(gaps.codes)).astype(np.float32))
    chance = np.where(gaps.rules == FREE, 1 / (1 + np.exp(-reading.log_odds)), gaps.rules == CUT)
    starts, ends = word_spans(gaps, reading.cuts())
    expected = dict.fromkeys(zip(starts, ends, strict=True), 0)
    for cuts in product([False, True], repeat=len(chance)):
        for span in expected.keys() & pairwise([0, *np.flatnonzero(cuts) + 1]):
            expected[span] += np.where(cuts, chance, 1 - chance).prod()
    assert reading.confidences(starts, ends) == pytest.approx(list(expected.values()), rel=1e-5)
