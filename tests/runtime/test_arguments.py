import pandas as pd
import pytest

from judou import JudouError
from judou.runtime.arguments import thread_count


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_a_table_is_not_read_as_its_column_names(any_segmenter, punctuator, table):
    for method in (any_segmenter.cut_many, any_segmenter.with_words, punctuator.restore_many, punctuator.label):
        with pytest.raises(TypeError, match="Give one column"):
            method(table({"text": ["今天下雨"]}))


def test_a_column_is_read_as_its_values(any_segmenter, punctuator):
    column = pd.Series(["今天下雨", "trời đẹp"], index=["columns", "read"])
    assert list(any_segmenter.cut_many(column)) == list(map(any_segmenter.cut, column))
    assert any_segmenter.with_words(column, force=True).cut("今天下雨trời đẹp") == list(column)
    assert list(punctuator.restore_many(column)) == list(map(punctuator.restore, column))
    assert punctuator.label(column) == punctuator.label(list(column))


def test_threads_are_a_whole_number_from_one():
    assert [thread_count(each) for each in (None, 1, 8)] == [None, 1, 8]
    for wrong, error in [("2", TypeError), (2.5, TypeError), (0, JudouError)]:
        with pytest.raises(error, match="threads must be"):
            thread_count(wrong)
