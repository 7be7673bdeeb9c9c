"""A recorded test score outlives a variant's new recipe."""

import json

import pytest

from judou import JudouError
from judou.experiments.comparing import Line
from judou.experiments.outcomes import Outcome
from judou.experiments.sheet import merge_rows, read_rows

ALL_SETS = ("novels/dev", "novels/test", "news/test", "news/test/gold_cuts")


def lines(corpora, f1, *names):
    about = {"counts": {}, "digests": {}, "minutes": 1, "encoder": "", "trained_on": "", "predictor_accuracy": None}
    outcome = Outcome(scores={name: {"f1": f1} for name in names}, **about)
    return [Line("linear", name, {1: outcome}, "", None, corpora) for name in names]


def scores(sheet):
    return {(row["corpus"], row["split"], row["variant"]): float(row["f1"]) for row in read_rows(sheet)}


@pytest.mark.parametrize("corpora", [None, {"novels": "all", "news": "all"}])
def test_the_test_scores_of_an_earlier_model_stay_under_a_name_of_their_own(tmp_path, corpora):
    sheet = tmp_path / "results.csv"
    merge_rows(sheet, "heads", lines(corpora, 50, *ALL_SETS))
    first = scores(sheet)
    assert merge_rows(sheet, "heads", lines(corpora, 50, "novels/dev")) == [] and scores(sheet) == first
    assert merge_rows(sheet, "heads", lines(corpora, 60, "novels/dev")) == ["linear (earlier 1)"]
    kept = {(corpus, split, name.replace("linear", "linear (earlier 1)")): 50 for corpus, split, name in first}
    assert scores(sheet) == kept | {("novels", "dev", "linear"): 60}
    assert merge_rows(sheet, "heads", lines(corpora, 70, *ALL_SETS)) == []
    assert merge_rows(sheet, "heads", lines(corpora, 80, *ALL_SETS)) == ["linear (earlier 2)"]
    assert sorted(scores(sheet).values()) == [50] * 4 + [70] * 4 + [80] * 4


def test_an_outcome_of_a_newer_format_is_refused_and_a_damaged_one_is_run_again(tmp_path):
    (path := tmp_path / "outcome.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(JudouError, match="Upgrade judou"):
        Outcome.read(path)
    path.write_text('{"format_version": 1, "sco')
    assert Outcome.read(path) is None
