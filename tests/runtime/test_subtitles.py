"""SRT and WebVTT: marks and capitals reach the speech, and nothing else changes."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou import JudouError
from judou.runtime.punctuate.captions.formats import find_format, read_captions
from rigging import rigged_punctuator

TIMES = "00:00:01,000 --> 00:00:03,500"
# `^` stands before each letter that gets a capital, and `§` where a full stop goes.
SRT = f"""7
{TIMES}  X1:40 X2:600
{{\\an8}}<i>^hôm nay
trời đẹp</i>\x20

8
00:00:04.000-->00:00:05.000

9
{TIMES}
[Âm nhạc]


10
{TIMES}
2031
11
{TIMES}
ta

<font color="red">đ</font>i§"""
VTT = """WEBVTT - bản tin
Kind: captions

STYLE
::cue(v[voice="Lan"]) { color: red }

REGION
id:dưới

NOTE chưa soát
00:01.000 là lúc bắt đầu

mở đầu
00:01.000 --> 00:03.500 align:start region:dưới
\x20
<v.to Lan>^ở<00:02.000><c> nhà</c>&nbsp;&amp;
0:0:3.5 --> 0:0:4.0
<v Lan>học§</v>

NOTE
hết

00:04.000 --> 00:05.000
<v Nam>^ừ§
"""


def bare(marked):
    return marked.replace("^", "").replace("§", "")


def expected(marked):
    first, *rest = marked.replace("§", ".").split("^")
    return first + "".join(part[0].upper() + part[1:] for part in rest)


def srt(*cues):
    return "".join(f"{number}\n{TIMES}\n{cue}\n\n" for number, cue in enumerate(cues, 1))


def restore(text, model, **options):
    return read_captions(text, find_format("a.srt", text), "a").restore(model, **options)


@pytest.fixture(scope="module")
def silent(punctuator):
    return rigged_punctuator(punctuator, "O")


@pytest.fixture(scope="module")
def commas(punctuator):
    return rigged_punctuator(punctuator, "COMMA")


@pytest.mark.parametrize("marked", [SRT, VTT])
@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_only_the_speech_changes(silent, marked, start, line_end):
    marked = start + marked.replace("\n", line_end)
    assert restore(bare(marked), silent, capitalize=True) == expected(marked)


def test_each_spoken_word_is_read_and_no_other(commas):
    for marked, words in ((SRT, "hôm nay trời đẹp 2031 ta đi"), (VTT, "ở nhà & học ừ")):
        transcript = read_captions(bare(marked), find_format("", marked), "a")
        assert [word for word, _ in transcript.label(commas)] == words.split()


@given(cuts=st.lists(st.sampled_from([" ", "\n", f"\n\n2\n{TIMES}\n", " [cười] "]), min_size=11, max_size=11))
def test_the_words_get_the_marks_of_the_unbroken_text(punctuator, commas, cuts):
    text = "chiều nay chúng tôi về quê thăm bà ngoại bạn đi không"

    def cut(text):
        return srt("".join(word + gap for word, gap in zip(text.split(), [*cuts, ""], strict=True)))

    for model in (punctuator, commas):
        assert restore(cut(text), model, capitalize=True) == cut(model.restore(text, capitalize=True))


@pytest.mark.parametrize(
    "cues",
    [
        ["- ^đi không§\n- ^đi", "chứ§"],
        ["-^đi không§ - ^đi§"],
        ["^trời lạnh", "-5 độ - rét lắm§"],
        ["^đi không§ >> ^đi§", "&gt;&gt; ^ừ§", "&lrm;– ^thôi§"],
        ["LAN: ^mai em", "đi học", "LAN: không§", "NGUYỄN NAM (cười): ^có§"],
        ["^xin mời§", "<b>Phóng viên:</b>\n^chào ông§\nTS. An: ^chào§"],
        ["lan: ^mai em", "lan: đi không§", "nam: ^có§"],
        ["^rồi", "anh ấy nói: thôi", "lúc 8:45 nhé§"],
        ["[SPEAKER_00]: ^mai", "[SPEAKER_00]: đi§", "[Lan]: ^ừ§", "(speaker 1) ^thôi§ [SPEAKER_TURN]", "^vâng§"],
        ["[Âm nhạc] ^mai (tiếng\ngió) đi", "♪ học ♪", "*cười*", "nhé§[vỗ tay]"],
    ],
)
def test_a_change_of_speaker_ends_a_sentence_and_a_sound_does_not(silent, cues):
    assert restore(bare(srt(*cues)), silent, capitalize=True) == expected(srt(*cues))


def test_only_the_last_speaker_may_be_unfinished(silent):
    assert restore(srt("- đi không\n- tôi đang"), silent, final_mark=False) == srt("- đi không.\n- tôi đang")


def test_a_mark_goes_inside_the_styling_and_is_not_doubled(commas):
    once = restore(srt("<i>mai</i> em\\Nđi<br>học<b>,</b> 5\\h%"), commas)
    assert once == srt("<i>mai,</i> em,\\Nđi,<br>học<b>,</b> 5\\h%.")
    assert restore(once, commas) == once


@pytest.mark.parametrize(
    "cues",
    [
        [" \n^mai<00:02.000><c> em</c>", "^mai em\n ", "^mai em\nđi<c> học§</c>", "đi học§"],
        ["- ^mai em", "- ^mai em\nđi§", "- ^mai em\nđi§\n- ^ừ§"],
        ["<u>^mai</u> em", "^mai <u>em</u>", "<u>đi</u> học§", "đi <u>học§</u>"],
        ["^không", "không", "không§"],
    ],
)
def test_a_line_that_is_shown_again_is_written_alike(silent, cues):
    assert restore(bare(srt(*cues)), silent, capitalize=True) == expected(srt(*cues))


def test_each_letter_takes_the_case_that_the_punctuator_gives_it():
    class Recasing:
        def write(self, text, capitalize, final_mark, before, after):
            return text.title() + "!", before

    assert restore(srt("LAN: H<i>À</i> NỘI [NHẠC] &#273;ẹp"), Recasing()) == srt("LAN: H<i>à</i> Nội [NHẠC] Đẹp!")


@pytest.mark.parametrize(
    ("file_format", "text", "message"),
    [
        ("srt", "trời đẹp\n", "line 1: expected times like 00:00:01,000"),
        ("srt", srt("mai") + "2\n00:00:04,000 00:00:05,000\nđi\n", "line 6: expected times"),
        ("srt", srt("mai").replace("\n", "\r\n") + "2\r\nđi học\r\n", "line 6: expected times.*'đi học'"),
        ("srt", srt("mai").replace("\n", "\r") + "2\r", "line 5: expected times"),
        ("srt", f"1\n{TIMES} mai đi\n", "line 2: expected only a cue's times and settings"),
        ("vtt", srt("mai"), "line 1: expected WEBVTT"),
        ("vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nmai\n\nđi học\n", "line 6: expected times like 00:01.000"),
        ("vtt", "WEBVTT\n\nmột\n00:01.000 --> hết\nmai\n", "line 4: expected times"),
        ("vtt", "WEBVTT\n00:01.000 --> hết\nmai\n", "line 2: expected times"),
    ],
)
def test_a_broken_file_is_refused_by_its_line(file_format, text, message):
    with pytest.raises(JudouError, match=f"^a, {message}"):
        read_captions(text, file_format, "a")


@pytest.mark.parametrize("part", ["<", "<v a", "[", "(a", "{\\", "1:", "1", " ", "- ", "A ", "a\n", f"\n{TIMES}\na"])
def test_time_is_linear_in_the_text(part):
    text = srt(f"a {part * (30_000 // len(part))} a")
    start = time.process_time()
    assert read_captions(text, "srt", "a").turns
    assert time.process_time() - start < 1
