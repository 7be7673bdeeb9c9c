"""Runs the recipes of docs/from-jieba.md as they are written."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/from-jieba.md").read_text("utf-8")


def run_recipe(heading):
    names = {}
    exec(re.search(rf"## {heading}\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    return names


def test_scikit_learn():
    names = run_recipe("scikit-learn")
    assert names["matrix"].shape[0] == 2 and {"图书馆", "明天"} <= names["vectorizer"].vocabulary_.keys()


@pytest.mark.parametrize("text", ["我们明天去图书馆。", "  New  York\t很 大\n", ""])
def test_spacy(text):
    names = run_recipe("spaCy")
    document = names["nlp"](text)
    assert document.text == text
    assert [token.text for token in document if not token.is_space] == names["judou"].cut(text)
