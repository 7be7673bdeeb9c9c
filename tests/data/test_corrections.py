"""Files of corrections, and what validation makes of them."""

import json
from pathlib import Path

import pytest

from judou import JudouError
from judou.data.corrections import load_terms, save_corrections, save_terms
from judou.data.formats.corrections import read_corrections
from judou.data.validation.corrections import against_the_rules, settled, uncovered
from judou.tasks.segment.sentence import SegmentedSentence

TEXT = "这批云杉木地板到货了"
MARKED = "这批{云杉木}{地板}到货了"


@pytest.fixture
def read(tmp_path):
    def read(content, task="segment", name="fixes.txt"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), newline="")
        return read_corrections(tmp_path / name, task, name=name).corrections

    return read


def shown(corrections):
    return [each.sentence.marked(each.known) for each in corrections]


def studio(text, *spans, **annotation):
    result = [
        {"type": "labels", "value": {"start": a, "end": b, "text": text[a:b], "labels": [tag]}} for a, b, tag in spans
    ]
    return {"id": 1, "data": {"text": text}, "annotations": [{"result": result, **annotation}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", MARKED),
        ("a.txt", f"\ufeff\r\n{MARKED}\r\n\r\n"),
        ("a.txt", "这批｛云杉木｝｛地板｝到货了"),
        ("a.txt", "这批{云杉木 地板}到货了"),
        ("a.txt", f"{MARKED}\n今天没有什么要改的"),
        ("a.txt", f"{MARKED}\n宝贝收到了 质量很好 物流也快"),
        ("a.jsonl", f'{{"text": "{MARKED}"}}\n{{"text": "今天没有什么要改的"}}'),
        ("a.jsonl", f'{{"text": "{TEXT}", "label": [[2, 5, "a"], [5, 7, "a"]]}}\n{{"text": "好", "label": null}}'),
        ("a.csv", f"id,text\n1,{MARKED}\n2,今天没有什么要改的\n"),
        ("a.jsonl", {"text": TEXT, "label": [[5, 7, "word"], [2, 5, "word"]]}),
        (
            "a.jsonl",
            {
                "text": TEXT,
                "entities": [
                    {"start_offset": 2, "end_offset": 5, "label": "a"},
                    {"start_offset": 5, "end_offset": 7, "label": "b"},
                ],
            },
        ),
        ("a.json", [studio(TEXT, (2, 5, "word"), (5, 7, "word")), studio(TEXT, (0, 3, "word"), was_cancelled=True)]),
    ],
)
def test_each_form_marks_the_same_two_words_and_leaves_the_rest_unknown(read, name, content):
    [correction] = read(content, name=name)
    assert correction.wanted() == [None, 1, 0, 0, 1, 0, 1, None, None, None]
    assert shown([correction]) == [MARKED]


@pytest.mark.parametrize("form", ["", "-min"])
def test_what_label_studio_exported(form):
    """Version 1.23, from the tasks of `judou review`. A word was joined, a comma added, and a task left undone."""
    folder = Path(__file__).with_name("label_studio")
    words, unmarked = read_corrections(folder / f"segment{form}.json", "segment")
    assert (shown(words), len(unmarked)) == (
        ["😀 洞洞板 装 在 玄关 ， 很 好用 。", "岩板 餐桌 很 重 ， 两 个 人才 抬 得 动 。"],
        1,
    )
    marks, _ = read_corrections(folder / f"punctuate{form}.json", "punctuate")
    assert shown(marks) == ["hôm nay trời mưa to, nên chúng tôi ở nhà, bạn có muốn đến chơi không?"]


def test_a_segmented_line_is_known_throughout_also_beside_partial_ones(read):
    whole, partial = read(f"他 用 了 卡泊三醇 。\n{MARKED}")
    assert whole.wanted() == [1, 1, 1, 0, 0, 0, 1, 1] and not all(partial.known)


@pytest.mark.parametrize("beside", ["", f"\n{MARKED}"])
def test_a_mark_that_is_typed_against_a_word_is_no_part_of_it(read, beside):
    whole, *_ = read(f"他 说：“1,000 元 买 了 懒人沙发”，很 喜欢 卡泊三醇。{beside}")
    assert shown([whole]) == ["他 说 ： “ 1,000 元 买 了 懒人沙发 ” ， 很 喜欢 卡泊三醇 。"]
    assert shown(read("我在看{《三体》}。")) == ["我在看{《三体》}。"]


def test_the_user_is_told_what_will_not_be_learnt(workspace, cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"{MARKED}\n\n今天没有什么要改的")
    (tmp_path / "terms.txt").write_text("云杉木地板\n懒人沙发\nApple Watch")
    added = cli(
        "data", "add", "a", "--task=segment", f"--corrections={tmp_path}/a.txt", f"--terms={tmp_path}/terms.txt"
    )
    assert f"Skipped 1 text with nothing marked: {tmp_path}/a.txt, line 3." in added.err
    assert "Skipped 1 term with a space" in added.err and "1 correction, 2 terms" in added.out
    assert "line 1: this correction splits the term '云杉木地板'" in cli("data", "validate", "--task=segment").out


def test_a_term_gives_way_only_if_the_corrections_mostly_split_it(read, tmp_path):
    save_corrections(read("两个{人}{才}抬得动\n他是{人才}\n买了{空气}{炸锅}\n{这个}{人}很好"), tmp_path)
    (tmp_path / "terms.txt").write_text("人才\n空气炸锅\n个人")
    save_terms([tmp_path / "terms.txt"], tmp_path)
    assert shown(load_terms(tmp_path)) == ["人才", "个人"]


def test_marks_are_known_in_braces_or_throughout_a_punctuated_line(read):
    partial, whole = read("hôm nay {trời mưa, tôi} ở nhà\nMai em đi học không?", "punctuate")
    assert partial.wanted() == [None, None, 0, 1, 0, None, None]
    assert whole.sentence.labels == ["O", "O", "O", "O", "QMARK"] and all(whole.known)
    [tagged] = read({"text": "mai em đi không", "label": [[4, 6, "COMMA"]]}, "punctuate", "a.jsonl")
    assert tagged.wanted() == [None, 1, None, None]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", f"{MARKED}\n这批{{云杉木地板", "line 2: a brace .* has no partner"),
        ("a.txt", "这批云杉木地板到货了，很好。", "line 1: .* is no correction"),
        ("a.txt", "我今天买了云杉木", "is no correction"),
        ("a.txt", "今天 买了云杉木地板很好用", "is no correction"),
        ("a.txt", "洞洞 板 → 洞洞板", "has the text twice"),
        ("a.jsonl", {"text": TEXT, "label": [["2", "5", "word"]]}, "must be whole numbers"),
        ("a.txt", "{云杉}" + "木" * 1000, "at most 1,000"),
        ("a.jsonl", {"text": TEXT, "label": [[2, 50, "word"]]}, "not within the text"),
        ("a.jsonl", {"text": TEXT, "label": [[2, 5, "word"], [4, 7, "word"]]}, "overlap"),
        ("a.jsonl", {"text": TEXT, "label": []}, "nothing in it is marked"),
        (
            "a.json",
            [{"data": {"text": TEXT}, "predictions": studio(TEXT, (2, 5, "word"))["annotations"]}],
            "nothing in it",
        ),
        ("a.json", '[{"data": ', "the JSON is damaged"),
    ],
)
def test_a_file_that_cannot_be_meant_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(JudouError, match=cause):
        read(content, name=name)


def test_the_later_of_two_that_disagree_wins_only_there(read):
    corrections, [warning] = settled([*read(MARKED, name="old.txt"), *read("这批{云杉}{木}地板", name="new.txt")])
    assert "old.txt, line 1" in warning.message and "new.txt, line 1, which wins" in warning.message
    assert corrections[0].wanted()[1:7] == [1, 0, None, 1, 0, 1] and corrections[1].wanted()[3] == 1


def test_one_that_is_given_twice_counts_once(read):
    corrections, warnings = settled(read(f"{MARKED}\n{MARKED}"))
    assert shown(corrections) == [MARKED] and not warnings


def test_one_that_the_text_contract_forbids_gets_a_warning(read):
    [warning] = against_the_rules(read(f"{MARKED}\n卖了{{20}}{{31}}台"))
    assert "line 2: no model can learn" in warning.message


def test_held_out_text_that_a_correction_covers_is_left_out(read):
    held_out = [SegmentedSentence(text.split(), [], "", 0) for text in ("这批 云杉 木 地板 到货 了 。", "地板 到 了")]
    assert uncovered(held_out, read(MARKED)) == held_out[1:]
