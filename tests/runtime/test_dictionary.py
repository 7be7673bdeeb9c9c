import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.runtime.segment.dictionary import Dictionary
from judou.runtime.segment.gap_odds import GapOdds
from judou.runtime.segment.user_words import LEAST_ODDS
from judou.text.gaps import CUT, JOIN, find_gaps

LETTERS = "天地人a1 。\ud800"


def constrained_by_hand(text, words, odds):
    wanted, start = find_gaps(text).rules.tolist(), 0

    def fits(word):
        limit = -np.inf if words[word] else LEAST_ODDS[min(len(word), 4) - 1]
        return text.startswith(word, start) and min(odds[start - 1], odds[start + len(word) - 1]) > limit

    while start < len(text):
        if size := max(map(len, filter(fits, words)), default=0):
            wanted[start - 1] = CUT
            wanted[start : start + size] = [JOIN] * (size - 1) + [CUT]
        start += size or 1
    return wanted


@settings(max_examples=400)
@given(
    st.sampled_from(["天地", LETTERS]).flatmap(
        lambda letters: st.tuples(
            st.text(st.sampled_from(letters), min_size=1, max_size=40),
            st.dictionaries(st.text(st.sampled_from(letters), min_size=1, max_size=5), st.booleans(), max_size=12),
        )
    )
)
def test_of_the_entries_that_fit_the_leftmost_and_then_the_longest_wins(case):
    text, words = case
    gaps = find_gaps(text)
    odds = GapOdds(gaps, np.random.default_rng(len(text)).normal(0, 4, len(text)).astype(np.float32)).edge_odds()
    assert Dictionary(words).constrained(gaps, odds).rules.tolist() == constrained_by_hand(text, words, odds)


@pytest.mark.parametrize(
    ("entry", "straddled", "meant"),
    [
        ("本本", "这本本来是我的", "我的本本坏了"),
        ("前台", "目前台式电脑很便宜", "请到前台办理"),
        ("开机", "他离开机场了", "电脑无法开机了"),
        ("京东", "我住在北京东路", "我在京东买的"),
        ("入住", "欢迎加入住房计划", "我们下午入住酒店"),
    ],
)
def test_an_entry_gives_way_where_it_straddles_words_unless_it_is_forced(builtin, entry, straddled, meant):
    model = builtin.with_words([entry])
    assert entry not in model.cut(straddled) and entry in model.cut(meant)
    assert entry in model.with_words([entry], force=np.True_).cut(straddled)


@pytest.mark.parametrize("name", ["得到云", "小鹿快跑", "好又多", "李想要"])
def test_a_new_name_wins(builtin, name):
    text = f"他昨天在{name}买了东西"
    assert name not in builtin.cut(text) and name in builtin.with_words([name]).cut(text)


def test_the_crf_segmenter_weighs_an_entry_by_its_own_odds(segmenter, monkeypatch):
    monkeypatch.setattr("judou.runtime.segment.dictionary.LEAST_ODDS", (-1,))  # the tiny model is sure of nothing
    text = "我们明天去学校"
    odds = segmenter._engine.decoder.read(find_gaps(text), segmenter.criterion).edge_odds()
    fits = [min(odds[start - 1], odds[start + 1]) > -1 for start in range(len(text) - 1)]
    entries = [text[start : start + 2] for start in range(len(text) - 1)]
    assert [entry in segmenter.with_words([entry]).cut(text) for entry in entries] == fits
    assert set(fits) == {True, False}


def test_an_entry_matches_in_any_case_and_width(any_segmenter):
    model = any_segmenter.with_words(["Ｒed maple 树", "k歌"], force=True)
    assert model.cut("RED\u3000Ｍａｐｌｅ 树，Ｋ歌") == ["RED\u3000Ｍａｐｌｅ 树", "，", "Ｋ歌"]
    assert model.with_words({"K歌": 0}).tokenize("Ｋ歌") == any_segmenter.tokenize("Ｋ歌")


def test_every_entry_of_a_large_dictionary_is_found_and_nothing_else(fast, builtin):
    random = np.random.default_rng(0)
    words = ["".join(map(chr, row)) for row in random.integers(0x4E00, 0x5E00, (20_000, 4))]
    for model in (fast, builtin):
        listed = model.with_words(words[::2])
        assert list(listed.cut_many(words[::2])) == [[word] for word in words[::2]]
        assert list(listed.cut_many(words[1::2])) == list(model.cut_many(words[1::2]))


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
    assert {"们坐", "去学"} <= set(
        any_segmenter.with_words(["们坐"], force=True).with_words(["去学"], force=True).cut(text)
    )
    assert any_segmenter.tokenize(text) == before


@pytest.mark.parametrize(
    ("text", "words"), [("重启USBHUB设备", ["USB", "HUB设备"]), ("涨了12.5元", ["12", "5元"]), ("好👋🏿", ["👋"])]
)
def test_an_entry_that_would_split_a_latin_run_a_number_or_a_cluster_is_passed_over(any_segmenter, text, words):
    assert any_segmenter.with_words(words, force=True).cut(text) == any_segmenter.cut(text)


@pytest.mark.parametrize("code", ["A380", "MP3", "5G", "H2O", "C++", "COVID-19", "2031-04-09"])
def test_a_short_entry_does_not_cut_a_code(any_segmenter, code):
    model = any_segmenter.with_words(["A", "MP", "380", "5", "G", "O", "C", "COVID", "2031"], force=True)
    assert any(code in word for word in model.cut(f"新款{code}到了"))


def test_dictionaries_given_in_turn_behave_like_one_file(fast):
    text, first, second = "我们明天去学校", "们明天去 5\n学校 0\n", "们明天去 0\n去学校\n"
    in_turn = fast.with_words(io.StringIO(first), force=True).with_words(io.StringIO(second), force=True)
    assert in_turn.cut(text) == fast.with_words(io.StringIO(first + second), force=True).cut(text)
    assert in_turn.cut(text) == fast.with_words(["去学校"], force=True).cut(text)
