"""`judou experiment`, from a file to its table and its CSV."""

import csv
import re
from statistics import fmean, stdev

import pytest

import judou
import tiny
from judou.data.corpora import find_corpora
from judou.evaluation.counts import mean_f1
from judou.experiments.outcomes import Outcome
from judou.pipeline import plans
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou_pipelines import cells

HEADS = """\
model: punctuator
seeds: [1, 2]
corpora: {starter-prose: {train: 3000, dev: 600, test: 600}}
variants:
  linear: {punctuator.head: linear}
  crf: {punctuator.head: crf}
"""


def table(outcome):
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in outcome.out.splitlines())
    return {(row[0], row[1]): dict(zip(header, row, strict=True)) for row in rows}


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_cells_run_once_on_dev_and_only_the_frozen_one_meets_test(workspace, cli, launched, small):
    (file := workspace.root / "heads.yaml").write_text(HEADS)
    (sheet := workspace.root / "results.csv").write_text(
        "\ufeffexperiment,corpus,split,variant,seed,f1,note\r\nother,c,dev,v,1,50,mine\r\n\r\n,,,,,,\r\n  \r\n"
    )
    command = ["experiment", file, "--csv", sheet, *small]
    first = cli(*command)
    assert first.status == 0, first.err
    assert [(p.settings.seed, p.settings.punctuator.head) for p in launched] == [
        (1, "linear"),
        (1, "crf"),
        (2, "linear"),
        (2, "crf"),
    ]
    *ours, other = rows_of(sheet)
    assert (other["experiment"], other["f1"], other["note"]) == ("other", "50", "mine")
    assert {(row["experiment"], row["corpus"], row["split"]) for row in ours} == {("heads", "starter-prose", "dev")}
    assert {row["variant"] for row in ours} == {"linear", "crf", "linear/gold_cuts", "crf/gold_cuts"}
    f1s = {variant: [float(row["f1"]) for row in ours if row["variant"] == variant] for variant in ("linear", "crf")}
    shown = table(first)["starter-prose/dev", "crf"]
    assert float(shown["mean F1"]) == pytest.approx(fmean(f1s["crf"]), abs=0.006)
    assert float(shown["sd"]) == pytest.approx(stdev(f1s["crf"]), abs=0.007)
    assert float(shown["gain"]) == pytest.approx(fmean(f1s["crf"]) - fmean(f1s["linear"]), abs=0.007)
    assert shown["against"] == "linear" and re.fullmatch(r"[+-]\d+\.\d\d to [+-]\d+\.\d\d", shown["95% interval"])
    assert not any("/test" in path.read_text() for path in workspace.state.glob("experiments/*"))

    again = cli(*command)
    assert (len(launched), again.out) == (4, first.out) and "4 of 4 cells are finished" in again.err
    assert "frozen" in cli(*command, "--final").err and len(launched) == 4

    file.write_text(HEADS + "frozen: [crf]\n")
    final = table(cli(*command, "--final"))
    assert [p.settings.punctuator.head for p in launched[4:]] == ["crf", "crf"]
    assert {key for key in final if "test" in key[0]} == {
        ("starter-prose/test", "crf"),
        ("starter-prose/test/gold_cuts", "crf"),
    }
    assert {row["variant"] for row in rows_of(sheet) if row["split"] == "test"} == {"crf", "crf/gold_cuts"}
    assert "test" not in cli(*command).out and len(launched) == 6
    assert "test" in {row["split"] for row in rows_of(sheet)}

    for row in (rows := rows_of(sheet)):  # as an earlier recipe might have scored
        row["f1"] = "12.345" if (row["variant"], row["seed"]) == ("crf", "1") else row["f1"]
    sheet.write_text("\n".join(map(",".join, [rows[0].keys(), *(row.values() for row in rows)])))
    changed = cli(*command)
    assert changed.status == 0 and changed.err.count("They stay, under the variant 'crf (earlier 1)'") == 1
    tested = {(row["variant"], row["seed"]) for row in rows_of(sheet) if row["split"] == "test"}
    assert {pair for pair in tested if "/" not in pair[0]} == {("crf (earlier 1)", "1"), ("crf", "2")}
    assert not Registry(Tracking(workspace.tracking_uri)).versions("punctuator")


def test_a_failed_cell_spares_the_others_and_is_tried_again(workspace, cli, launched, small):
    (file := workspace.root / "rates.yaml").write_text(
        "model: punctuator\ncorpora: {starter-prose: {train: 2000, dev: 300}}\n"
        "grid: {punctuator.head_learning_rate: [1.0e+30, 1.0e-2]}\n"
    )
    for launches in (2, 3):
        outcome = cli("experiment", file, *small)
        assert (outcome.status, len(launched)) == (1, launches) and "Lower the learning rate" in outcome.err
        assert list(table(outcome)) == [
            ("starter-prose/dev", "punctuator.head_learning_rate=0.01"),
            ("starter-prose/dev/gold_cuts", "punctuator.head_learning_rate=0.01"),
        ]


def test_other_sentences_of_the_same_number_are_not_paired(workspace, cli, launched, small):
    (file := workspace.root / "ends.yaml").write_text(
        "model: punctuator\nsettings: {punctuator.budget: 500}\nvariants:\n"
        "  last: {corpora: {starter-prose: {cut: {train: 19, dev: 1}}}}\n"
        "  first: {corpora: {starter-prose: {cut: {dev: 1, train: 19}}}}\n"
    )
    assert table(cli("experiment", file, *small))["starter-prose/dev", "first"]["gain"] == ""
    outcomes = map(Outcome.read, workspace.state.glob("experiments/*"))
    assert len({len(outcome.counts["starter-prose/dev"].split()) for outcome in outcomes}) == 1


def test_the_scores_of_other_code_are_not_kept(workspace, cli, launched, small, monkeypatch):
    (file := workspace.root / "one.yaml").write_text(
        "model: punctuator\ncorpora: {starter-prose: {train: 900, dev: 90}}"
    )
    launch = cells.run_locally

    def after_an_edit(*arguments, **options):
        monkeypatch.setattr(plans, "code_digest", lambda module: "edited")
        return launch(*arguments, **options)

    monkeypatch.setattr(cells, "run_locally", after_an_edit)
    outcome = cli("experiment", file, *small)
    assert outcome.status == 1 and "ran other code" in outcome.err and not list(workspace.state.glob("experiments/*"))


def test_test_is_scored_whole_and_without_the_lines_that_were_trained_on(workspace, cli, launched, small):
    lines = [" ".join(sentence.words) for sentence in tiny.starter("segment", "train")[0].sentences]
    for split, part in {"train": lines[:200], "dev": lines[200:230], "test": lines[190:200] + lines[230:260]}.items():
        (workspace.root / split).write_text("\n".join(part))
    assert cli("data", "add", "own", "--task=segment", "--train=train", "--dev=dev", "--test=test").status == 0
    (file := workspace.root / "one.yaml").write_text("settings: {keep_overlap: true, mrt.keep: nll}")
    shown = table(cli("experiment", file, "--final", *small))
    model = judou.load(workspace.state / "cell-1/segment/export/bundle")
    (test,) = (text for text in find_corpora(workspace.data, "segment")[0].sets() if text.split == "test")
    for name, text in {"own/test": test, "own/test/unseen": test.with_sentences(test.sentences[10:])}.items():
        assert shown[name, "default"]["mean F1"] == f"{mean_f1(model, [text]):.2f}"
    assert not (workspace.state / "cell-1/fast").exists()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("grid: {mrt.lamda: [1]}", [], "Did you mean 'mrt.lambda'"),
        ("variants: {a: , b: {mrt.alpha: -1}}", [], "In the variant 'b': The setting mrt.alpha cannot be -1"),
        ("seed: 1", [], "Its keys are: "),
        ("settings: {seed: 1}", [], "seeds: [1, 2, 3]"),
        ("seeds: [1]", ["--set=seed=2"], "seeds: [1, 2, 3]"),
        ("seeds: [1, 1]", [], "twice with one seed"),
        ("grid: {mrt.alpha: [0.1, 1]}", ["--set=mrt.alpha=0.5"], "compares values of mrt.alpha"),
        ("variants: {a: , b: {mrt.alpha: 1}}", ["--set=mrt.alpha=0.5"], "compares values of mrt.alpha"),
        ("settings: {profile: cpu, segmenter.pretrained: false}", [], "would stay random"),
        ("seeds: [1]", ["--set=default_criterion=pku"], "teaches the criterion pku"),
        ("variants: {a: {mrt: {alpha: 1}}}\ngrid: {mrt.alpha: [0.5]}", [], "grid and the variant 'a' set mrt.alpha"),
        ("grid: {mrt.alpha: 1}", [], "grid.mrt.alpha: Input should be a valid list"),
        ("variants: {a: }\nbaseline: b", [], "no variant 'b'. It has: 'a'"),
        ("variants: {a: }\nfrozen: [b]", [], "no variant 'b'"),
        ("variants: {a: , b: }\nfrozen: [a]", ["--final", "--variant=b"], "only frozen variants"),
        ("corpora: {udc: all}", [], "judou data fetch udc"),
        ("corpora: {../punctuate/starter-prose: all}", [], "needs the corpus"),
        ("corpora: {starter-news: {raw: all}}", [], "no raw split"),
        ("corpora: {starter-news: {dev: all}}", [], "nothing to train on"),
        ("corpora: {starter-news: {train: all, cut: {dev: 1}}}", [], "either splits"),
        ("settings: {default_criterion: pku}", [], "teaches the criterion pku"),
        (f"grid: {{{', '.join(f'a{n}: [1, 2, 3]' for n in range(40))}}}", [], "over 2,000 cells"),
        ("format_version: 2", [], "Upgrade judou"),
        ("seeds: [1]", ["--csv=judou.yaml"], "not a comma-separated table"),
        ("seeds: [1]", ["--cluster"], "MLFLOW_TRACKING_URI"),
        ("seeds: [1]", ["--compile=a.yaml"], "cluster.image"),
    ],
)
def test_a_mistake_is_named_before_any_cell_runs(workspace, cli, launched, content, options, cause):
    (file := workspace.root / "mistake.yaml").write_text(content)
    outcome = cli("experiment", file, *options)
    assert (outcome.status, launched) == (1, []) and cause in outcome.err
