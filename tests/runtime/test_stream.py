"""However words arrive, a stream writes what `restore` does."""

import subprocess
import sys
from copy import copy
from itertools import pairwise
from select import select

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou import JudouError
from judou.runtime.ngram_scores import CorrectedNetwork, NgramScores, run_keys
from rigging import with_spec

SPEECH = [
    "hôm",
    "nay",
    "ông",
    "nguyễn",
    "văn",
    "an",
    "đi",
    "từ",
    "hà",
    "nội",
    "vào",
    "tp",
    "hcm",
    "nhưng",
    "trời",
    "mưa",
    "to",
    "quá",
    "bạn",
    "có",
    "muốn",
    "đi",
    "cùng",
    "không",
]
AWKWARD = [
    *[
        "1.",
        "2.",
        "5",
        "%",
        "(",
        ")",
        "(?)",
        "?",
        ".",
        "-",
        "😀",
        "TP.",
        "Huế",
        "v.v.",
        "học_sinh",
        "chào,bạn",
        ",ta",
        ".NET",
        "“ơi!”",
        "[1]",
        "[cần",
        "dẫn",
        "nguồn]",
        "[",
        "]",
        "xe.[a",
        "b]c",
    ],
    *("&quot;ừ&quot;", "", " ", "\n", "UBND", "XIN CHÀO CÁC BẠN " * 7, "a@b.vn"),
]
TOKENS = st.lists(st.sampled_from(SPEECH) | st.sampled_from(AWKWARD), max_size=70)


@pytest.fixture(scope="module")
def models(punctuator, builtin_punctuator):
    random, corrected = np.random.default_rng(0), copy(builtin_punctuator)
    keys = np.unique(run_keys(*corrected._spec.frame(list(map(corrected._unit, SPEECH)))))
    table = NgramScores(keys, random.normal(0, 3, (len(keys), 7)).astype(np.float32))
    corrected._network = CorrectedNetwork(corrected._network, table)
    crf = with_spec(punctuator, window=16, transitions=random.normal(0, 4, (7, 7)).tolist(), end=[1.0] * 7)
    return {"fast": builtin_punctuator, "corrected": corrected, "large": with_spec(punctuator, window=16), "crf": crf}


@pytest.mark.parametrize("name", ["fast", "corrected", "large", "crf"])
@given(tokens=TOKENS, cuts=st.sets(st.integers(1, 70)) | st.just(range(70)), final_mark=st.booleans())
def test_the_pieces_are_the_whole_and_the_pending_text_completes_them(models, name, tokens, cuts, final_mark):
    model, edges = models[name], sorted({0, len(tokens), *(cut for cut in cuts if cut < len(tokens))})
    chunks = [" ".join(tokens[start:stop]) for start, stop in pairwise(edges)]
    stream, written = model.stream(capitalize=True, final_mark=final_mark), ""
    for count, chunk in enumerate(chunks, 1):
        written += stream.feed(chunk)
        if count == len(chunks) // 2:
            assert written + stream.pending == model.restore(" ".join(chunks[:count]), True, final_mark)
    assert written + stream.close() == model.restore(" ".join(chunks), True, final_mark)


def test_the_fast_scores_do_not_depend_on_how_many_words_are_read_at_once(builtin_punctuator):
    network, spec = builtin_punctuator._network, builtin_punctuator._spec
    ids, state, rows = spec.frame(list(map(builtin_punctuator._unit, SPEECH * 50)))[0], None, []
    for start in range(len(ids) - 1):
        row, state = network.advance(ids[start : start + 2], state)
        rows.append(row)
    assert np.array_equal(np.concatenate(rows), network.advance(ids, None)[0])


def test_at_most_seven_words_wait_and_nothing_piles_up(builtin_punctuator, punctuator):
    for model, most in ((builtin_punctuator, 7), (punctuator, punctuator._spec.window + 7)):
        stream, written = model.stream(), 0
        for count, word in enumerate(SPEECH * 20, 1):
            written += len(stream.feed(word).split())
            assert count - written == len(stream._tokens) <= most
    assert len(stream._scorer._units) <= 2 * most


def test_a_closed_stream_takes_no_more(builtin_punctuator):
    stream = builtin_punctuator.stream()
    assert (stream.feed("dạ"), stream.close()[:-1], stream.close(), stream.pending) == ("", "dạ", "", "")
    with pytest.raises(JudouError, match="closed"):
        stream.feed("vâng")


def test_the_command_writes_before_the_input_ends_and_waits_for_half_a_word(builtin_punctuator, tmp_path):
    text = f"{' '.join(SPEECH)}\r\nvâng ạ\n"
    content, command = text.encode(), [sys.executable, "-m", "judou", "punctuate", "--stream", "--capitalize"]
    cut = content.index("mưa".encode()) + 2
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, cwd=tmp_path) as process:
        process.stdin.write(content[:cut])
        assert select([process.stdout], [], [], 60)[0]
        assert process.communicate(content[cut:])[0].decode() == builtin_punctuator.restore(text, capitalize=True)


@pytest.mark.parametrize("text", ["[00:00.000 --> 00:02.000] mai em đi", '[{"text": "mai em"}]', "WEBVTT\n"])
def test_the_command_streams_no_format_that_marks_would_corrupt(cli, tmp_path, text):
    (tmp_path / "in").write_text(text)
    outcome = cli("punctuate", tmp_path / "in", "--stream", "--model=builtin:punctuator")
    assert (outcome.status, outcome.out) == (1, "")
