"""The real Great Expectations suites, over corpora on disk."""

import pytest

import tiny
from judou import JudouError
from judou.data.corpora import find_corpora
from judou.data.manifest import CorpusFile, Manifest
from judou.data.validation.validator import validate
from judou.workspace.setting_up import STARTER

CHINESE = [" ".join(sentence.words) for sentence in tiny.starter("segment", "train")[0].sentences[:40]]
VIETNAMESE = [
    "\n".join(map(" ".join, zip(sentence.words, sentence.labels, strict=True)))
    for sentence in tiny.starter("punctuate", "train")[0].sentences[:40]
]


@pytest.fixture
def check(tmp_path):
    def run(task, keep_overlap=False, **splits):
        folder = tmp_path / task / "mine"
        folder.mkdir(parents=True, exist_ok=True)
        splits.setdefault("dev", (CHINESE if task == "segment" else VIETNAMESE)[30:])
        for split, lines in splits.items():
            (folder / f"{split}.txt").write_text("\n".join(lines), "utf-8")
        file_format = "words" if task == "segment" else "columns"
        Manifest(files=[CorpusFile(name=f"{s}.txt", split=s, format=file_format) for s in splits]).write(folder)
        return validate(find_corpora(tmp_path, task), keep_overlap)

    return run


@pytest.mark.parametrize("task", ["segment", "punctuate"])
def test_the_starter_data_is_clean(task):
    assert validate(find_corpora(STARTER, task), keep_overlap=False).warnings == []


@pytest.mark.parametrize(
    ("task", "train", "message"),
    [
        ("punctuate", ["tôi O", "đi O", "học COMA", *VIETNAMESE[:20]], "line 3: the label is not one of"),
        ("punctuate", ["这是 O", "中文 PERIOD"], "line 1: the text is not Vietnamese"),
        ("punctuate", ["these O", "words O", "are O", "english PERIOD"], "line 1: the text is not Vietnamese"),
        ("segment", ["", "tôi đi học"], "line 2: the text is not Chinese"),
        ("segment", [line.replace(" ", "") for line in CHINESE[:20]], "line 1: the words are not separated"),
        ("segment", [f"s{n} {line}" for n, line in enumerate(CHINESE)], "line 1: each line opens with an id"),
        ("segment", [" ".join(line.replace(" ", "")) for line in CHINESE], "line 1: there is a space after every"),
        ("segment", ["我/r 来/v 了/u"], "line 1: the words carry tags"),
        ("segment", ["我们/ 明天/ 去", "我们 / 明天"], "line 1: the words carry tags or separators.*2 of 2"),
        ("segment", ["['我们', '明天']", "我們(Nh) 去(V)"], "line 1: the words carry tags or separators.*2 of 2"),
        ("segment", ["我们\tr", "我\tB\tn", "很 好\t1"], "line 1: each line ends with a label"),
        ("segment", ["B\t我", "E\t们"], "line 1: each line opens with an id or a label"),
        ("segment", ["我们明天去图书馆", "今天天气很好"], "line 1: the words are not separated"),
        ("punctuate", ["trời/N O", "đẹp/A O", "CH PERIOD"], "line 1: the words carry tags or numbers"),
        ("punctuate", ["s1 O", "trời O", "đẹp O", "quá PERIOD"], "line 1: each line opens with an id"),
        ("segment", ["\u200b", "\u200b", "好"], "line 1: the sentence has no visible text"),
        ("segment", ["", " "], "holds no sentence"),
    ],
)
def test_an_error_names_the_file_and_the_line(check, task, train, message):
    with pytest.raises(JudouError, match=rf"data/{task}/mine/train\.txt,? {message}"):
        check(task, train=train)


def test_a_sentence_may_open_with_a_number_or_have_only_short_words(check):
    assert check("segment", train=[*CHINESE[:20], "2008 年 他 毕业 了", "我 不 去 了"]).warnings == []


def test_a_few_faults_are_warnings(check):
    result = check("segment", train=[*CHINESE[:20], CHINESE[3], "很 " * 1001, "\u200b", "hello world", "」", "」"])
    places = {warning.check: warning.message.split(":")[0].split(", ")[1] for warning in result.warnings}
    assert places == {"duplicate": "line 21", "overlong": "line 22", "empty": "line 23", "language": "line 24"}


@pytest.mark.parametrize(("task", "lines"), [("segment", CHINESE), ("punctuate", VIETNAMESE)])
@pytest.mark.parametrize("keep_overlap", [False, True])
def test_held_out_text_leaves_training_unless_it_is_kept(check, task, lines, keep_overlap):
    shared = max(lines[30:], key=len)
    result = check(task, keep_overlap, train=[*lines[:20], shared])
    sizes = {text.split: len(text.sentences) for text in result.sets}
    assert sizes == {"train": 21 if keep_overlap else 20, "dev": 10}
    assert result.overlapping == {"mine/train": 1}
    assert {warning.check for warning in result.warnings} - {"rare_mark"} == {"overlap"}


def test_overlap_is_seen_through_other_spacing_and_short_lines_do_not_count(check):
    result = check(
        "segment", train=[*CHINESE[:20], " ".join(CHINESE[30].replace(" ", "")), "」"], dev=[*CHINESE[30:], "」"]
    )
    assert result.overlapping == {"mine/train": 1}


def test_a_set_that_is_half_training_text_is_an_error(check):
    with pytest.raises(JudouError, match=r"dev\.txt, line 1: the text also stands in training data.*5 of 10"):
        check("segment", train=CHINESE[:35])


def warnings_of(result, name):
    return [warning.message for warning in result.warnings if warning.check == name]


def test_two_segmentations_of_one_sentence_are_a_warning_with_both_places(check):
    [warning] = warnings_of(check("segment", train=["他 在 火车站", *CHINESE[:20], "他 在 火车 站"]), "conflict")
    assert "train.txt, line 22: " in warning and "train.txt, line 1 " in warning


def test_a_mark_that_is_wanted_but_rare_is_a_warning(check):
    train = ["tôi O\nđi PERIOD"] * 20 + ["ừ SEMICOLON\nđi PERIOD"] * 19
    found = warnings_of(check("punctuate", train=train, dev=["ừ EXCLAM"]), "rare_mark")
    assert [warning.split()[2] for warning in found] == ["SEMICOLON", "EXCLAM"] and "has 19," in found[0]


@pytest.mark.parametrize(
    ("test", "name", "message"),
    [
        ("這個 問題 還 沒有 發現 ， 請 說 為 什麼", "script", "traditional against simplified"),
        ("号码 是 ０１２３４５６７８９", "digit width", "full-width against ASCII"),
    ],
)
def test_a_test_set_written_otherwise_than_train_is_a_warning(check, test, name, message):
    result = check("segment", train=[*CHINESE[:20], "电话 是 9876543210"], test=[test])
    assert [(warning.check, warning.message) for warning in result.warnings] == [
        (name, f"mine/test and mine/train differ in {name}: {message}.")
    ]
