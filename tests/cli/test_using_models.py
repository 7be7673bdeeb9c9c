import json
import shutil
import subprocess
import sys
from pathlib import Path
from select import select

import pytest

from judou import JudouError, load
from judou.cli import streaming


def test_segment_writes_one_line_for_each_line_of_stdin(bundles, segmenter):
    lines = ["我们明天见。", "", "  他有3.5元\u2028了"]
    command = [sys.executable, "-m", "judou", "segment", "--model", bundles["segment"]]
    output = subprocess.check_output(command, input=("\ufeff" + "\r\n".join(lines)).encode())
    assert output.decode().split("\n") == [*(" ".join(segmenter.cut(line)) for line in lines), ""]


def test_a_line_is_answered_before_the_input_ends(bundles, fast):
    command = [sys.executable, "-m", "judou", "segment", "--model", bundles["fast"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line in ("一共卖了23,650台", "我们明天见"):
            process.stdin.write(f"{line}\n".encode())
            assert select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().decode().split() == fast.cut(line)


@pytest.mark.parametrize("block", [1, 2, 5, 1000])
def test_lines_do_not_depend_on_how_the_bytes_arrive(tmp_path, monkeypatch, block):
    monkeypatch.setattr(streaming, "_BLOCK", block)
    (tmp_path / "in.txt").write_bytes("\ufeff今天\r\n\r\n很冷\r好\n完".encode())
    assert [line for lines in streaming.input_blocks(str(tmp_path / "in.txt")) for line in lines] == [
        "今天",
        "",
        "很冷",
        "好",
        "完",
    ]
    monkeypatch.setattr(streaming, "LONGEST_LINE", 1)
    with pytest.raises(JudouError, match="line 1 has over 1 characters"):
        list(streaming.input_blocks(str(tmp_path / "in.txt")))


def test_an_exported_bundle_works_with_no_registry_and_takes_a_dictionary(trained_copy, cli, tmp_path, monkeypatch):
    assert cli("models", "export", "models:/segmenter-fast@champion", tmp_path / "out/fast").status == 0
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(trained_copy.root)
    (tmp_path / "in.txt").write_text("我们明天见\n", "utf-8")
    (tmp_path / "words.txt").write_text("们明天 3 n\n", "utf-8")
    (tmp_path / "more.txt").write_text("天见\n", "utf-8")
    outcome = cli(
        "segment", "in.txt", "--model", "out/fast", "--dict", "words.txt", "--dict", "more.txt", "--force-dict"
    )
    assert outcome.out == "我 们明天 见\n"


def test_a_bundle_may_be_exported_into_the_working_directory(bundles, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("models", "export", bundles["fast"], ".").status == 0
    assert {"bundle.json", "model.onnx", "ngrams.npz", "README.md"} <= {path.name for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("branch", "verb"), [("segment", ["segment"]), ("fast", ["segment", "--json"]), ("punctuate", ["punctuate"])]
)
def test_a_closed_pipe_ends_the_command_quietly(bundles, tmp_path, branch, verb):
    (tmp_path / "long.txt").write_text("我们明天见。\n" * 100_000, "utf-8")
    command = [sys.executable, "-m", "judou", *verb, tmp_path / "long.txt", "--model", bundles[branch]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_champions_of_the_nearest_workspace_are_the_default(trained_copy, cli, monkeypatch, trained_bundles):
    segmenter, punctuator = load(trained_bundles["segment"]), load(trained_bundles["punctuate"])
    monkeypatch.chdir(trained_copy.data)
    (trained_copy.data / "in.txt").write_text("mai em đi học không\n", "utf-8")
    expected = punctuator.restore("mai em đi học không", capitalize=True, final_mark=False)
    assert cli("punctuate", "in.txt", "--capitalize", "--no-final-mark").out == expected + "\n"
    answer = json.loads(cli("punctuate", "in.txt", "--json").out)
    assert answer["text"] == " ".join(mark["word"] + mark["text"] for mark in answer["marks"])
    (trained_copy.data / "in.txt").write_text(" 今天很冷\n", "utf-8")
    tokens = json.loads(cli("segment", "in.txt", "--json").out)
    assert [token["text"] for token in tokens] == segmenter.cut("今天很冷")
    assert tokens[0]["start"] == 1


def test_evaluate_gives_the_pipelines_score(trained_copy, cli):
    scores = json.loads(
        cli("evaluate", "data/segment/starter-science/text.txt", "--model", "models:/segmenter/1", "--json").out
    )
    version = json.loads(cli("models", "list", "--json").out)[0]
    assert 0 < scores.pop("calibration_error") < 100  # the pipeline measures it on dev alone
    assert scores == {name: pytest.approx(version["metrics"][f"starter-science/test/{name}"]) for name in scores}
    assert 50 < scores["f1"] < 100 and scores["recall_oov"] < scores["recall_iv"]


def test_models_list_marks_scores_on_starter_data(trained_copy, cli):
    table = cli("models", "list").out
    assert table.count("champion") == 4 and "model-labelled" in table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segment", "nowhere.txt"], "nowhere.txt"),
        (["segment", "latin1.txt"], "latin1.txt, line 2 is not valid utf-8"),
        (["segment", "--model", "models:/punctuator@champion"], "needs a Segmenter"),
        (["segment", "--model", "models:/segmenter@best"], "The registry has no models:/segmenter@best"),
        (["segment", "--model", "models:/segmenter"], "is not a registry URI"),
        (["segment", "--model", "data"], "is not a bundle"),
        (["segment", "--criterion", "pku"], "It knows: starter"),
        (["evaluate", "data/punctuate/starter-prose/talk.txt", "--model", "models:/segmenter/1"], "is not Chinese"),
        (["segment", "--dict", "latin1.txt"], "latin1.txt, line 2 is not valid utf-8"),
        (["models", "export", "models:/segmenter/1", "data"], "is not an empty folder"),
        (["run", "--set", "default_criterion=pku"], "set it to one of: starter"),
        (["run", "--set", "noise.rat=1"], "Did you mean 'noise.rate'"),
    ],
)
def test_a_mistake_gets_one_message(trained_copy, cli, arguments, message):
    (trained_copy.root / "latin1.txt").write_bytes(b"\nd\xe9j\xe0\n")
    outcome = cli(*arguments)
    assert outcome.status == 1
    assert outcome.err.startswith("Error: ") and message in outcome.err


def test_outside_a_workspace_the_way_out_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "judou init" in cli("run").err


def test_a_second_run_at_once_is_refused(workspace, cli):
    with workspace.locked("run"):
        assert "Another `judou run`" in cli("run").err
