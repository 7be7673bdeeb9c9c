"""The results page says what benchmarks/results.csv says."""

import runpy
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from judou.experiments.design import Design
from judou.experiments.sheet import COLUMNS, read_rows

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
RESULTS = read_rows(BENCHMARKS / "results.csv")


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(BENCHMARKS / "results_page.py"))


def row(**given):
    return dict.fromkeys(COLUMNS, "") | {"corpus": "udc", "split": "dev", "minutes": "10", "encoder": "tiny"} | given


def cells(table):
    header, _, *lines = ([c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines() if "|" in line)
    return [dict(zip(header, line, strict=True)) for line in lines]


def labels(picture):
    return [element.text for element in ElementTree.parse(picture).iter("{http://www.w3.org/2000/svg}text")]


def test_the_page_and_its_plot_are_up_to_date(script, tmp_path):
    page = script.PAGE.read_text("utf-8")
    assert script.filled(page, RESULTS) == page, "Run benchmarks/results_page.py."
    assert {each["experiment"] for each in RESULTS if f"<!-- measured {each['experiment']} " not in page} == set()
    script.draw(RESULTS, tmp_path / "gains.svg")
    assert labels(tmp_path / "gains.svg") == labels(script.PICTURE)


def test_a_variant_is_one_line_over_its_seeds_beside_the_papers_figure(script):
    rows = [row(experiment="criteria", variant="one-each", seed=str(seed), f1=str(90 + seed)) for seed in (1, 2, 3)]
    gain = {"baseline": "one-each", "gain": "-0.5", "gain_low": "-1", "gain_high": "0.25"}
    rows += [row(experiment="criteria", variant="joint", seed="1", f1="90.5", **gain), row(experiment="other")]
    table = script.measured(rows, "criteria")
    assert [list(line.values()) for line in cells(table)] == [
        ["one-each", "3", "92.00", "1.00", "", "97.23", "10"],
        ["joint", "1", "90.50", "", "−0.50 (−1.00 to +0.25)", "97.48", "10"],
    ]
    assert table.endswith("Set: udc dev. Encoder: tiny. Against: one-each.")


def test_seeds_from_several_workspaces_give_one_gain_over_them_all(script, tmp_path):
    shared = {"experiment": "heads", "variant": "crf", "baseline": "linear"}
    alone = {"gain": "1", "gain_low": "0.5", "gain_high": "2"}
    together = {"gain": "2.5", "gain_low": "-4", "gain_high": "9"}
    rows = [row(experiment="heads", variant="linear", seed=str(seed), f1=str(50 + seed)) for seed in (3, 2, 1)]
    rows += [row(**shared, **together, seed="2", f1="54"), row(**shared, **together, seed="3", f1="56")]
    rows += [row(**shared, **alone, seed="1", f1="52")]
    # The gains are 1, 2 and 3, so t's margin is 4.303 / √3 = 2.484. The sentences add 0.5 below and 1 above.
    assert cells(script.measured(rows, "heads"))[1]["gain (95% interval)"] == "+2.00 (−0.53 to +4.68)"
    script.draw(rows, tmp_path / "gains.svg")
    assert "+2.00" in labels(tmp_path / "gains.svg")
    without_one_baseline = rows[1:]
    assert script.gain_of(rows[3:], without_one_baseline) is None


def test_the_papers_figure_stands_only_beside_its_own_corpus_or_a_stand_in(script):
    shared = {"experiment": "punctuation", "variant": "novels/gold_cuts"}
    assert [script.paper_figure(row(**shared, corpus=name)) for name in ("novels-small", "vtb")] == ["69.08", ""]


def test_a_mark_that_a_set_lacks_is_left_blank(script):
    shared = {"experiment": "marks", "variant": "linear", "f1": "50"}
    rows = [row(**shared, corpus="novels", colon_f1=""), row(**shared, corpus="news", colon_f1="0.000")]
    assert [line["colon F1"] for line in cells(script.measured(rows, "marks", "f1", "colon_f1"))] == ["", "0.00"]


def test_the_gain_in_f1_is_shown_only_beside_f1(script):
    gain = {"baseline": "linear", "gain": "-0.001", "gain_low": "-1", "gain_high": "1"}
    rows = [row(experiment="marks", variant="crf", f1="50", colon_f1="9", **gain)]
    shown = [cells(script.measured(rows, "marks", *columns))[0] for columns in (["f1", "colon_f1"], ["colon_f1"])]
    assert [line.get("gain (95% interval)") for line in shown] == ["+0.00 (−1.00 to +1.00)", None]


def test_a_published_cell_has_our_test_score_or_the_reason_why_not(script):
    ours = {"experiment": "paper-segment-table-5", "variant": "mrt", "f1": "97.5"}
    rows = [row(**ours, split="test"), row(**ours, corpus="zx")]
    _, mrt = cells(script.published(rows, "paper-segment-table-5"))
    assert (mrt["udc"], mrt["zx"], mrt["msra"]) == ("97.74 **97.50**", "96.82 G", "98.12 C")
    assert cells(script.published([], "paper-punctuate-table-2"))[-1]["vi-novels"] == "71.55 CE"


def test_each_published_row_is_a_variant_of_its_experiment_file(script):
    for table, variants in script.PUBLISHED["tables"].items():
        design = Design.read(BENCHMARKS / "experiments" / f"{table}.yaml")
        assert set(variants) == {cell.variant for cell in design.cells()}
