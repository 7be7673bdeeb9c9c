"""How `judou punctuate` finds the format, what it refuses, and how it reads one line after another."""

import json
import subprocess
import sys
import time
from select import select

import pytest

from judou.cli import punctuate, streaming
from rigging import rigged_punctuator

CUE = "00:00:01,000 --> 00:00:03,500\nhôm nay trời đẹp\n"
SEGMENTS = {"text": "trời đẹp", "segments": [{"start": 0.0, "text": "trời đẹp"}]}
REFUSED = [
    (f"bản tin\n\n57\n{CUE}", "line 4 reads as subtitles"),
    ("[00:01.000 --> 00:02.000] trời đẹp\n", "line 1 reads as subtitles"),
    ("[00:01.00]trời đẹp\n", "line 1 reads as subtitles"),
    ("0:00:01.000,0:00:02.000\ntrời đẹp\n", "line 1 reads as subtitles"),
    ("[Script Info]\nTitle: tin\n", "line 1 reads as subtitles"),
    *(
        (json.dumps(value, ensure_ascii=False, indent=indent) + "\n", "line 1 reads as JSON")
        for value in ([SEGMENTS], ["trời đẹp"], ["trời", "đẹp"], [["trời"]], [[0.5, "trời"]])
        for indent in (None, 2)
    ),
    ('{"text": "trời đẹp"}\n{"text": "đi dạo"}\n', "line 2: expected one whole JSON value"),
]
CAPTIONS = [
    ("srt", f"\n\n57\n{CUE}"),
    ("srt", CUE),
    ("vtt", "WEBVTT - tin\n\nNOTE thử\n\n00:01.000 --> 00:03.500\ntrời đẹp"),
    ("whisper", json.dumps(SEGMENTS, ensure_ascii=False, indent=2)),
]


@pytest.fixture
def run(cli, punctuator, monkeypatch, tmp_path):
    """Punctuates a text with a model that adds only the last mark."""
    monkeypatch.setattr(punctuate, "load_kind", lambda *_: rigged_punctuator(punctuator, "O"))

    def run(text, *options, file="in.txt"):
        (tmp_path / file).write_bytes(text.encode(errors="surrogateescape"))
        return cli("punctuate", tmp_path / file, *options)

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


@pytest.mark.parametrize(("file_format", "text"), CAPTIONS)
def test_captions_are_known_by_their_content_and_keep_their_line_ends(run, file_format, text):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        for outcome in (run(saved), run(saved, file="in.vtt"), run(saved, "--format", file_format)):
            assert (outcome.status, outcome.out) == (0, saved.replace("đẹp", "đẹp."))


def test_the_extension_names_the_format_unless_the_option_does(run):
    assert "in.SRT, line 1: expected times" in run("trời đẹp\n", file="in.SRT").err
    assert run("trời đẹp\n", "--format", "text", file="in.srt").out == "trời đẹp.\n"
    assert run("[00:01.00]trời đẹp\n", "--format", "text").out == "[00:01.00]trời đẹp.\n"


def test_the_options_work_on_captions(run):
    answer = json.loads(run(CUE, "--capitalize", "--no-final-mark", "--json").out)
    assert answer["text"] == CUE.replace("hôm", "Hôm")
    assert [(mark["word"], mark["label"]) for mark in answer["marks"]] == [(word, "O") for word in CUE.split()[3:]]


def test_captions_that_are_not_utf_8_or_too_large_are_refused(run, monkeypatch):
    assert "line 3 is not valid utf-8" in run(f"{CUE}\udce0\n").err
    monkeypatch.setattr(streaming, "_LARGEST_WHOLE", len(CUE))
    assert "too much for captions" in run(CUE * 2).err


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_other_timed_text_and_json_are_refused_before_any_output(run, text, cause):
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


def test_a_cue_number_that_comes_alone_through_a_pipe_gets_no_mark(bundles, punctuator):
    with started(bundles) as process:
        process.stdin.write(b"1\n")
        time.sleep(0.05)
        out, _ = process.communicate(CUE.encode())
    assert out.decode() == "1\n" + CUE.replace("hôm nay trời đẹp", punctuator.restore("hôm nay trời đẹp"))


def test_unfinished_speech_goes_on_in_the_next_line(run):
    text = "hôm nay chúng tôi\nđi dạo quanh hồ.\n\nrồi mua cam v.v.\nở chợ\n"
    expected = "Hôm nay chúng tôi\nđi dạo quanh hồ.\n\nRồi mua cam v.v.\nở chợ\n"
    assert run(text, "--capitalize", "--no-final-mark").out == expected
    assert run("trời đẹp\nđi dạo\n", "--capitalize").out == "Trời đẹp.\nĐi dạo.\n"
