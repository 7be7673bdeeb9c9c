"""Each line of a dictionary is used as it was meant, or refused by its number."""

import codecs
import io
import lzma
from collections import Counter

import pandas as pd
import pytest

from judou import JudouError
from judou.runtime.segment.entries import read_entries
from judou.runtime.segment.user_words import merged


def words_in(source):
    """As they are spelt, less those that a frequency of 0 removes."""
    return {word for word, frequency in dict(read_entries(source)).items() if word and frequency != 0}


def test_jiebas_files_load_as_they_are(tmp_path):
    lines = [
        "\ufeff云服务 5",
        "",
        "林小禾 2 nr",
        "青川 ns",
        "Red Maple",
        "Red Oak 3 nz",
        "台灯\t8\tPER ",
        "了的 0",
        "1,200",
    ]
    path = tmp_path / "words.txt"
    path.write_bytes("\r\n".join(lines).encode())
    expected = {"云服务", "林小禾", "青川", "Red Maple", "Red Oak", "台灯", "1,200"}
    assert words_in(path) == words_in(str(path)) == expected
    with path.open(encoding="utf-8") as text, path.open("rb") as binary, codecs.open(path, "r", "utf-8") as wrapped:
        assert words_in(text) == words_in(binary) == words_in(wrapped) == expected


@pytest.mark.parametrize("name", ["jieba", "thuocl"])
def test_every_word_of_a_published_dictionary_loads(corpora, name):
    text = lzma.decompress((corpora / f"open/zh-words/{name}.txt.xz").read_bytes()).decode()
    rows = [line.split("\t") for line in text.splitlines()]
    expected = {word for word, frequency in dict(row[:2] for row in rows).items() if frequency.strip("0")}
    assert words_in(io.StringIO(text)) == expected
    if name == "jieba":
        assert words_in(io.StringIO("".join(f"{word} {frequency} n\n" for word, frequency in rows))) == expected


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"云杉木 {rest}"
            for rest in ("nz 100", "NN", "NN 100", "名词", "名词 100", "PROPN", "Ng", "100 brand", "n1")
        ),
        *(f"云杉木 {rest}" for rest in ("100 NN", "100 名词", "100 建材", "100 BRAND", "100 my_tag", "3.5 n", "2\tn")),
        *(f"云杉木\t{rest}" for rest in ("", "NZ", "名词", "名词\t7", "7\t建材\t常用")),
        *(
            '"云杉木"',
            '"云杉木" 100 nz',
            '"云杉木"\t"100"',
            "云杉木 nz\t100",
            "云杉木\u3000１００\u00a0nz",
            "云杉木\u200b",
        ),
        *(f"{above}\n云杉木 5" for above in ("# 建材", "// 建材", "#####", ",,", "word freq tag", "词语\t词频\t词性")),
    ],
)
def test_nothing_but_the_word_becomes_an_entry(line):
    assert words_in(io.StringIO(line)) == {"云杉木"}


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("deep learning 1", "deep learning"),
        ("deep learning\t", "deep learning"),
        ('"deep learning"', "deep learning"),
        ("vitamin c 1", "vitamin c"),
        ("Model X", "Model X"),
        ("iPhone 15 1", "iPhone 15"),
        ("iPhone 15\t", "iPhone 15"),
        ("iPhone 15\tnz", "iPhone 15"),
        ("小米 14 1", "小米 14"),
        ("Windows 11 Pro 3", "Windows 11 Pro"),
        ("Red Oak认证 20", "Red Oak认证"),
        ("USB nz", "USB"),
        ("USB nz 100", "USB"),
        ("USB 100 device", "USB"),
        ("C# 3 nz", "C#"),
        ("12306 5 nz", "12306"),
        ("第1,200名", "第1,200名"),
        ("加油，向前 3", "加油，向前"),
        ("你好,\t1", "你好,"),
        ("#周末去哪#", "#周末去哪#"),
        ("#include 5", "#include"),
        ('"#tag"', "#tag"),
        ('"27""屏"', '27"屏'),
        ('"词语"', "词语"),
        ("云" * 200 + " 5 n", "云" * 200),
    ],
)
def test_a_word_keeps_all_its_parts(line, word):
    assert words_in(io.StringIO(line)) == {word}


@pytest.mark.parametrize(
    "line",
    [
        *("deep learning", "vitamin c", "real time", "Windows 11 Pro", "iPhone 15 pro", "USB 3.0", "Windows NT"),
        *("小米 14 pro", "华为 Mate 60", "微信 app", "维生素 C", "第 3 章", "云杉 红松", "云杉 建材 100", "云杉 -1"),
        *(
            "云杉,建材",
            "云杉，建材",
            "云杉、红松",
            "云杉|建材",
            "云,5,n",
            "云, 5",
            "云, 5, n",
            "云;;",
            "USB,5",
            "A380,100",
        ),
        *(
            "云杉/nz",
            "USB/nz",
            "云杉:100",
            "云杉=100",
            "1 云杉",
            "1 云杉 100",
            "1\t云杉",
            "nz\t云杉",
            "1.云杉",
            "- USB",
        ),
        *("“云杉”", "'云杉'", '"云杉', '"云杉","5"', '"云杉 100 nz"', "云杉 100 nz\t", '["云杉"]', "[建材]"),
        *("华为 mate", "苹果 iphone", "云杉\t杉木\t松木", "（1）云杉", "①云杉", "【云杉】", "卡拉OK/v", "云杉/nz 5"),
        "Red Maple 3 nz Red Oak",
        *("```", "**云杉**", "-\t-", "\t5\tnz"),
        *("#建材", "#云杉 100 nz", "云杉 100 nz # 建材", "云杉\x1a", "a" * 201, "a " * 5000),
    ],
    ids=lambda line: line[:20],
)
def test_a_line_with_two_readings_is_refused_by_its_number(line):
    with pytest.raises(JudouError, match=r"line 3: "):
        words_in(io.StringIO(f"山谷\n\n{line}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "word\n云杉",
        "词语\n云杉",
        "id\tword\na1\t云杉",
        "freq\ttag\n5\tn",
        "建材词表\nword\tfreq\n云杉\t5",
        "品名\t分类\n云杉\t建材\n红松\t建材",
        "五月新词\t\n\t\n云杉\t建材\n红松\t建材\n白桦\t建材",
        "品名\t销量\n云杉\t5\n红松\t7",
    ],
)
def test_what_may_be_a_header_is_refused(text):
    with pytest.raises(JudouError, match=r"line 1: .* header"):
        words_in(io.StringIO(text))


@pytest.mark.parametrize("text", ["云杉\t杉木", "云杉\t杉木\n番茄\t西红柿\n云杉\t杉木", '"云杉"\t"杉木"\tn\n山谷 5'])
def test_a_second_word_is_not_taken_for_a_category(text):
    with pytest.raises(JudouError, match=r"line 1: .* may hold two words"):
        words_in(io.StringIO(text))


def test_a_category_is_known_by_repeating_or_by_the_header():
    assert words_in(io.StringIO("云杉\t建材\n青川\t县名\n红松\t建材")) == {"云杉", "青川", "红松"}
    assert words_in(io.StringIO("word category\n云杉\t建材\n青川\t县名")) == {"云杉", "青川"}


@pytest.mark.parametrize("line", ["1 云杉", "1、云杉", "①云杉", "（一）云杉"])
def test_a_numbered_line_is_refused_for_its_number(line):
    with pytest.raises(JudouError, match=r"line 1: .* starts with a number"):
        words_in(io.StringIO(line))


def test_a_mapping_may_leave_a_frequency_out():
    assert list(read_entries({"云杉": None, "红松": 0})) == [("云杉", None), ("红松", 0)]
    with pytest.raises(TypeError, match="frequency of '云杉' must be a number or None, not a str"):
        words_in({"云杉": "nz"})


def test_a_row_of_totals_is_refused_but_not_the_word():
    with pytest.raises(JudouError, match=r"line 3: .* total"):
        words_in(io.StringIO("云杉\t5\n红松\t7\n合计\t12"))
    assert "合计" in words_in(io.StringIO("云杉\t5\n红松\t7\n合计\t9"))


def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path):
    with pytest.raises(JudouError, match="Cannot read the dictionary"):
        words_in(tmp_path / "words.txt")
    with pytest.raises(JudouError, match="is not valid utf-8"):
        words_in(io.BytesIO("云服务".encode("gbk")))


def test_the_last_frequency_of_a_word_decides_whether_it_stays():
    assert words_in(io.StringIO('云 5\n云 0\n山\n山\tn\t0\n水 0\n\ufeff水 1\n林\n林 n 0\n石\t"0"\n沙\t0.0E+00')) == {
        "水"
    }


def test_a_list_holds_bare_words_and_a_mapping_their_frequencies():
    assert words_in(["deep learning", " 云杉\n", "", "iPhone 15"]) == {"deep learning", "云杉", "iPhone 15"}
    earlier = {"红松": False, "白桦": True}
    assert merged(earlier, read_entries(Counter({"云杉": 2, "红松": 0})), force=False) == {"云杉": False, "白桦": True}
    for line in ("云杉 100 nz", "云杉\t100"):
        with pytest.raises(JudouError, match="entry 2"):
            words_in(["红松", line])


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_a_table_is_not_read_as_its_column_names(table):
    with pytest.raises(TypeError, match="Give one column"):
        words_in(table({"word": ["云杉"]}))
