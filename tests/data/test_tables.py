"""CSV and TSV: the text column is read, and nothing else."""

import csv
import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou import JudouError
from judou.data import documents
from judou.data.corpora import find_corpora
from judou.data.formats.reading import read_file
from judou.data.manifest import Manifest

CHINESE = ["他 喜欢 游泳 。", "我们 明天 去 北京", "好 , 走 吧 ！", '她 说 " 下雨 了 "']
RAW = ["他喜欢游泳。", "我们明天去北京", "好,那就走吧！", '她说"下雨了"']
VIETNAMESE = ["Chào bạn, khỏe không?", "Tôi khỏe.", "Trời mưa; tôi ở nhà.", "Đi thôi, muộn rồi!"]
KINDS = {
    "segmented": ("segment", False, CHINESE, ["体育", "新闻"]),
    "raw": ("segment", True, RAW, ["体育", "新闻"]),
    "prose": ("punctuate", False, VIETNAMESE, ["Thể thao", "Đời sống"]),
}
SHAPES = {
    "id,text": lambda n, text, topic: [n, text],
    "text,label": lambda n, text, topic: [text, n % 2],
    "review_body,sentiment": lambda n, text, topic: [text, ["pos", "neg"][n % 2]],
    "类别,文本": lambda n, text, topic: [topic, text],
    "no,date,Nội dung,topic,": lambda n, text, topic: [f"s{n}", "2024-05-01 10:00", text, topic, ""],
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("read")

    def run(content, file="a.csv", task="segment", **options):
        (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        found, sentences = read_file(folder / file, task, **options)
        assert read_file(folder / file, task, **options | {"file_format": found}) == (found, sentences)
        return [sentence.labelled() for sentence in sentences]

    return run


def table(rows, **dialect):
    csv.writer(written := io.StringIO(), **dialect).writerows(rows)
    return written.getvalue()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_one_column_of_text_is_found(read, kind, shape, delimiter):
    task, raw, texts, topics = KINDS[kind]
    rows = [SHAPES[shape](n, text, topics[n % 2]) for n, text in enumerate(texts, 1)]
    for header in ([], [shape.split(",")]):
        for file in ("a.csv", "a.txt"):
            for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
                content = table(header + rows, delimiter=delimiter, quoting=quoting)
                assert read(content, file, task, raw=raw) == texts, (file, content)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("header", [[], ["text"]])
@pytest.mark.parametrize(("file", "quoting"), [("a.csv", csv.QUOTE_MINIMAL), ("a.txt", csv.QUOTE_ALL)])
def test_a_single_column_loses_its_quotes(read, kind, header, file, quoting):
    task, raw, texts, _ = KINDS[kind]
    assert read(table([[text] for text in header + texts], quoting=quoting), file, task, raw=raw) == texts


@pytest.mark.parametrize(
    ("content", "file"),
    [
        ("体育\t他 来 了\n新闻\t我 走 了\n", "a.txt"),
        ("他 来 了,正面\n我 走 了,负面\n", "a.txt"),
        ("1, 他 来 了\n2, 我 走 了\n", "a.csv"),
        ("他 来 了,\n我 走 了,\n", "a.txt"),
        ("1|他 来 了\n2|我 走 了\n", "a.txt"),
        (",0\n0,他 来 了\n1,我 走 了\n", "a.csv"),
        ("May report\n\ntext\n他 来 了\n我 走 了\n", "a.csv"),
        ("体育\t他 来 了\n新闻\t\n体育\t\n新闻\t我 走 了\n", "a.txt"),
        ("分词结果\n他 来 了\n我 走 了\n", "a.csv"),
        ("切词后\n他 来 了\n我 走 了\n", "a.csv"),
        ("切词后\n他 来 了\n我 走 了\n", "a.txt"),
        ("体育，他 来 了\n新闻，我 走 了\n", "a.csv"),
        ("字，标签\n他，S\n来，S\n了，S\n\n我，S\n走，S\n了，S\n", "a.csv"),
        ("1，他 来 了\n2，我 走 了\n", "a.txt"),
        ("编号，文本\n甲，他 来 了\n乙，我 走 了\n", "a.csv"),
        ("他 来 了；1\n我 走 了；0\n", "a.csv"),
        ("| id | text |\n|---|---|\n| 1 | 他 来 了 |\n| 2 | 我 走 了 |\n", "a.md"),
        ("| 号 | 类 | 整理稿 |\n|-:|:-:|-|\n| s1 | 体育 | 他 来 了 |\n| s2 | 新闻 | 我 走 了 |\n", "a.txt"),
        ("<table><tr><th>号<th>话<tr><td>1<td><p>他 来 了<tr><td>2<td>我 走 了</table>", "a.html"),
        ("序,话\n1,他 来 了\n2,我 走 了\n", "a.csv"),
        ("sep=;\nid;text\n1;他 来 了\n;\n2;我 走 了\n", "a.csv"),
        ("五月 的 评论,\n\nid,text\n1,他 来 了\nid,text\n2,我 走 了\n", "a.csv"),
        ('id,text\n1,"他 来 了\n我 走 了"\n', "a.csv"),
        ("id,text\n1,他/r 来/v 了/u\n2,我/r 走/v 了/u\n", "a.csv"),
        ("raw,cut\n他来了,他 来 了\n我走了,我 走 了\n", "a.csv"),
        ("他,S,\n来,S,\n了,S,\n,,\n我,S,\n走,S,\n了,S,\n", "a.csv"),
        (",char,tag\n0,他,S\n1,来,S\n2,了,S\n,,\n3,我,S\n4,走,S\n5,了,S\n", "a.csv"),
        ("char,tag\n他,S\n来,S\n了,S\n\n我,S\n走,S\n了,S\n", "a.csv"),
        ("字\t标签\n他\tS\n来\tS\n了\tS\n\n我\tS\n走\tS\n了\tS\n", "a.txt"),
        (gzip.compress("id,text\n1,他 来 了\n2,我 走 了\n".encode()), "a.CSV.gz"),
    ],
)
def test_other_shapes_of_table(read, content, file):
    assert read(content, file) == ["他 来 了", "我 走 了"]


def test_a_column_file_of_syllables_loses_its_header_and_empty_cells(read):
    assert read("word,label,\nừ,COMMA,\nđi,PERIOD,\n", task="punctuate") == ["ừ, đi."]


def test_a_first_row_of_one_word_is_no_header(read):
    assert read("1,好\n2,我 走 了\n") == read("好,pos\n我 走 了,neg\n") == read("好\n我 走 了\n") == ["好", "我 走 了"]


@pytest.mark.parametrize("file", ["a.txt", "a.tsv", "a.csv"])
@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["他\t喜欢\t游泳", "我们\t去\t北京"], {}),
        (["\t他 来 了", "\t我 走 了"], {}),
        (["好 , 走 吧", "对 , 是 他"], {}),
        (["好 ， 走 吧", "好 ， 是 他", "好 ， 来 吧", "好 ， 去 吧"], {}),
        (["你好，请坐下吧", "你好，我找老林", "你好，几点开门", "你好，还有票吗"], {"raw": True}),
        (["1,200 人 参加", "3,500 人 到场"], {}),
        (['" 好 "', '" 走 吧 "'], {}),
        (["他来了,我走了,都好", "今天天气很好,出去走走", "明天再说吧"], {"raw": True}),
        (["Vâng, tôi đi.", "Vâng, tôi về.", "Vâng, tôi ăn.", "Vâng, tôi ngủ."], {"task": "punctuate"}),
        (["3,5 triệu là đủ.", "2,5 triệu là ít."], {"task": "punctuate"}),
    ],
)
def test_ordinary_text_is_no_table(read, lines, options, file):
    assert read("\n".join(lines), file, **options) == [" ".join(line.split()) for line in lines]


def test_tagged_commas_make_no_table(read):
    assert read("好/a ,/w 走/v\n对/a ,/w 是/v\n", "a.txt") == ["好 , 走", "对 , 是"]


def test_verse_is_no_table(read):
    verse = ["门前有小河,河上有小桥。", "桥边有老树,树下有人家。"]
    assert read("\n".join(verse), "a.txt", raw=True) == verse


def test_a_quote_that_is_a_word_stays_one_between_tabs(read):
    assert read('1\t" 好 吧\n2\t走 吧 "\n', "a.tsv") == ['" 好 吧', '走 吧 "']


@pytest.mark.parametrize(
    ("kind", "name"), [("segmented", "整理稿"), ("raw", "顾客原话"), ("prose", "Lời khách")], ids=KINDS
)
@pytest.mark.parametrize("beside", [[], ["某"]])
def test_an_unknown_name_above_sentences_is_asked_about(read, kind, name, beside):
    task, raw, texts, _ = KINDS[kind]
    content = table(
        [[name, *beside], *([text, *[who] * len(beside)] for text, who in zip(texts, "甲乙丙丁", strict=True))]
    )
    with pytest.raises(JudouError, match=f"line 1: '{name}' may be a column's name .* --column '{name}'"):
        read(content, task=task, raw=raw)
    assert read(content, task=task, raw=raw, column=name) == texts
    assert len(read("text" + ",who" * len(beside) + "\n" + content, task=task, raw=raw)) == len(texts) + 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_in_markdown_loses_its_ids_and_its_header(read, kind):
    task, raw, texts, _ = KINDS[kind]
    rows = "".join(f"| {n} | 2024-05-0{n} | {text} |\n" for n, text in enumerate(texts, 1))
    assert read(f"| id | date | Nội dung |\n|---|---|---|\n{rows}", "a.md", task, raw=raw) == texts


def test_a_full_width_comma_parts_cells_unless_it_is_a_word(read):
    assert read("".join(f"{n}，{text}\n" for n, text in enumerate(RAW)), raw=True) == RAW
    assert read('1，好 ， 走 吧\n2，"对，是 他"\n') == ["好 ， 走 吧", "对，是 他"]
    assert read("好，S\n，，S\n走，S\n") == ["好 ， 走"]
    assert read("ừ，COMMA\nđi，PERIOD\n", task="punctuate") == ["ừ, đi."]


SIX = [*CHINESE, "今天 天气 很 好", "雨 停 了"]


@pytest.mark.parametrize("line", ["{topic} {text}", "{text} {topic}", "{n} {text}", "s{n} {text}", "{text} {flag}"])
@pytest.mark.parametrize("raw", [False, True])
def test_a_label_or_an_id_beside_a_space_is_asked_about(read, tmp_path, line, raw):
    lines = [line.format(n=n, text=text, topic=["体育", "新闻"][n // 3], flag=n % 2) for n, text in enumerate(SIX)]
    remedy = "text" if raw else "words"
    with pytest.raises(JudouError, match=f"line 1: '(体育|s?0)' may be a label or an id.* --format {remedy}"):
        read("\n".join(lines), "a.txt", raw=raw)
    assert read("\n".join(lines), "a.txt", raw=raw, file_format=remedy) == lines


def test_sentences_that_open_alike_have_no_label(read):
    spoken = [f"{who} {text} 吧" for who in ("我们", "你", "这个") for text in SIX]
    in_order = [f"{f'第{n}' if n > 200 else '一起'} 走 {n} 步" for n in range(400)]
    for lines in (spoken, in_order):
        assert read("\n".join(lines), "a.txt") == lines


TWO = "id,question,answer\n1,他 来 吗,他 不 来\n2,你 走 吗,我 不 走\n"


def test_two_columns_of_text_ask_for_one(read):
    with pytest.raises(JudouError, match=r"(?s)--column.*\n  2 or question: '他 来 吗'\n  3 or answer: '他 不 来'$"):
        read(TWO)
    assert read(TWO, column="Answer") == read(TWO, column="3") == ["他 不 来", "我 不 走"]


def test_several_columns_can_be_chosen(read):
    both = ["他 来 吗", "他 不 来", "你 走 吗", "我 不 走"]
    assert read(TWO, column="2,3") == read(TWO, column="question, answer") == both
    assert read("他 来 吗\t他 不 来\n你 走 吗\t我 不 走\n", "a.txt", column="1,2") == both
    assert read(TWO.replace("answer", '"yes, no"'), column="yes, no") == both[1::2]


@pytest.mark.parametrize(
    ("kind", "header", "cells"),
    [
        ("segmented", "用户,时间,心得", "张{0},2024-01-0{0} 10:00"),
        ("segmented", "用户,留言", "张{0}"),
        ("prose", "Lúc,Bạn nghĩ gì về chúng tôi?", "0{0}/02/2024 10:00:00 SA"),
        ("prose", "Họ tên,Ý kiến khách hàng", "An {0}"),
    ],
)
def test_a_header_in_any_words_is_no_sentence(read, kind, header, cells):
    task, _, texts, _ = KINDS[kind]
    body = table([*cells.format(n).split(","), text] for n, text in enumerate(texts, 1))
    assert read(f"{header}\n{body}", task=task) == read(body, task=task) == texts


@pytest.mark.parametrize("lead", ["Điều {}.", "Lan {}:"])
def test_a_clause_keeps_what_stands_before_its_tab(read, lead):
    content = "".join(f"{lead.format(n)}\t{text}\n" for n, text in enumerate(VIETNAMESE, 1))
    assert " ".join(read(content, "a.txt", "punctuate")) == " ".join(content.split())


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TWO, {"column": "reply"}, "no column is called 'reply'"),
        (TWO, {"column": "0"}, "no column is called '0'"),
        ("id,text\n1,他 来 了\n2,好 , 走 吧\n", {}, "line 3: the table has 2 columns, and this row has 3"),
        ("id,text\n1,他 来 了\n2,我 走 了\n好 吧\n", {}, "line 4: the table has 2 columns, and this row has 1"),
        ('id,text\n1,"他 来 了\n2,我 走 了\n', {}, "line 2: a cell opens with a quote"),
        ('1\t"他 来 了"\n2\t"我 走 了\n', {}, "line 1: a quote opens this cell"),
        ("他,S,checked\n来,S,checked\n", {}, "line 1: expected a character and its tag in two columns"),
        ("S,他\nS,来\n", {}, "line 1: the tag '他' is not one of"),
        ("ừ,N,COMMA\nđi,V,PERIOD\n", {"task": "punctuate"}, "line 1: expected a syllable and its label"),
        ("他 来,好评\n好 , 走,差评\n我 走,好评\n你 来,差评\n", {"file": "a.txt"}, "line 2: the table has 2 columns"),
        ("| 1 | 他 来 了 |\n| 2 | 我 走 了 |\n", {"file": "a.txt"}, "line 1: .* a table's bars"),
        ("char,tag\n" + "他,\n来,\n" * 10, {}, "line 2: .* one character each, and no tag"),
        ("他\n来\n" * 10, {"file": "a.txt"}, "line 1: .* one character each, and no tag"),
        ("id,score\n1,5\n2,4\n", {}, "no column looks like the text"),
    ],
)
def test_what_is_wrong_with_a_table_is_named(read, content, options, message):
    with pytest.raises(JudouError, match=message):
        read(content, **options)


WORDS = st.lists(st.sampled_from(["喜欢", ",", ";", '"', "1,200", "|", "a"]), min_size=1, max_size=5)


@given(st.lists(WORDS, min_size=1, max_size=5), st.sampled_from(",;\t"), st.booleans())
def test_any_words_come_back_from_a_table(read, sentences, delimiter, has_header):
    texts = [" ".join(["我们", *words]) for words in sentences]
    assert read(table([["id", "text"]] * has_header + list(enumerate(texts)), delimiter=delimiter)) == texts


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_zip_is_read_in_order_and_may_mix_tables_with_plain_files(read):
    members = {"b/": "", "b\\2.csv.gz": gzip.compress("id,text\n1,我 走 了".encode()), "a.txt": "他 来 了"}
    members |= {".DS_Store": b"\xff", "__MACOSX/a.txt": b"\xff"}
    assert read(zipped(members), "a.ZIP") == ["他 来 了", "我 走 了"]


def test_a_zip_that_cannot_be_read_is_refused(read, monkeypatch):
    packed = zipped({"a.txt": "他 来 了"})
    flags = packed.index(b"PK\x01\x02") + 8
    monkeypatch.setattr(documents, "MOST_BYTES", 20_000)
    for content, message in [
        (packed[:-9], "cannot be unpacked"),
        (packed[:36] + b"\xff\xff" + packed[38:], "cannot be unpacked"),
        (packed[:flags] + b"\x01" + packed[flags + 1 :], "has a password"),
        (zipped({"b.zip": packed}), "an archive inside an archive"),
        (zipped({"a": "a" * 10_000, "b": "b" * 10_001}), "MB, unpacked"),
    ]:
        with pytest.raises(JudouError, match=message):
            read(content, "a.zip")


def stored(tmp_path, file, content, entry, task="segment"):
    """The sentences of a corpus whose corpus.yaml has the first format."""
    (folder := tmp_path / task / "mine").mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(content, "utf-8")
    (folder / "corpus.yaml").write_text(f"format_version: 1\nfiles:\n- {{name: {file}, split: train, {entry}}}\n")
    [corpus] = find_corpora(tmp_path, task)
    return [sentence.labelled() for sentence in corpus.files[0][1]]


@pytest.mark.parametrize(
    ("file", "content"),
    [("a.csv", "id,text\n1,青年 来 了\n"), ("a.txt", "体育\t青年 来 了\n"), ("a.csv", "青,B,\n年,E,\n来,S,\n了,S,\n")],
)
def test_a_table_stored_as_words_is_read_as_a_table(tmp_path, file, content):
    assert stored(tmp_path, file, content, "format: words") == ["青年 来 了"]


def test_subtitles_stored_as_text_are_read_as_subtitles(tmp_path):
    content = "1\n00:00:01,000 --> 00:00:02,000\nChào bạn.\n"
    assert stored(tmp_path, "a.srt", content, "format: text", "punctuate") == ["Chào bạn."]


def test_a_stored_table_with_two_texts_names_the_line_to_add(tmp_path):
    with pytest.raises(JudouError, match=r"`column: 2` under this file's name in its corpus\.yaml"):
        stored(tmp_path, "a.csv", TWO, "format: words")
    assert stored(tmp_path, "a.csv", TWO, "format: words, column: 2") == ["他 来 吗", "你 走 吗"]
    folder = tmp_path / "segment/mine"
    (manifest := Manifest.read(folder)).write(folder)
    assert (folder / "corpus.yaml").read_text().startswith("format_version: 2") and Manifest.read(folder) == manifest


def test_evaluate_scores_the_chosen_column(tmp_path, cli, request):
    model = request.config.rootpath / "tests/released/bundles/segmenter-fast"
    (tmp_path / "a.csv").write_text(TWO, "utf-8")
    (tmp_path / "a.txt").write_text("他 不 来\n我 不 走\n", "utf-8")
    assert "--column" in cli("evaluate", tmp_path / "a.csv", "--model", model).err
    chosen = cli("evaluate", tmp_path / "a.csv", "--model", model, "--column", "answer", "--json")
    assert json.loads(chosen.out) == json.loads(cli("evaluate", tmp_path / "a.txt", "--model", model, "--json").out)
