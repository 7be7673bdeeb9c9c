import gzip
import io
import json
import lzma
import os
import tarfile
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from judou import JudouError
from judou.data import documents
from judou.data.formats.reading import FORMATS, read_file
from judou.text.bmes import TAGS, tags_of_words
from judou.text.marks import LABELS, MARKS


def conllu(*sentences):
    rows = [[f"{i}\t{form}" + "\t_" * 8 for i, form in enumerate(forms, 1)] for forms in sentences]
    return "".join("# text = x\n" + "\n".join(sentence) + "\n\n" for sentence in rows)


CHINESE = [(["他", "喜欢", "游泳", "。"], []), (["#", "好"], [])]
VIETNAMESE = [(["ừ", "học", "sinh", "đâu"], ["COMMA", "O", "O", "QMARK"]), (["ở", "lớp"], ["O", "PERIOD"])]
FILES = [
    ("segment", "words", "他 喜欢 游泳 。\n# 好\n", CHINESE),
    ("segment", "conllu", conllu(*(words for words, _ in CHINESE)), CHINESE),
    ("segment", "tagged", "他/r 喜欢/v 游泳/vn 。/w\n#/w 好/a\n", CHINESE),
    ("segment", "tagged", "他_PN 喜欢_VV 游泳_NN 。_PU\n#_PU 好_VA\n", CHINESE),
    ("segment", "columns", "他 S\n喜 B\n欢 E\n游 B\n泳 E\n。 S\n\n# S\n好 S\n", CHINESE),
    ("segment", "columns", "他 B\n喜 B\n欢 I\n游 B\n泳 I\n。 B\n# B\n好 B\n", CHINESE),
    ("segment", "jsonl", '["他","喜欢","游泳","。"]\n{"id":2,"text":"#好","words":["#","好"]}\n', CHINESE),
    ("punctuate", "jsonl", '{"text":"ừ, học sinh đâu?"}\n["ở","lớp","."]\n', VIETNAMESE),
    (
        "punctuate",
        "jsonl",
        '{"words":["ừ","học_sinh","đâu","ở","lớp"],"labels":["COMMA","O","QMARK","O","PERIOD"]}\n',
        VIETNAMESE,
    ),
    ("punctuate", "columns", "ừ COMMA\nhọc O\nsinh O\nđâu QMARK\nở O\nlớp PERIOD\n", VIETNAMESE),
    ("punctuate", "conllu", conllu(["ừ", ",", "học sinh", "đâu", "?"], ["ở", "lớp", "."]), VIETNAMESE),
    ("punctuate", "text", 'ừ, học sinh đâu? - "ở lớp."\n', VIETNAMESE),
]
WAYS_TO_SAVE = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bare cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing blanks": lambda text: text.replace("\n", " \n"),
    "no last newline": str.rstrip,
    "two spaces": lambda text: text.replace(" ", "  "),
    "tabs": lambda text: text if "{" in text or "\t" in text else text.replace(" ", "\t"),
    "ideographic spaces": lambda text: text.replace(" ", "\u3000"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("read")

    def run(content, task, file="a.txt", **options):
        (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        found, sentences = read_file(folder / file, task, **options)
        return found, [(sentence.words, sentence.labels) for sentence in sentences]

    return run


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize(("task", "file_format", "text", "expected"), FILES, ids=[f"{f[0]} {f[1]}" for f in FILES])
def test_a_file_reads_alike_however_it_was_saved(read, task, file_format, text, expected, way):
    assert read(WAYS_TO_SAVE[way](text), task) == (file_format, expected)


@pytest.mark.parametrize("separator", ["\t", ",", ";", " | "])
@pytest.mark.parametrize(("task", "file_format", "text", "expected"), [f for f in FILES if f[1] == "columns"])
def test_columns_take_other_separators(read, task, file_format, text, expected, separator):
    assert read(text.replace(" ", separator), task) == (file_format, expected)


def test_a_spreadsheets_quoted_characters_are_read(read):
    assert read('"好","S"\n",",S\n"""",S\n', "segment")[1] == [(["好", ",", '"'], [])]


def test_rare_blank_lines_part_documents_and_full_stops_their_sentences(read):
    document = "好 S\n。 S\n” S\n" * 15
    assert read(f"{document}\n{document}", "segment")[1] == [(["好", "。", "”"], [])] * 30


def test_lines_that_open_with_a_hash_are_text(read):
    assert read("#/w 话题#NN\n", "segment") == ("tagged", [(["#", "话题"], [])])


def test_peoples_daily_loses_its_ids_brackets_and_pinyin(read):
    line = "20010203-04-005-006/m  [东城/ns  [水/n  务/Ng]/nz  局/n]nt  慢慢/d  地{de5}/u  [/w  1/2/m  km/h/q  ]/w\n"
    words = ["东城", "水", "务", "局", "慢慢", "地", "[", "1/2", "km/h", "]"]
    assert read(line + "20010203-04-005-007/m\n", "segment") == ("tagged", [(words, [])])


def test_fractions_and_units_are_not_tags(read):
    words = ["车速", "是", "60", "km/h", "，", "油价", "约", "1/2", "元/L", "my_id"]
    assert read(" ".join(words), "segment") == ("words", [(words, [])])


def test_a_file_that_reads_in_two_ways_asks_for_its_format(read):
    prices = "白菜 3 元/kg\n大米 5 元/kg\n"
    with pytest.raises(JudouError, match=r"line 1: '元/kg' may be a word with its tag.*--format"):
        read(prices, "segment")
    assert read(prices, "segment", raw=True)[0] == "text"
    assert read(prices, "segment", file_format="words")[1][0] == (["白菜", "3", "元/kg"], [])


def archive(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:xz") as tar:
        for name, content in members.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


PARTS = {"b/2.txt.gz": gzip.compress("# 好".encode()), "a.txt": "他 喜欢 游泳 。".encode(), "empty.txt": b""}
PARTS |= {".DS_Store": b"\xff", "__MACOSX/a.txt": b"\xff"}


@pytest.mark.parametrize(
    ("file", "pack"), [("a.gz", gzip.compress), ("a.XZ", lzma.compress), ("a.tar.xz", lambda _: archive(PARTS))]
)
def test_a_packed_file_reads_as_the_plain_one(read, file, pack):
    packed = pack(FILES[0][2].encode())
    assert read(packed, "segment", file) == ("words", CHINESE)
    with pytest.raises(JudouError, match="cannot be unpacked"):
        read(packed[:-9], "segment", file)


@pytest.mark.parametrize("size", [-512, 2**80])
def test_an_archive_with_an_impossible_size_is_refused(read, size):
    (damaged := tarfile.TarInfo("b")).size = size
    with pytest.raises(JudouError, match="cannot be unpacked"):
        read(tarfile.TarInfo("a").tobuf() + damaged.tobuf(tarfile.GNU_FORMAT) + bytes(1024), "segment", "a.tar")


def test_a_folder_is_read_in_order_and_each_sentence_knows_its_file(tmp_path):
    for name, content in PARTS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert [s.place for s in read_file(tmp_path, "segment", name="x")[1]] == ["x/a.txt, line 1", "x/b/2.txt.gz, line 1"]
    (tmp_path / "c.txt").write_text("好/a")
    with pytest.raises(JudouError, match=r"x/c\.txt reads as tagged, x/a\.txt reads as words.*--format"):
        read_file(tmp_path, "segment", name="x")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(JudouError, match="neither a file nor a folder"):
        read_file(tmp_path / "pipe", "segment")


@pytest.mark.parametrize(
    ("file", "pack"),
    [
        ("a.txt", bytes),
        ("a.gz", gzip.compress),
        ("a.xz", lzma.compress),
        ("a.tar.xz", lambda text: archive({"a.gz": gzip.compress(text[::2]), "b.gz": gzip.compress(text[1::2])})),
    ],
)
def test_what_is_too_large_is_refused(read, monkeypatch, file, pack):
    monkeypatch.setattr(documents, "MOST_BYTES", 20_000)
    assert read(pack(b"a" * 20_000), "segment", file)[1]
    with pytest.raises(JudouError, match="MB, unpacked"):
        read(pack(b"a" * 20_001), "segment", file)


WORDS = st.text("他喜欢游泳𠀀", min_size=1, max_size=4) | st.sampled_from(["1/2", "a_b", ",", '"', "[", "]", "_", "#"])
SEGMENTED = st.lists(st.lists(WORDS, max_size=6).map(lambda words: ["我们", *words]), min_size=1, max_size=5)
SEGMENT_WRITERS = {
    "words": " ".join,
    "tagged": lambda words: " ".join(f"{word}/n" for word in words),
    "columns": lambda words: "".join(
        map("{}\t{}\n".format, "".join(words), map(TAGS.__getitem__, tags_of_words(words)))
    ),
    "conllu": conllu,
    "jsonl": lambda words: json.dumps({"tokens": words}),
}


@pytest.mark.parametrize("file_format", SEGMENT_WRITERS)
@given(sentences=SEGMENTED)
def test_any_words_come_back_from_any_format(read, file_format, sentences):
    text = "\n".join(map(SEGMENT_WRITERS[file_format], sentences))
    assert read(text, "segment") == (file_format, [(words, []) for words in sentences])


PUNCTUATE_WRITERS = {
    "text": lambda pairs: " ".join(word + MARKS[label] for word, label in pairs),
    "columns": lambda pairs: "\n".join(map(" ".join, pairs)),
    "conllu": lambda pairs: conllu([form for word, label in pairs for form in (word, MARKS[label]) if form]),
    "jsonl": lambda pairs: json.dumps(dict(zip(("words", "labels"), zip(*pairs, strict=True), strict=True))),
}


@pytest.mark.parametrize("file_format", PUNCTUATE_WRITERS)
@given(st.lists(st.tuples(st.sampled_from(["tôi", "Huế", "ừ", "3,5", "2024"]), st.sampled_from(LABELS)), max_size=20))
def test_any_marks_come_back_from_any_format(read, file_format, pairs):
    pairs = [*pairs, ("nhé", "QMARK")]
    found, sentences = read(PUNCTUATE_WRITERS[file_format](pairs), "punctuate")
    assert (found, [pair for sentence in sentences for pair in zip(*sentence, strict=True)]) == (file_format, pairs)


PIECES = [*'他ừT1./_[]{}":,#\n\t \u0301', " B", " E", " O", "/n", '{"words":', '"labels":', "\\ud800", "\t_" * 8]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@example("[" * 200)
@example('["\\ud800"]')
def test_any_text_is_read_into_whole_sentences_or_refused(read, text):
    for task, file_format in [(name, each) for name, known in FORMATS.items() for each in (None, *known)]:
        with suppress(JudouError):
            for words, labels in read(text, task, file_format=file_format)[1]:
                assert words and " ".join(words).encode().decode().split() == words
                assert len(labels) == len(words) * (task == "punctuate")


def test_json_that_is_nested_too_deeply_is_refused(read):
    with pytest.raises(JudouError, match="line 1: expected one whole JSON value"):
        read("[" * 100_000, "segment", file_format="jsonl")


@pytest.mark.parametrize("options", [{"task": "segment"}, {"task": "segment", "raw": True}, {"task": "punctuate"}])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("__label__pos {}", "a fastText label"),
        ("655170_!_102_!_news_sport_!_{}", "columns parted by _!_"),
        ("<s> {} </s>", "a tag of markup"),
        ('<?xml version="1.0"?><text>{}</text>', "XML"),
        ("0:04\n{}", "timed text"),
        ("0:00:00.000,0:00:01.000\n{}\n", "timed text"),
        ("[00:01.00]{}", "timed text"),
        ("[00:01.000 --> 00:02.000] {}", "timed text"),
        ("Dialogue: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,{}", "timed text"),
    ],
)
def test_labels_tags_and_times_never_become_words(read, line, message, options):
    texts = ["Trời mưa.", "Tôi ở nhà."] if options["task"] == "punctuate" else ["他 来 了", "我 走 了"]
    with pytest.raises(JudouError, match=f"line 1: .*{message}"):
        read("\n".join(map(line.format, texts)), **options)


def test_a_label_before_words_with_tabs_is_asked_about(read):
    content = "体育\t他\t来\n新闻\t我\t走\t了\n体育\t你\t跑\n新闻\t她\t说\n"
    with pytest.raises(JudouError, match=r"line 1: '体育' may be a label.*--format words"):
        read(content, "segment")
    assert read(content, "segment", file_format="words")[1][0][0] == ["体育", "他", "来"]


def test_colour_codes_are_no_part_of_chinese_words(read):
    assert read("\x1b[1;32m他\x1b[0m 喜欢 游泳 。\n# 好\n", "segment") == ("words", CHINESE)


def test_conllu_ranges_and_empty_nodes_are_not_words(read):
    rows = [("1-2", "我的"), ("1", "我"), ("2", "的"), ("2.1", "有"), ("3", "_")]
    assert read("".join(f"{i}\t{form}" + "\t_" * 8 + "\n" for i, form in rows), "segment")[1] == [
        (["我", "的", "_"], [])
    ]


def test_another_encoding_is_read_only_when_named(read):
    content = "ok\n他 喜欢\n".encode("gbk")
    with pytest.raises(JudouError, match=r"a\.txt, line 2 is not valid utf-8.*--encoding"):
        read(content, "segment")
    assert read(content, "segment", encoding="gbk")[1][1] == (["他", "喜欢"], [])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a O\n<<<<<<< HEAD\n", {}, "line 2 has a git conflict marker"),
        ("version https://git-lfs.github.com/spec/v1\n", {}, "Git LFS pointer"),
        ("a O\nb O\nc\n", {}, "line 3: expected a syllable and its label"),
        (conllu(["a"]) + "2\tb\n", {}, "line 4: expected CoNLL-U"),
        ("a", {"encoding": "utf-9"}, "Unknown encoding"),
        ("a", {"file_format": "words"}, "reads columns, conllu, csv, .*, not words"),
        ("a", {"file": "a.xlsx"}, "is a .xlsx file"),
        ('["a"]\n{"words": ["a"], "labels": ["O"]}', {}, "line 2: it has labels, and the first record has none"),
        pytest.param("a\n" + "b" * 1_000_001, {}, "line 2 is longer than 1,000,000", id="a long line"),
        pytest.param("a" + "\u0323\u0301" * 200, {}, "line 1 has 256 or more accents", id="a run of accents"),
        ('[\n  ["a"]\n]', {}, "line 1: expected one whole JSON value on each line"),
        ('{"body": "a"}', {}, "line 1: expected one sentence's list of strings, alone or under words"),
        ('{"words": ["a", "b"], "labels": ["O"]}', {}, "line 1: there are 2 words and 1 labels"),
        (conllu(["a"]).replace("\t", " "), {}, "line 2: expected CoNLL-U"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, options, message):
    with pytest.raises(JudouError, match=message):
        read(content, "punctuate", **options)


@pytest.mark.parametrize("row", ["{label}\t{word}", "{word}\tN\t{label}"])
def test_a_table_of_another_shape_is_refused_and_not_read_as_prose(tmp_path, cli, workspace, row):
    pairs = [pair for words, labels in VIETNAMESE for pair in zip(words, labels, strict=True)]
    (tmp_path / "a.txt").write_text("\n".join(row.format(word=word, label=label) for word, label in pairs), "utf-8")
    outcome = cli("data", "add", "mine", "--task", "punctuate", "--test", tmp_path / "a.txt")
    assert outcome.status == 1 and "line 1" in outcome.err and "label" in outcome.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("喜 B\n欢 B\n你 E\n", "line 2: the tag B cannot follow B"),
        ("欢 I\n你 B\n", "line 1: the tag I cannot follow nothing"),
        ("李 B-PER\n来 O\n", "line 2: the tag 'O' is not one of B, M, E, S and I"),
        ("他/r 来/v\n" * 9 + "他/r 走\n", "line 10: '走' has no tag"),
    ],
)
def test_broken_tags_are_named(read, content, message):
    with pytest.raises(JudouError, match=message):
        read(content, "segment")
