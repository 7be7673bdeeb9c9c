import pytest
from hypothesis import given
from hypothesis import strategies as st

import judou

TEXT = st.text(st.sampled_from([*"图书馆员中华人民共和国天地人山水火", *" a1。"]), max_size=16)


def test_the_words_inside_a_word_come_before_it():
    assert judou.cut_for_search("去图书馆。") == ["去", "图书", "书馆", "图书馆", "。"]


@given(text=TEXT)
def test_the_index_has_the_tokens_of_a_query_for_any_of_its_tokens(any_segmenter, text):
    index = any_segmenter.cut_for_search(text)
    assert set(any_segmenter.cut(text)) <= set(index)
    for query in set(index):
        assert {*any_segmenter.cut(query), *any_segmenter.cut_for_search(query)} <= set(index)


@given(text=TEXT)
def test_search_tokens_are_slices_of_the_text(builtin, text):
    tokens = builtin.tokenize(text, search=True)
    assert [text[t.start : t.end] for t in tokens] == [t.text for t in tokens] == builtin.cut_for_search(text)


def test_an_entry_inside_a_longer_one_is_indexed_unless_it_is_part_of_a_latin_run(any_segmenter):
    parts, wholes = ["鸾峰", "青鸾峰岛北", "T恤"], ["青鸾峰岛北码头", "USBHUB", "纯棉t恤衫"]
    index = any_segmenter.with_words([*parts, *wholes, "USB"], force=True).cut_for_search("，".join(wholes))
    assert {"鸾峰", "青鸾峰岛北", "t恤", *wholes} <= set(index) and "USB" not in index


@pytest.mark.parametrize("search", [False, True])
def test_tokenize_many_is_tokenize_for_each_text(builtin, search):
    texts = ["他在图书馆看书", "", "好"]
    assert list(builtin.tokenize_many(iter(texts), search=search)) == [judou.tokenize(t, search=search) for t in texts]
