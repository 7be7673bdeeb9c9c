import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou.text.bmes import B, E, M, S, spans_of_tags, tags_of_words
from judou.text.folding import spellings
from judou.text.marks import model_view, read_words
from judou.text.windows import overlapping_windows


@given(st.lists(st.text("ab", min_size=1, max_size=6)))
def test_tags_give_the_words_back(words):
    assert ["".join(words)[start:stop] for start, stop in spans_of_tags(tags_of_words(words))] == words


def test_illegal_tags_are_read_as_boundaries():
    assert spans_of_tags([M, S, E, B, B]) == [(0, 2), (2, 3), (3, 5)]


@given(st.lists(st.integers(1, 8), max_size=200), st.integers(16, 64))
def test_windows_fit_the_limit_and_their_kept_parts_tile_the_text(sizes, limit):
    windows = list(overlapping_windows(sizes, limit))
    assert [unit for window in windows for unit in range(window.keep_start, window.keep_stop)] == [*range(len(sizes))]
    for start, stop, keep_start, keep_stop in windows:
        assert start <= keep_start < keep_stop <= stop
        assert sum(sizes[start:stop]) <= limit


def test_the_inner_edges_of_a_window_are_discarded():
    assert list(overlapping_windows([1] * 50, 24)) == [(0, 24, 0, 20), (16, 40, 20, 36), (26, 50, 36, 50)]


@given(st.characters())
def test_a_character_is_looked_up_as_one_character(character):
    assert {len(spelling) for spelling in spellings(character)} == {1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Bà hỏi: "Ai đấy?!"', [("Bà", "O"), ("hỏi", "COLON"), ("Ai", "O"), ("đấy", "QMARK")]),
        ("ừ , được …", [("ừ", "COMMA"), ("được", "PERIOD")]),
        ("lúc 7:15; giá 3,5.", [("lúc", "O"), ("7:15", "SEMICOLON"), ("giá", "O"), ("3,5", "PERIOD")]),
    ],
)
def test_a_typed_mark_labels_the_word_before_it(text, expected):
    assert [(word.core, word.typed) for word in read_words(text.split()) if word.spoken] == expected


def test_the_punctuator_sees_composed_lower_case_and_one_number():
    assert list(map(model_view, ["VIE\u0323\u0302T", "4.200", "7", "A4"])) == ["việt", "1000", "1000", "a4"]
