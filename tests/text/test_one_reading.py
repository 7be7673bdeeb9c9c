"""Training and the runtime read Vietnamese alike."""

from itertools import chain

from hypothesis import given, settings
from hypothesis import strategies as st

from judou.data.formats.prose import sentences_of_prose
from judou.data.formats.rows import sentences_of_syllables
from judou.text.marks import read_words
from rigging import rigged_punctuator

WORDS = "tôi đi Huế Sau vitamin ông học_sinh chào,bạn khỏe.Cảm 3,5 12 1 C V N.V.A km² a_b@c.vn h&agrave;"
ABBREVIATIONS = "TP Q tp TS Th.S PGS.TS UBND v.v TP.HCM TS.Hà"
BEFORE = ["", "", "", "", "(", "“", '"', "- ", "[1] ", "."]
AFTER = ["", "", "", ".", ".", ",", "?", "...", " .", ".,", ".[1]", "[cần dẫn nguồn]", ".²", "?”", "!),", " (?)", " %"]
TEXTS = st.lists(
    st.tuples(*map(st.sampled_from, (BEFORE, f"{WORDS} {ABBREVIATIONS}".split(), AFTER))).map("".join),
    min_size=1,
    max_size=12,
).map(lambda words: " ".join([*words, "nhé."]))


def trained_on(text):
    """The syllables that training gives the network, and their labels."""
    sentences = list(sentences_of_prose([(1, text.split())], "a.txt"))
    cores = [word.core for sentence in sentences for word in read_words(sentence.words)]
    return cores, list(chain.from_iterable(sentence.labels for sentence in sentences))


@settings(max_examples=300)
@given(text=TEXTS)
def test_the_network_is_given_the_syllables_and_marks_of_training(punctuator, text):
    silent, seen = rigged_punctuator(punctuator, "O"), []
    unit = silent._unit
    silent._unit = lambda core: seen.append(core) or unit(core)
    labels = [mark.label for mark in silent.label(text.split())]
    cores, trained_labels = trained_on(text)
    assert seen == cores
    # Only a token's last mark is reported, so the marks inside `chào,bạn` and `khỏe.Cảm` are not.
    outer = [label for core, label in zip(cores, trained_labels, strict=True) if core not in ("chào", "khỏe")]
    assert [label for label in labels if label != "O"] == [label for label in outer if label != "O"]


def test_labelled_words_are_split_as_prose_is():
    [sentence] = sentences_of_syllables([(1, "chào,bạn", "O"), (2, "TP._Huế", "PERIOD")], "a.txt")
    assert sentence[:2] == (["chào", "bạn", "TP", "Huế"], ["COMMA", "O", "O", "PERIOD"])
