"""Which rows of the CSV outlive a variant's new recipe."""

import pytest

from judou.experiments.comparing import Line
from judou.experiments.outcomes import Outcome
from judou.experiments.sheet import merge_rows, read_rows


def lines(corpora, *names):
    about = {"counts": {}, "digests": {}, "minutes": 1, "encoder": "", "trained_on": "", "predictor_accuracy": None}
    outcome = Outcome(scores={name: {"f1": 50} for name in names}, **about)
    return [Line("linear", name, {1: outcome}, "", None, corpora) for name in names]


@pytest.mark.parametrize(
    ("corpora", "kept"),
    [(None, []), ({"novels": "all", "news": "all"}, []), ({"novels": "all"}, ["news", "news"])],
)
def test_a_corpus_with_no_dev_loses_its_old_test_scores_unless_it_is_another_cells(tmp_path, corpora, kept):
    sheet = tmp_path / "results.csv"
    merge_rows(sheet, "heads", lines(corpora, "novels/dev", "novels/test", "news/test", "news/test/gold_cuts"))
    assert merge_rows(sheet, "heads", lines(corpora, "novels/dev")) == 3 - len(kept)
    assert [row["corpus"] for row in read_rows(sheet) if row["split"] == "test"] == kept
