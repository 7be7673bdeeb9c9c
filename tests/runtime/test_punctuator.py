"""The text contract. A rigged network shows that it holds whatever a model would like to do."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rigging import rigged_punctuator as always

ANY_TEXT = st.text(st.characters(exclude_categories=[]) | st.sampled_from('ta đi 1.,?"\u0301\u200d👍\n'), max_size=80)


@pytest.fixture(scope="module")
def commas(punctuator):
    return always(punctuator, "COMMA")


@given(text=ANY_TEXT)
def test_the_output_is_the_input_with_the_labelled_marks_after_its_words(punctuator, commas, text):
    for model in (punctuator, commas):
        restored, marks = model.restore(text), model.label(text.split())
        assert restored.split() == [word + mark.text for word, mark in zip(text.split(), marks, strict=True)]
        assert [c for c in restored if c.isspace()] == [c for c in text if c.isspace()]
        assert all(mark.text in ",.:;?!" and 0 <= mark.confidence <= 1 for mark in marks)


@given(text=ANY_TEXT)
def test_a_second_pass_doubles_no_mark(commas, text):
    once = commas.restore(text)
    assert commas.restore(once) == once


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (" \t ", " \t "),
        ("👍 - …", "👍 - …"),
        ("Dạ", "Dạ."),
        ("tôi ở tầng 12.", "tôi, ở, tầng, 12."),
        ("giảm 1,5% còn 2.400.000 từ 8:45", "giảm, 1,5%, còn, 2.400.000, từ, 8:45."),
        ("sao ? thật!", "sao ? thật!"),
        ("trời đẹp ,ta đi .mai về", "trời, đẹp ,ta, đi .mai, về."),
        ("đi không ❓ đi❗", "đi, không ❓ đi❗"),
        ("ℹ️ \u3164", "ℹ️ \u3164"),
        ("tăng 5 % lên ( 100 $ )", "tăng, 5 %, lên, ( 100 $ )."),
        ("tăng 5 % .", "tăng, 5 % ."),
        ("hòa  và\thoà\n", "hòa,  và,\thoà.\n"),
        ("[SEP] </s>", "[SEP], </s>."),
    ],
)
def test_what_was_typed_stays(commas, text, expected):
    assert commas.restore(text) == expected


def test_unfinished_speech_gets_no_last_mark(commas):
    assert commas.restore("tôi đang", final_mark=False) == "tôi, đang"


def test_capitals_open_sentences_only_when_asked(punctuator):
    silent = always(punctuator, "O")
    assert silent.restore('đi đâu? "ở nhà", iPhone', capitalize=True) == 'Đi đâu? "Ở nhà", iPhone.'
    assert silent.restore("đi đâu? ở nhà") == "đi đâu? ở nhà."
    assert silent.restore("khỏe không ?khỏe dùng .NET nhé", capitalize=True) == "Khỏe không ?Khỏe dùng .NET nhé."
    assert silent.restore("( 5 % ). rồi", capitalize=True) == "( 5 % ). Rồi."


@pytest.mark.parametrize("word", ["iPhone", "µg", "<unk>", "#tag", "https://a.vn/b", "an@a.vn", "www.a.b", "a.net"])
def test_a_capital_spoils_no_name_unit_or_address(punctuator, word):
    assert always(punctuator, "O").restore(f"{word} đây", capitalize=True) == f"{word} đây."


def test_case_and_decomposition_change_no_label(punctuator):
    text = "chiều nay chúng tôi về quê thăm bà ngoại"
    spellings = [text, text.upper(), unicodedata.normalize("NFD", text)]
    assert len({tuple(punctuator.label(spelling.split())) for spelling in spellings}) == 1


def test_a_long_text_of_long_words_is_marked_to_its_end(punctuator):
    words = ["acetylsalicylic", "polytetrafluoroethylene", "và"] * 200
    assert len(punctuator.label(words)) == 600
    assert always(punctuator, "COMMA").restore(" ".join(words)) == ", ".join(words) + "."


def test_each_given_word_has_one_mark(commas):
    assert [mark.text for mark in commas.label(["học sinh", "", "đến"])] == [",", "", "."]


def test_a_batch_keeps_its_empty_slots(punctuator):
    texts = ["mai anh đi chưa", "", "ừ"]
    assert list(punctuator.restore_many(texts)) == list(map(punctuator.restore, texts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("họ bán cam, quýt, v.v. ở chợ", "Họ bán cam, quýt, v.v. ở chợ."),
        ("gặp ts. an ở tp. huế, q. 1 và ubnd. xã", "Gặp ts. an ở tp. huế, q. 1 và ubnd. xã."),
        ("bé cần vitamin C. mẹ mua cam", "Bé cần vitamin C. Mẹ mua cam."),
        ("1. mở đầu. 2. kết", "1. Mở đầu. 2. Kết."),
        ('bài "ai ơi!" của ông (sinh 1920?) rất hay (!) đó', 'Bài "ai ơi!" của ông (sinh 1920?) rất hay (!) đó.'),
        ("“đi đâu?”, cô hỏi. “về thôi.” rồi đi", "“Đi đâu?”, cô hỏi. “Về thôi.” Rồi đi."),
        ("thông xe.[1] cầu dài.[cần dẫn nguồn] xe đông[a]", "Thông xe.[1] Cầu dài.[cần dẫn nguồn] Xe đông[a]."),
        ("hôm_nay đi đâu?ở nhà.[2]rồi sao", "Hôm_nay đi đâu?Ở nhà.[2]Rồi sao."),
        ("tôi&nbsp;nói &quot;ừ&quot;", "Tôi&nbsp;nói &quot;ừ&quot;."),
    ],
)
def test_capitals_follow_the_true_ends_of_sentences(punctuator, text, expected):
    assert always(punctuator, "O").restore(text, capitalize=True) == expected


def test_no_mark_goes_inside_a_citation_or_after_a_title(commas):
    assert commas.restore("xe [cần dẫn nguồn] ở TP. Huế [1] nhé") == "xe [cần dẫn nguồn], ở, TP. Huế [1], nhé."
    assert commas.restore('"xe[cần dẫn nguồn]" nhé') == '"xe[cần dẫn nguồn]", nhé.'
    assert [mark.label for mark in commas.label(["TP.", "Huế", "v.v."])] == ["O", "COMMA", "PERIOD"]


def test_joined_syllables_get_the_marks_of_spaced_ones(punctuator):
    joined = "hôm_nay trời đẹp chúng_tôi đi dạo bạn có đi không"
    spaced = punctuator.label(joined.replace("_", " ").split())
    assert punctuator.label(joined.split()) == [mark for index, mark in enumerate(spaced) if index not in (0, 4)]
