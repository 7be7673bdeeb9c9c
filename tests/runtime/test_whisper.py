"""Whisper's JSON: each field that holds the speech gets the same marks, and nothing else changes."""

import json

import pytest

from judou import JudouError
from judou.runtime.punctuate.captions.formats import read_captions
from rigging import rigged_punctuator


def words(text, **fields):
    return [{"word": f" {word}", "start": 0.5, **fields} for word in text.split()]


def whisper(*texts, timed=True):
    segments = [{"text": f" {text}", "tokens": [7, 8]} | ({"words": words(text)} if timed else {}) for text in texts]
    return {"text": " " + " ".join(texts), "segments": segments, "language": "vi"}


@pytest.fixture(scope="module")
def restore(punctuator):
    def restore(text, label="O"):
        return read_captions(text, "whisper", "a").restore(rigged_punctuator(punctuator, label), capitalize=True)

    return restore


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("style", [{}, {"ensure_ascii": False, "indent": 2}, {"separators": (",", ":")}])
def test_text_segments_and_words_get_the_same_marks(restore, timed, style):
    given = whisper('đi "học" 😀', "[Âm nhạc]", "", "tăng 5 %", timed=timed)
    wanted = whisper('Đi, "học", 😀', "[Âm nhạc]", "", "tăng, 5 %.", timed=timed)
    assert restore(json.dumps(given, **style), "COMMA") == json.dumps(wanted, **style)


def test_numbers_escapes_and_other_fields_keep_their_spelling(restore):
    text = '\ufeff{ "segments":[{"end":1.50,"p":NaN,"n":1E3,\r\n"text":"%s\\/\\u1EA1\\ud800%s"}],"x":{"text":"ừ"}}\r\n'
    assert restore(text % ("a", "")) == text % ("A", ".")


@pytest.mark.parametrize(
    "shape",
    [
        lambda a, b: {"text": f"{a} {b}"},
        lambda a, b: {"text": f"{a} {b}", "words": words(f"{a} {b}"), "segments": None},
        lambda a, b: {"text": f"{a} {b}", "words": words(f"{a} {b}"), "segments": [{"text": a}, {"text": b}]},
        lambda a, b: {
            "segments": [{"text": a, "words": []}, {"text": b, "words": words(b)}],
            "word_segments": words(b),
        },
        lambda a, b: {"segments": [{"text": f"{a} {b}", "words": [{"text": a}, {"text": b}]}]},
        lambda a, b: {"transcription": [{"text": a, "tokens": [{"text": "m"}]}, {"text": b}]},
        lambda a, b: {"text": f"{a} {b}", "chunks": [{"text": a}, {"text": b}]},
    ],
)
def test_the_shapes_that_other_programs_write(restore, shape):
    assert json.loads(restore(json.dumps(shape("mai em", "đi học")))) == shape("Mai em", "đi học.")


def test_words_may_lack_the_signs_of_the_text_or_have_more(restore):
    given = {"text": "“mai” đi học 5%", "words": words("mai đi; học 5")}
    wanted = {"text": "“Mai”, đi, học, 5%.", "words": words("Mai, đi; học, 5.")}
    assert json.loads(restore(json.dumps(given), "COMMA")) == wanted


def test_a_change_of_speaker_ends_a_sentence(restore):
    def talk(a, b, c, d, e):
        last = {"words": words(d, speaker="B") + words(e, speaker="A"), "text": f"{d} {e}", "speaker": "A"}
        return {"segments": [{"text": a, "speaker": "A"}, {"text": b}, {"text": c, "speaker": "B"}, last]}

    restored = restore(json.dumps(talk("mai em", "đi không", "có", "chứ", "ừ")))
    assert json.loads(restored) == talk("Mai em", "đi không.", "Có", "chứ.", "Ừ.")


def test_a_transcript_of_silence_stays(restore):
    assert restore('{"text": "", "segments": []}') == '{"text": "", "segments": []}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "mai"}\n{"text": "đi"}', "line 2: expected one whole JSON value"),
        ('{\n"text": "mai', r"line 2: expected one whole JSON value \(Unterminated string starting, column 9"),
        ("[" * 100_000, "line 1: this JSON is nested too deeply"),
        ('["mai"]', "line 1: expected Whisper's JSON"),
        ('{"name": "mai"}', "line 1: expected Whisper's JSON"),
        ('{"segments": "mai"}', "line 1: `segments` is not a list"),
        ('{"segments": [{"text": "a"},\n{"text": 5}]}', r"line 2: expected a string .* in `segments\[1\]`"),
        ('{"segments": [{"text": "a", "words": ["a"]}]}', r"line 1: .* in `segments\[0\].words\[0\]`"),
        ('{"segments": [{"text": "mai đi"}],\n"text": "mai về"}', "line 2: `text` has 'về' where .* has 'đi'"),
        ('{"text": "mai đi",\n"words": [{"word": "mai"}]}', r"line 2: `words\[0\]` has no more where .* has 'đi'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_is_refused_by_its_line(text, message):
    with pytest.raises(JudouError, match=f"^a, {message}"):
        read_captions(text, "whisper", "a")
