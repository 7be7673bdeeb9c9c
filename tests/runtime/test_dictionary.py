import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.runtime.segment.dictionary import Dictionary
from judou.text.gaps import CUT, JOIN, find_gaps

LETTERS = "天地人a1 。\ud800"


def constrained_by_hand(text, words):
    rules = find_gaps(text).rules.tolist()
    wanted, start = list(rules), 0
    while start < len(text):
        sizes = [len(word) for word in words if text.startswith(word, start) and rules[start + len(word) - 1] != JOIN]
        if sizes and rules[start - 1] != JOIN:
            wanted[start - 1] = CUT
            wanted[start : start + max(sizes)] = [JOIN] * (max(sizes) - 1) + [CUT]
            start += max(sizes) - 1
        start += 1
    return wanted


@settings(max_examples=400)
@given(
    st.sampled_from(["天地", LETTERS]).flatmap(
        lambda letters: st.tuples(
            st.text(st.sampled_from(letters), min_size=1, max_size=40),
            st.frozensets(st.text(st.sampled_from(letters), min_size=1, max_size=4), max_size=12),
        )
    )
)
def test_the_leftmost_and_then_the_longest_entry_wins(case):
    text, words = case
    gaps = find_gaps(text)
    Dictionary(words).constrain(gaps)
    assert gaps.rules.tolist() == constrained_by_hand(text, words)


def test_every_entry_of_a_large_dictionary_is_found_and_nothing_else(fast):
    random = np.random.default_rng(0)
    words = ["".join(map(chr, row)) for row in random.integers(0x4E00, 0x5E00, (20_000, 4))]
    listed = fast.with_words(words[::2])
    assert list(listed.cut_many(words[::2])) == [[word] for word in words[::2]]
    assert list(listed.cut_many(words[1::2])) == list(fast.cut_many(words[1::2]))


def test_an_entry_may_hold_a_space_or_a_mark(any_segmenter):
    model = any_segmenter.with_words(["Red Maple", "加油！向前"])
    [token] = [token for token in model.tokenize("他常用Red Maple软件") if "Red" in token.text]
    assert (token.text, token.start, token.end) == ("Red Maple", 3, 12)
    assert token.confidence == pytest.approx(1)
    texts = ["", "Red Maple 加油！向前", "Red", "Maple"]
    assert list(model.cut_many(texts)) == [[], ["Red Maple", "加油！向前"], ["Red"], ["Maple"]]


def test_a_dictionary_changes_neither_other_words_nor_the_segmenter_it_came_from(any_segmenter):
    text = "我们坐第17路车去学校"
    before = any_segmenter.tokenize(text)
    assert any_segmenter.with_words(["草莓派"]).tokenize(text) == any_segmenter.with_words([]).tokenize(text) == before
    assert {"们坐", "去学"} <= set(any_segmenter.with_words(["们坐"]).with_words(["去学"]).cut(text))
    assert any_segmenter.tokenize(text) == before


@pytest.mark.parametrize(
    ("text", "words"), [("重启USBHUB设备", ["USB", "HUB设备"]), ("涨了12.5元", ["12", "5元"]), ("好👋🏿", ["👋"])]
)
def test_an_entry_that_would_split_a_latin_run_a_number_or_a_cluster_is_passed_over(any_segmenter, text, words):
    assert any_segmenter.with_words(words).cut(text) == any_segmenter.cut(text)


@pytest.mark.parametrize("code", ["A380", "MP3", "5G", "H2O", "C++", "COVID-19", "2031-04-09"])
def test_a_short_entry_does_not_cut_a_code(any_segmenter, code):
    model = any_segmenter.with_words(["A", "MP", "380", "5", "G", "O", "C", "COVID", "2031"])
    assert any(code in word for word in model.cut(f"新款{code}到了"))


def test_dictionaries_given_in_turn_behave_like_one_file(fast):
    text, first, second = "我们明天去学校", "们明天去 5\n学校 0\n", "们明天去 0\n去学校\n"
    in_turn = fast.with_words(io.StringIO(first)).with_words(io.StringIO(second))
    assert in_turn.cut(text) == fast.with_words(io.StringIO(first + second)).cut(text)
    assert in_turn.cut(text) == fast.with_words(["去学校"]).cut(text)
