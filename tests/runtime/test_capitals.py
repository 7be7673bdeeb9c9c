"""A rigged network shows what capitals may change, and the built-in one that they are learnt."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou.runtime.punctuate.captions.formats import read_captions
from judou.text.casing import LOWER, LOWER_OR_TITLE, OTHER, TITLE, UNKNOWN, case_labels
from rigging import with_case


@pytest.mark.parametrize(
    ("case", "text", "expected"),
    [
        (TITLE, "ông nguyễn (hà_nội) iPhone UBND", "Ông Nguyễn (Hà_Nội) iPhone UBND."),
        (OTHER, "ubnd tp.hcm iphone Hà", "UBND TP.HCM iPhone Hà."),
        (OTHER, "#tag an@a.vn www.a.vn/b", "#tag an@a.vn www.a.vn/b."),
        (LOWER, "XIN CHÀO CÁC BẠN. TÔI ĐÂY", "Xin chào các bạn. Tôi đây."),
        (TITLE, "ở hà[1]-nội nam¹/nữ", "Ở Hà[1]-nội Nam¹/nữ."),
        (LOWER, "XEM #TAG 5G &quot;VIỆT NAM&quot; NAM[1]/NỮ", "Xem #TAG 5G &quot;việt nam&quot; nam[1]/nữ."),
        (LOWER, "XEM WWW.A.VN/Q NHÉ", "Xem WWW.A.VN/Q nhé."),
        (LOWER, "UBND TP HCM và Hà Nội NÓI GÌ", "UBND TP HCM và Hà Nội NÓI GÌ."),
        (TITLE, unicodedata.normalize("NFD", "Ở ĐÀ NẴNG"), unicodedata.normalize("NFD", "Ở Đà Nẵng.")),
    ],
)
def test_what_gets_which_case(punctuator, case, text, expected):
    model = with_case(punctuator, case)
    assert model.restore(text, capitalize=True) == expected
    assert model.restore(text) == f"{text}."


def test_a_bundle_with_no_case_head_leaves_all_caps(punctuator):
    assert punctuator.restore("XIN CHÀO", capitalize=True) == punctuator.restore("XIN CHÀO")


@given(
    text=st.lists(st.sampled_from([*"aAßẞİıǆΣς đĐ.1_¹-\u0301", "[1]", "&amp;"]), max_size=30).map("".join),
    case=st.sampled_from([LOWER, TITLE, OTHER]),
)
def test_nothing_but_the_case_changes(punctuator, text, case):
    model = with_case(punctuator, case)
    pairs = zip(model.restore(text, capitalize=True), model.restore(text), strict=True)
    assert all(new.upper() == old.upper() or new.lower() == old.lower() for new, old in pairs)


def test_a_turn_in_capitals_among_others_keeps_them(punctuator):
    cues = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},500\n- {said}\n\n" for n, said in enumerate(["OK", "chị ở đâu", "BIDV"], 1)
    )
    restored = read_captions(cues, "srt", "a.srt").restore(with_case(punctuator, LOWER), capitalize=True)
    assert [line for line in restored.splitlines() if line[:1] == "-"] == ["- OK.", "- Chị ở đâu.", "- BIDV."]


def test_only_cased_sentences_teach_case():
    assert case_labels(["Ông", "An", "ở", "TP.HCM", "2"]) == [LOWER_OR_TITLE, TITLE, LOWER, OTHER, UNKNOWN]
    assert case_labels(["-", "Anh", "đi"]) == [UNKNOWN, LOWER_OR_TITLE, LOWER]
    assert case_labels(["ông", "an"]) == case_labels(["ÔNG", "AN"]) == [UNKNOWN] * 2


@pytest.mark.parametrize("typed", [str.lower, str.upper])
def test_the_builtin_model_restores_names(builtin_punctuator, typed):
    text = "Ông Nguyễn Văn An đi từ Hà Nội đến Đà Nẵng để gặp chủ tịch UBND thành phố"
    restored = builtin_punctuator.restore(typed(text), capitalize=True)
    assert all(name in restored for name in ("Ông Nguyễn Văn An", "từ Hà Nội", "Đà Nẵng", "UBND"))
