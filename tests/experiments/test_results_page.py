"""The results page says what benchmarks/results.csv says."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from judou.experiments.sheet import COLUMNS, read_rows

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
RESULTS = read_rows(BENCHMARKS / "results.csv")


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(BENCHMARKS / "results_page.py"))


def row(**given):
    return dict.fromkeys(COLUMNS, "") | {"experiment": "heads", "corpus": "udc", "split": "dev"} | given


def cells(table):
    header, _, *lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return [header, *lines]


def test_the_page_is_up_to_date_and_names_every_experiment(script):
    page = script.PAGE.read_text("utf-8")
    assert script.filled(page, RESULTS) == page, "Run benchmarks/results_page.py."
    assert {each["experiment"] for each in RESULTS if f"`{each['experiment']}`" not in page} == set()


def test_a_variant_shows_its_gain_or_else_its_mean_over_the_seeds(script):
    rows = [row(variant="linear", seed=str(seed), f1=str(90 + seed)) for seed in (1, 2, 3)]
    rows += [row(variant="linear", corpus="zx", f1="80"), row(variant="linear", split="test"), row(experiment="other")]
    rows += [row(variant="crf", f1="92", baseline="linear", gain="-0.001", gain_low="-1", gain_high="0.25")]
    assert cells(script.measured(rows, "heads", "dev")) == [
        ["`heads`, dev F1", "udc", "zx"],
        ["`linear`", "92.00 ± 1.00", "80.00"],
        ["`crf`", "+0.00 (−1.00 to +0.25)", ""],
    ]


def test_seeds_from_several_workspaces_give_one_gain_over_them_all(script):
    shared = {"variant": "crf", "baseline": "linear"}
    alone = {"gain": "1", "gain_low": "0.5", "gain_high": "2"}
    together = {"gain": "2.5", "gain_low": "-4", "gain_high": "9"}
    rows = [row(variant="linear", seed=str(seed), f1=str(50 + seed)) for seed in (3, 2, 1)]
    rows += [row(**shared, **together, seed="2", f1="54"), row(**shared, **together, seed="3", f1="56")]
    rows += [row(**shared, **alone, seed="1", f1="52")]
    # The gains are 1, 2 and 3, so t's margin is 4.303 / √3 = 2.484. The sentences add 0.5 below and 1 above.
    assert cells(script.measured(rows, "heads", "dev", "crf"))[1:] == [["`crf`", "+2.00 (−0.53 to +4.68)"]]
    without_one_baseline = rows[1:]
    assert script.gain_of(rows[3:], without_one_baseline) is None


def test_the_papers_figures_stand_only_under_test_scores(script):
    rows = [row(experiment="headline", variant="best", split=split, f1="98") for split in ("dev", "test")]
    assert cells(script.measured(rows, "headline", "test"))[-1] == ["the paper, MRT, nine corpora", "98.25"]
    assert cells(script.measured(rows, "headline", "dev"))[-1] == ["`best`", "98.00"]


@pytest.mark.parametrize("marker", ["other dev", "heads test", "heads dev linear crf"])
def test_a_table_without_rows_is_refused(script, marker):
    with pytest.raises(SystemExit, match="has no"):
        script.filled(f"<!-- measured {marker} -->\n<!-- end -->", [row(variant="linear", f1="50")])
