import pandas as pd
import pytest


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
