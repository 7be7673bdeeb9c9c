"""What `judou punctuate` refuses, and how it reads one line after another."""

import json
import subprocess
import sys
import time
from select import select

import pytest

from judou.cli import punctuate
from rigging import rigged_punctuator

CUE = "00:00:01,000 --> 00:00:03,500\nhôm nay trời đẹp\n"
SEGMENTS = {"text": "trời đẹp", "segments": [{"start": 0.0, "text": "trời đẹp"}]}
REFUSED = [
    (f"1\n{CUE}", "line 2 reads as subtitles"),
    (f"\n\n57\n{CUE}", "line 4 reads as subtitles"),
    (CUE, "line 1 reads as subtitles"),
    ("[00:01.000 --> 00:02.000] trời đẹp\n", "line 1 reads as subtitles"),
    ("[00:01.00]trời đẹp\n", "line 1 reads as subtitles"),
    ("0:00:01.000,0:00:02.000\ntrời đẹp\n", "line 1 reads as subtitles"),
    ("[Script Info]\nTitle: tin\n", "line 1 reads as subtitles"),
    ("WEBVTT - tin\n\nNOTE thử\n\n00:01.000 --> 00:03.500\ntrời đẹp\n", "line 1 reads as subtitles (WebVTT)"),
    *(
        (json.dumps(value, ensure_ascii=False, indent=indent) + "\n", "line 1 reads as JSON")
        for value in (SEGMENTS, [SEGMENTS], ["trời đẹp"], ["trời", "đẹp"], [["trời"]], [[0.5, "trời"]])
        for indent in (None, 2)
    ),
    ('{"text": "trời đẹp"}\n{"text": "đi dạo"}\n', "line 1 reads as JSON"),
]


@pytest.fixture
def run(cli, punctuator, monkeypatch, tmp_path):
    """Punctuates a text with a model that adds only the last mark."""
    monkeypatch.setattr(punctuate, "load_kind", lambda *_: rigged_punctuator(punctuator, "O"))

    def run(text, *options):
        (tmp_path / "in.txt").write_bytes(text.encode())
        return cli("punctuate", tmp_path / "in.txt", *options)

    return run


def started(bundles):
    """The command, once it has loaded its model."""
    script = (
        "import judou, judou.cli.streaming as s; from judou.cli.main import main\n"
        "s.load = lambda reference: (judou.load(reference), print(flush=True))[0]; main()"
    )
    command = [sys.executable, "-c", script, "punctuate", "--model", bundles["punctuate"]]
    process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, bufsize=0)
    process.stdout.readline()
    return process


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_subtitles_and_json_are_refused_before_any_output(run, text, cause):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        outcome = run(saved)
        assert (outcome.status, outcome.out) == (1, "")
        assert cause in outcome.err


@pytest.mark.parametrize(
    "line", ["1", "[Âm nhạc] xin chào", "[Âm nhạc]", "[1] xem thêm", '["ừ"] nó nói', "{cười} thôi", "8:00 --> 9:00 họp"]
)
def test_lines_that_only_resemble_them_are_text(run, line):
    outcome = run(f"{line}\nđi thôi\n")
    assert (outcome.status, [each[:-1] for each in outcome.out.splitlines()]) == (0, [line, "đi thôi"])


def test_a_number_is_answered_before_the_input_ends(bundles, punctuator):
    with started(bundles) as process:
        for line in ("1", "[Âm nhạc] chào bạn", "2"):
            process.stdin.write(f"{line}\n".encode())
            assert select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().decode() == punctuator.restore(line) + "\n"


def test_a_cue_number_that_comes_alone_through_a_pipe_gets_no_mark(bundles):
    with started(bundles) as process:
        process.stdin.write(b"1\n")
        time.sleep(0.05)
        out, err = process.communicate(CUE.encode())
    assert (process.returncode, out) == (1, b"")
    assert b"The input, line 2 reads as subtitles" in err


def test_unfinished_speech_goes_on_in_the_next_line(run):
    text = "hôm nay chúng tôi\nđi dạo quanh hồ.\n\nrồi mua cam v.v.\nở chợ\n"
    expected = "Hôm nay chúng tôi\nđi dạo quanh hồ.\n\nRồi mua cam v.v.\nở chợ\n"
    assert run(text, "--capitalize", "--no-final-mark").out == expected
    assert run("trời đẹp\nđi dạo\n", "--capitalize").out == "Trời đẹp.\nĐi dạo.\n"
