"""Markdown, HTML and subtitles: the prose is read, and nothing else."""

import pytest

from judou import JudouError
from judou.data.formats.reading import read_file

MARKDOWN = """---
title: Bản nháp
---

# Mưa lớn

Xem ảnh ![ảnh](a.png) và [tin](https://a.vn/x "Tin") nhé. Trời **mưa** ở
Huế,[^1] rất to `x = f(1);` rồi <https://a.vn>.

```python
print("a, b!")
```

- [x] Mang ô
- Đi sớm

| Nơi đến |
|:---|
| Đà Nẵng |

<!-- ghi chú -->
[nguồn]: https://a.vn/y
"""
HTML = """<!DOCTYPE html>
<html><head><title>Báo</title><meta charset="windows-1252"><style>p { color: red; }</style>
<script>if (a < b) alert("<p>Chào!</p>");</script></head>
<body><header>Báo mới</header><nav><ul><li>Trang chủ<li>Tin</ul></nav>
<div><a href="/">Thể thao</a> | <a href="/b">Đời sống</a></div>
<article><header><h1>Mưa lớn</h1></header>
<p>Xem ảnh <img src="a.png" alt="ảnh!"> và <a
href="https://a.vn/x">tin</a> nhé. Trời <b>m</b>ưa&nbsp;ở
Huế,<sup>1</sup> r&#7845;t to <code>x = f(1);</code> rồi https://a.vn.
<pre>print("a, b!")</pre><p hidden>Ẩn.</p>
<ul><li>Mang ô<li>Đi sớm</ul>
<table><tr><th>Nơi đến<tr><td>Đà Nẵng</table><!-- ghi chú --></article>
<footer>Bản quyền.</footer>
"""
PAGE = ["Mưa lớn.", "Xem ảnh và tin nhé.", "Trời mưa ở Huế, rất to rồi.", "Mang ô.", "Đi sớm.", "Nơi đến.", "Đà Nẵng."]
SRT = """1
00:00:01,000 --> 00:00:03,500
[Âm nhạc]

2
00:00:04,000 --> 00:00:05,000 X1:10 X2:20
{\\an8}<i>Sáng nay tôi đến</i>
Hà Nội, rồi...

3
00:00:05,000 --> 00:00:06,000
...về <font color="#fff">nhà</font> năm
2020

4
00:00:07,000 --> 00:00:08,000
- (cười) đấy.
- LAN: Thật à?
"""
VTT = """WEBVTT - Bản tin
Language: vi

STYLE
::cue { color: red; }

NOTE Ghi chú,
không đọc.

00:01.000 --> 00:03.500
♪ [Âm nhạc] ♪

mở đầu
00:04.000 --> 00:05.000 align:start position:0%
<v Nam><i>Sáng nay</i> tôi<00:00:04.500><c> đến</c>
Hà&nbsp;Nội, rồi

00:05.000 --> 00:06.000
về nhà năm 2020 đấy.
00:07.000 --> 00:08.000
&gt;&gt; Thật à?
"""
SPEECH = ["Sáng nay tôi đến Hà Nội, rồi về nhà năm 2020 đấy.", "Thật à?"]
FILES = {"markdown": (MARKDOWN, PAGE), "html": (HTML, PAGE), "srt": (SRT, SPEECH), "vtt": (VTT, SPEECH)}


@pytest.fixture
def read(tmp_path):
    def run(content, file, task="punctuate", **options):
        (tmp_path / file).write_text(content, "utf-8")
        found, sentences = read_file(tmp_path / file, task, **options)
        return found, [sentence.labelled() for sentence in sentences]

    return run


@pytest.mark.parametrize("file_format", FILES)
def test_only_the_prose_is_read_whatever_the_file_is_called(read, file_format):
    content, expected = FILES[file_format]
    assert read(content, f"a.{file_format}") == read(content, "a.txt") == (file_format, expected)
    assert read("\n" + content.replace("\n", " \r\n"), "a.txt")[1] == expected
    assert read(content, "a.txt", file_format="text")[1] == expected


def test_one_line_of_markdown(read):
    assert read("Xem ảnh ![ảnh](a.png) và [tin](https://a.vn/x) nhé.", "a.md")[1] == ["Xem ảnh và tin nhé."]


@pytest.mark.parametrize(("file_format", "line"), [("markdown", 7), ("html", 7), ("srt", 7), ("vtt", 15)])
def test_a_sentence_knows_its_line(tmp_path, file_format, line):
    (tmp_path / "a.txt").write_text(FILES[file_format][0], "utf-8")
    sentences = read_file(tmp_path / "a.txt", "punctuate")[1]
    assert next(each.line for each in sentences if each.words[0] in ("Xem", "Sáng")) == line


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.md", "# 今天下雨\n\n我们**在家**看[书](a.html)。\n"),
        ("a.html", "<h1>今天下雨</h1><p>我们<b>在家</b>看<ruby>书<rt>shū</rt></ruby>。<script>a()</script>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n【音乐】今天下雨\n我们在家看书。\n"),
    ],
)
def test_raw_chinese(read, file, content):
    assert read(content, file, "segment", raw=True)[1] == ["今天下雨", "我们在家看书。"]


def test_each_line_of_segmented_markdown_is_a_sentence(read):
    assert read("他 来 了\n我 走 了\n", "a.md", "segment")[1] == ["他 来 了", "我 走 了"]


def test_rolling_captions_are_read_once(read):
    cues = [" \nTrời mưa,", "Trời mưa,\n ", "Trời mưa,\ntôi ở nhà.", "tôi ở nhà.\n ", "tôi ở nhà.\nBuồn quá!"]
    content = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert read(content, "a.vtt")[1] == ["Trời mưa, tôi ở nhà.", "Buồn quá!"]


def test_tags_left_in_prose_or_in_a_cell_are_no_syllables(read):
    prose = 'Trời <b>mưa</b>.<br />Tôi ở <a href="a.html">nhà</a>.'
    assert read(prose, "a.txt")[1] == read(f"id\ttext\n1\t{prose}", "a.tsv")[1] == ["Trời mưa.", "Tôi ở nhà."]


def test_a_line_break_before_lower_case_ends_no_sentence(read):
    expected = ["Trời mưa rất to.", "Ở nhà thôi."]
    assert read("<p>Trời mưa<br>rất to<br>Ở nhà thôi.", "a.html")[1] == expected
    assert read('id,text\n1,"Trời mưa\nrất to\nỞ nhà thôi."', "a.csv")[1] == expected


def test_a_deep_page_is_read_to_its_end(read):
    assert read("<div>" * 5000 + "Trời mưa.", "a.html")[1] == ["Trời mưa."]


def test_a_folder_may_mix_markups_with_plain_text(tmp_path):
    for name, content in {"a.md": MARKDOWN, "b.srt": SRT, "c.txt": "Hết rồi."}.items():
        (tmp_path / name).write_text(content, "utf-8")
    assert [each.labelled() for each in read_file(tmp_path, "punctuate")[1]] == [*PAGE, *SPEECH, "Hết rồi."]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.srt", "Chào bạn.", "line 1: expected a cue's number and times"),
        ("a.srt", SRT.replace("05,000 --> 00:00:06", "05,000 00:00:06"), "line 11: expected times like"),
        ("a.vtt", "Chào bạn.", "line 1: expected WEBVTT"),
        ("a.vtt", VTT.replace("00:05.000 --> ", "00:05 "), "line 18: expected times like"),
    ],
)
def test_broken_subtitles_are_refused_by_line(read, file, content, message):
    with pytest.raises(JudouError, match=message):
        read(content, file)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "# Tin\n\n\tTrời **mưa**.\n\n\tTôi ở nhà."),
        ("a.txt", "# Tin\n```\nTrời **mưa**.\nTôi ở nhà.\n"),
        ("a.md", "# Tin\n\n    Trời mưa.\n\n    Tôi ở nhà."),
        ("a.md", "---\n\nTin\n\nTrời mưa.\n\n---\n\nTôi ở nhà."),
        ("a.md", "Tin\n\nTrời mưa. Tôi ở nhà.\n```\nx = 1\n```"),
        ("a.html", '<p>Tin</p><a name="top"><p>Trời mưa.</p><p>Tôi ở nhà.</p>'),
        ("a.html", "<nav>" + '<a href="/">Thể thao</a>' * 20 + "</nav><p>Tin<p>Trời mưa. Tôi ở nhà."),
        ("a.jsonl", '{"text": "<h1>Tin</h1><p>Trời <b>mưa</b>.<br>Tôi ở nhà.</p>"}'),
        ("wiki_00", '<doc id="1" title="Tin">\nTin\n\nTrời mưa.\nTôi ở nhà.\n</doc>'),
        ("a.csv", "id,text\n1,Tin\n2,Trời ![ảnh](a.png) mưa.\n3,Tôi ở [nhà](https://a.vn/x)."),
    ],
)
def test_all_the_prose_is_read_and_no_markup(read, file, content):
    assert read(content, file)[1] == ["Tin.", "Trời mưa.", "Tôi ở nhà."]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.jsonl", '{"text": "\\u001b[32m张** 见 了 李** 。\\u001b[0m"}'),
        ("a.jsonl", '{"words": ["张**", "\\u001b[1m见", "了", "李**", "。"]}'),
        ("a.jsonl", '{"text": "张** **见 了** 李** 。"}'),
        ("a.csv", "id,text\n1,张** **见** 了 李** 。"),
        ("a.md", "#\xa0张** 见 了 李** 。"),
    ],
)
def test_no_styling_becomes_part_of_a_word(read, file, content):
    assert read(content, file, "segment")[1] == ["张** 见 了 李** 。"]


def test_each_line_of_raw_markdown_is_a_sentence(read):
    assert read("他来了\n我走了\n", "a.md", "segment", raw=True)[1] == ["他来了", "我走了"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.html", "<p>Tin</p>\n<pre>Trời mưa, tôi ở nhà.</pre>", "line 2: most of the file's text"),
        ("a.html", '<p>Tin</p>\n<a href="/"><p>Trời mưa, tôi ở nhà.</p>', "line 2: most of the file's text"),
        ("a.txt", "<BODY>\n<P>\n<S ID=1>\nTrời mưa.\n</S>\n</P>\n</BODY>", "line 3: most of the file's text.*<s>"),
        ("a.txt", "# Tin\n```\nTrời mưa, tôi ở nhà.\n```\n", "line 2: most of the file's text"),
        ("a.md", "Trời mưa, tôi ở nhà.\n```\nBuồn.", "line 2: this fence opens code that is never closed"),
    ],
)
def test_markup_that_would_swallow_the_text_is_refused(read, file, content, message):
    with pytest.raises(JudouError, match=message):
        read(content, file)


def test_a_meetings_speakers_are_not_read(read):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}Tôi nói: mưa.\n\n00:02.000 --> 00:03.000\n{}Thật à?\n"
    for speakers in (["Nguyễn Lan: ", "Trần Nam: "], ["", ""]):
        assert read(cues.format(*speakers), "a.vtt")[1] == ["Tôi nói: mưa.", "Thật à?"]


def test_wrapping_in_a_cell_or_a_paragraph_ends_no_sentence(read):
    text = "Sáng qua chúng tôi đã đến thăm thành phố{}Hà Nội, rồi về nhà."
    assert read("<p>" + text.format("<br>"), "a.html")[1] == [text.format(" ")]
    assert read('id,text\n1,"' + text.format("\n") + '"', "a.csv")[1] == [text.format(" ")]
