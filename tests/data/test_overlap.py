"""Held-out text is found however it is joined, wrapped or cut."""

import textwrap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.data.corpora import find_corpora
from judou.data.manifest import CorpusFile, Manifest
from judou.data.past_versions import trained_on
from judou.data.validation.overlap import MOST_HELD_OUT, SHORTEST_RUN, SHORTEST_SENTENCE, shared_text
from judou.data.validation.validator import InvalidData, validate
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence
from judou.workspace.setting_up import STARTER

LINES = (STARTER / "segment/starter-news/text.txt").read_text("utf-8").splitlines()
TRAIN, DEV = LINES[:100], LINES[300:340]


def runs_in(lines, length):
    """Each run of the lines joined, with its start and the line in which it starts."""
    text, owners = "".join(lines), [line for line in lines for _ in line]
    return [(text[start : start + length], start, owners[start]) for start in range(len(text) - length + 1)]


def shares_by_hand(trained, held_out):
    short = runs_in(held_out, SHORTEST_SENTENCE)
    in_phrases = {
        start + offset
        for run, start, _ in short
        if len({owner for other, _, owner in short if other == run}) > MOST_HELD_OUT
        for offset in range(SHORTEST_SENTENCE)
    }
    telling = [
        (run, start)
        for length in range(SHORTEST_SENTENCE, SHORTEST_RUN + 1)
        for run, start, _ in runs_in(held_out, length)
        if run in "".join(trained) and (length == SHORTEST_RUN or run in trained + held_out)
        if len({*range(start, start + length)} - in_phrases) >= SHORTEST_SENTENCE
    ]
    text = "".join(trained)
    in_trained = [(run, start) for run, _ in telling for start in range(len(text)) if text.startswith(run, start)]

    def shares(lines, others, found):
        marked, end = {start + offset for run, start in found for offset in range(len(run))}, 0
        for line in lines:
            places, end = {*range(end, end + len(line))}, end + len(line)
            yield 1 if line in others and len(line) >= SHORTEST_SENTENCE else len(marked & places) / max(len(line), 1)

    return [list(shares(trained, held_out, in_trained)), list(shares(held_out, trained, telling))]


GROUPS = st.lists(st.lists(st.sampled_from(["天天天", "天地", "天"]), max_size=8).map("".join), max_size=5)


@settings(max_examples=200)
@given(GROUPS, GROUPS)
def test_the_shares_are_those_of_a_plain_search(trained, held_out):
    groups = ([SegmentedSentence([line, "。"], [], "f", 1) for line in lines] for lines in (trained, held_out))
    assert [each.tolist() for each in shared_text(*groups)] == shares_by_hand(trained, held_out)


def shuffled(lines):
    return Random(0).sample(lines, len(lines))


DISGUISES = {
    "two to a line": lambda lines: [" ".join(pair) for pair in zip(lines[::2], lines[1::2], strict=True)],
    "shuffled into one line": lambda lines: [" ".join(shuffled(lines))],
    "wrapped": lambda lines: textwrap.wrap(" ".join(lines), 7),
    "cut in half and shuffled": lambda lines: shuffled([p for n in lines for p in textwrap.wrap(n, len(n) // 2 + 4)]),
    "inside other text": lambda lines: [f"他 说 ： {line} 好 吧" for line in lines],
}


def corpus_of(folder, **splits):
    (folder := folder / "segment/mine").mkdir(parents=True, exist_ok=True)
    for split, lines in splits.items():
        (folder / split).write_text("\n".join(lines), "utf-8")
    Manifest(files=[CorpusFile(name=split, split=split, format="words") for split in splits]).write(folder)
    return find_corpora(folder.parents[1], "segment")


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_dev_set_inside_the_training_text_is_an_error(tmp_path, disguise):
    with pytest.raises(InvalidData, match="also stands in training data"):
        validate(corpus_of(tmp_path, train=TRAIN + DISGUISES[disguise](DEV), dev=DEV), keep_overlap=False)


@pytest.mark.parametrize("split", ["train", "raw"])
@pytest.mark.parametrize("disguise", ["two to a line", "shuffled into one line", "inside other text"])
def test_the_lines_that_hold_dev_text_are_dropped_and_counted(tmp_path, disguise, split):
    leaked = DISGUISES[disguise](DEV[:10])
    splits = {"train": TRAIN, "raw": LINES[100:150], "dev": DEV}
    valid = validate(corpus_of(tmp_path, **splits | {split: splits[split] + leaked}), keep_overlap=False)
    assert [s.labelled() for text in valid.sets if text.split == split for s in text.sentences] == splits[split]
    assert f"mine/{split}: {len(leaked)} sentences also stand in a dev or test set" in valid.messages(False)[-1]


@pytest.mark.parametrize("disguise", DISGUISES)
def test_the_gate_finds_dev_text_in_a_models_own_data(tmp_path, disguise):
    (_, dev) = corpus_of(tmp_path / "now", train=TRAIN, dev=DEV)[0].sets()
    then = corpus_of(tmp_path / "then", train=TRAIN + DISGUISES[disguise](DEV[:10]), dev=LINES[400:440])
    assert trained_on(then, "runs", [dev]) == {"mine/dev": set(range(10))}


@pytest.mark.parametrize("in_dev", [1, 20])
@pytest.mark.parametrize(
    "template", ["{} 以上 内容 仅 供 参考 ， 不 构成 投资 建议 。", "您好 ， 我 想 请 您 帮 我 查 一下 ： {}"]
)
def test_a_set_phrase_costs_no_training_text_and_hides_no_leak(tmp_path, template, in_dev):
    train, dev = list(map(template.format, TRAIN)), [*map(template.format, DEV[:in_dev]), *DEV[in_dev:]]
    for leaked in ([], [f"{dev[0]} {dev[1]}"]):
        valid = validate(corpus_of(tmp_path, train=train + leaked, dev=dev), keep_overlap=False)
        assert valid.overlapping == {"mine/train": len(leaked)}


def test_a_model_that_dropped_only_whole_lines_has_learnt_the_joined_ones(tmp_path):
    corpora = corpus_of(tmp_path, train=[*TRAIN, DEV[0], f"{DEV[1]} {DEV[2]}"], dev=DEV)
    found = [
        trained_on(corpora, dropped, corpora[0].sets()[1:])["mine/dev"] for dropped in ("nothing", "lines", "runs")
    ]
    assert found == [{0, 1, 2}, {1, 2}, set()]


def test_a_short_vietnamese_sentence_is_found_among_other_neighbours():
    def sentences(*lines):
        return [PunctuatedSentence(line.split(), ["O"] * len(line.split()), "f", 1) for line in lines]

    train = sentences("trời mưa", "Mai em đi học ở Hoà Bình", "ừ được")
    assert shared_text(train, sentences("ừ được", "mai em đi học ở hòa bình"))[0].tolist() == [0, 1, 0]
