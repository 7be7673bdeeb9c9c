"""The text contract, for both segmenters. Rigged networks show that it holds whatever a model would like to do."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from flat_models import SPEC, constant_weights
from judou import JudouError
from judou.runtime.segment.array_engine import ArrayEngine
from judou.runtime.segment.convolutional import ConvolutionalDecoder
from judou.runtime.segment.flat.engine import KernelEngine
from judou.runtime.segment.segmenter import Segmenter

ANY_TEXT = st.text(
    st.characters(exclude_categories=[]) | st.sampled_from("今天 好。1.,a@:/\u200d\u0301👍🇻\r\n"), max_size=80
)


def rigged(segmenter, cuts):
    if isinstance(segmenter._engine, KernelEngine):
        return Segmenter(KernelEngine(SPEC, constant_weights(cuts).to_bytes(), 1))
    cutter = copy(segmenter._engine.decoder)
    if isinstance(cutter, ConvolutionalDecoder):
        cutter._network = lambda rows: np.full(len(rows) - 2 * cutter._layers, 9 if cuts else -9, np.float32)
    else:
        scores = np.float32([0, 0, 0, 50] if cuts else [25, 50, 25, 0])
        cutter._network = lambda _, positions: np.tile(scores, (len(positions), 1))
    return Segmenter(ArrayEngine(cutter))


@pytest.fixture(scope="module")
def cutter(any_segmenter):
    """Cuts wherever it may."""
    return rigged(any_segmenter, cuts=True)


@pytest.fixture(scope="module")
def joiner(any_segmenter):
    """Cuts only where it must."""
    return rigged(any_segmenter, cuts=False)


@given(text=ANY_TEXT)
def test_tokens_are_the_slices_that_cover_all_but_white_space(any_segmenter, cutter, joiner, text):
    for model in (any_segmenter, cutter, joiner):
        tokens = model.tokenize(text)
        assert [text[token.start : token.end] for token in tokens] == [t.text for t in tokens] == model.cut(text)
        assert [i for t in tokens for i in range(t.start, t.end)] == [i for i, c in enumerate(text) if not c.isspace()]
        assert all(token.text and 0 <= token.confidence <= 1 for token in tokens)


@given(text=ANY_TEXT)
def test_no_boundary_falls_inside_a_grapheme_cluster(cutter, text):
    edges = {cluster.end() for cluster in regex.finditer(r"\X", text)}
    assert all(token.end in edges or text[token.end].isspace() for token in cutter.tokenize(text))


@pytest.mark.parametrize(
    "whole",
    [
        "0.75",
        "98,120",
        "6.5",
        "５１２",
        "３．５",
        "🧑‍🚒",
        "👋🏿",
        "🇻🇳",
        "lan.wu@example.org",
        "https://example.com/p_q?r=2",
        "https://example.com/O'Neil?ids[]=1|2&t={id}",
        "http://bücher.example/straße",
        "http://[::1]:80/",
        "file:///tmp/a.txt",
        "example.com.cn/a",
        "o'neil@example.com",
        "josé@example.com",
        "ｗｗｗ．ｅｘａｍｐｌｅ．ｃｏｍ",
        "ｈｔｔｐ：／／ａ．ｂ／１",
        "ａｂ＠ｅｘａｍｐｌｅ．ｏｒｇ",
    ],
)
def test_numbers_addresses_and_emoji_are_not_cut(cutter, whole):
    assert cutter.cut(f"见{whole}吧") == ["见", whole, "吧"]


@pytest.mark.parametrize(
    "whole",
    [
        *(
            "2031-04-09",
            "2031/4/9",
            "09/04/2031",
            "2031.04.09",
            "2031-04",
            "04-09",
            "２０３１－０４－０９",
            "010-5550123",
        ),
        *("18:45", "8:05:30.5", "18：45", "８：０５", "2031-04-09T18:45:00Z"),
        *("C++", "Ｃ＋＋", "C#", "H2O", "A380", "Ｂ１２", "5G", "7f3a", "v1.2.3", "COVID-19", "user_id"),
        *("спасибо", "λόγος", "μm", "شكرا", "תודה", "धन्यवाद", "감사", "ありがとう", "ขอบคุณ"),
    ],
)
def test_dates_times_codes_and_words_of_other_alphabets_are_not_cut(cutter, whole):
    assert cutter.cut(f"见{whole}吧") == ["见", whole, "吧"]


@pytest.mark.parametrize(
    "parts",
    ["500 mg", "220 V", "10 - 12", "1990 - 1995", "3 / 4", "3 : 1", "9:00 - 11:00", "1 ： 30", "# Oak #", "の Oak"],
)
def test_units_ranges_and_ratios_are_left_to_the_model(cutter, parts):
    assert cutter.cut(parts.replace(" ", "")) == parts.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("通道3 1.8米宽", ["通道3", "1.8米宽"]),
        ("白菜\u3000萝卜 leek onion", ["白菜", "萝卜", "leek", "onion"]),
        ("风小了。马医生到了。", ["风小了", "。", "马医生到了", "。"]),
        ("打开www.example.com/a即可", ["打开", "www.example.com/a", "即可"]),
        ("见'http://a.cn'，b和a.cn.", ["见'", "http://a.cn", "'，b和", "a.cn", "."]),
        ("用node.js和a.comb写", ["用node.js和a.comb写"]),
    ],
)
def test_white_space_sentence_marks_and_the_ends_of_an_address_are_boundaries(joiner, text, expected):
    assert joiner.cut(text) == expected


def test_offsets_count_leading_blanks_and_line_ends(joiner):
    assert [(token.start, token.end) for token in joiner.tokenize("\t\n 出门\r\n 关灯")] == [(3, 5), (8, 10)]


def test_only_the_model_sees_folded_text(any_segmenter):
    wide, narrow = any_segmenter.tokenize("我们住在Ｂ座７０６号房间"), any_segmenter.tokenize("我们住在b座706号房间")
    assert [(t.start, t.confidence) for t in wide] == [(t.start, t.confidence) for t in narrow]
    assert "".join(token.text for token in wide) == "我们住在Ｂ座７０６号房间"


def test_a_long_text_is_cut_to_its_end(any_segmenter):
    text = "我们今天一起去学校" * 300
    words = any_segmenter.cut(text)
    assert "".join(words) == text
    assert max(map(len, words)) < 9


def test_a_result_depends_on_neither_the_batch_nor_the_thread(any_segmenter):
    texts = ["孩子们在院子里玩", "", " \t", "这个问题已经解决了" * 20] * 25
    alone = list(map(any_segmenter.cut, texts))
    assert alone[1:3] == [[], []]
    assert list(any_segmenter.cut_many(iter(texts))) == alone
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(any_segmenter.cut, texts)) == alone


def test_an_unknown_criterion_gets_the_known_ones(any_segmenter):
    with pytest.raises(JudouError, match=rf"'pku'\. It knows: {any_segmenter.criteria[0]}"):
        any_segmenter.with_criterion("pku")


def test_a_wrong_type_is_not_read_as_text(any_segmenter):
    with pytest.raises(TypeError, match="got bytes"):
        any_segmenter.cut(b"")
    with pytest.raises(TypeError, match="got one str"):
        any_segmenter.cut_many("你好")
