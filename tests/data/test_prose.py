"""Punctuated Vietnamese as training text."""

import random
import textwrap
import time
import unicodedata

import pytest

from judou.data.formats.prose import sentences_of_prose
from judou.data.formats.reading import read_file
from judou.text.marks import MARKS

VIETNAMESE = [(["ừ", "học", "sinh", "đâu"], ["COMMA", "O", "O", "QMARK"]), (["ở", "lớp"], ["O", "PERIOD"])]


@pytest.fixture
def read(tmp_path):
    def read(text, task):
        (tmp_path / "a.txt").write_text(text, "utf-8")
        found, sentences = read_file(tmp_path / "a.txt", task)
        return found, [sentence[:2] for sentence in sentences]

    return read


def written(sentences):
    pairs = [zip(*sentence[:2], strict=True) for sentence in sentences]
    return " | ".join(" ".join(word + MARKS[label] for word, label in each) for each in pairs)


def prose(text, **options):
    rows = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return written(sentences_of_prose(rows, "a.txt", **options))


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("“Thật à?!” – cô hỏi… Ừ.", "Thật à? | cô hỏi. | Ừ."),
        ("Giá 3,5 hay 1.200 đồng.", "Giá 3,5 hay 1.200 đồng."),
        ("PGS. TS. An ở TP. Huế, Q. Một.", "PGS TS An ở TP Huế, Q Một."),
        ("Ở TP . Huế , anh N.V.T. , chị Tr .\nđã đi .", "Ở TP Huế, anh N.V.T, chị Tr đã đi."),
        ("Tôi gặp anh T.\nAnh cười.", "Tôi gặp anh T. | Anh cười."),
        ("Có cam v.v. và mít v.v. Hết.", "Có cam v.v và mít v.v. | Hết."),
        ("Đi Ý. Ừ. Đi.", "Đi Ý. | Ừ. | Đi."),
        ("Năm 2020.Tôi nói&nbsp;&quot;ừ&quot; rồi đi.", "Năm 2020. | Tôi nói ừ rồi đi."),
        ('{"text": "Mưa lớn\\nTrời mưa.", "labels": ["tin"]}', "Mưa lớn. | Trời mưa."),
        ("học_sinh COMMA\nđi PERIOD", "học sinh, đi."),
        ("1. Mở đầu.", "1 Mở đầu."),
        ("Mưa lớn ở Huế\n\nSáng nay trời mưa.\nẢnh minh họa", "Mưa lớn ở Huế. | Sáng nay trời mưa. | Ảnh minh họa."),
        ("Sáng nay\ntrời mưa ở\nHuế\n, rất to.", "Sáng nay trời mưa ở Huế, rất to."),
        ("Không có dấu\nCũng không", "Không có dấu Cũng không"),
    ],
)
def test_the_rules_of_prose(read, prose, expected):
    assert written(read(prose, "punctuate")[1]) == expected


def test_prose_is_split_where_syllables_are_glued(read):
    assert read("ừ,học_sinh đâu?ở lớp.\n", "punctuate") == ("text", VIETNAMESE)
    assert [words for words, _ in read("khỏe.Cảm ơn...bạn\n", "punctuate")[1]] == [["khỏe"], ["Cảm", "ơn"], ["bạn"]]
    whole = ["3,5", "TP.HCM", "báo.vn", "http://a.vn/b_c?d", "a_b@c.vn"]
    assert read(" ".join(whole), "punctuate")[1] == [(whole, ["O"] * 5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bé cần thêm vitamin C. Mẹ mua cam cho bé.", "Bé cần thêm vitamin C. | Mẹ mua cam cho bé."),
        ("Gặp ông Lê V. An và George W. Bush.", "Gặp ông Lê V An và George W Bush."),
        ("Sách của C. Mác rất dày.", "Sách của C Mác rất dày."),
        ("Gặp anh Lê Văn A. Sau đó về.", "Gặp anh Lê Văn A. | Sau đó về."),
        ("Nóng 30 °C. Lan ngồi ghế B. Hoa đứng.", "Nóng 30 C. | Lan ngồi ghế B. | Hoa đứng."),
        ("Th.S Lan và ThS.BS. Hà ở Cty. Sao Mai.", "Th.S Lan và ThS.BS Hà ở Cty Sao Mai."),
        ("Ở TT. Phố Lu, H. Như Xuân, P. 5, Tp. Bà Rịa.", "Ở TT Phố Lu, H Như Xuân, P 5, Tp Bà Rịa."),
        ("TS.Hà ở Tp.HCM, Q.1 hay TP.Huế?", "TS Hà ở Tp.HCM, Q.1 hay TP Huế?"),
        ("Lên UBND. xã rồi UBND. TP. Huế.", "Lên UBND xã rồi UBND TP Huế."),
        ("Nộp cho UBND. Lan chờ ở TP. Sau đó về.", "Nộp cho UBND. | Lan chờ ở TP. | Sau đó về."),
        ("Đi lúc 7 a.m. hôm sau, về 5 p.m. Lan chờ.", "Đi lúc 7 a.m hôm sau, về 5 p.m. | Lan chờ."),
        ("Đáp án là B. Em chọn C. Xem Điều 5.", "Đáp án là B. | Em chọn C. | Xem Điều 5."),
        ("Giá 5 tr. Lan xem tr. 12 nhé.", "Giá 5 tr. | Lan xem tr 12 nhé."),
        ("Có cam v.v... ở chợ, mít v.v., ổi.", "Có cam v.v ở chợ, mít v.v, ổi."),
        ("Gồm: 1. Cam; 2. Quýt. II. Giá là 12. Hết.", "Gồm: 1 Cam; 2 Quýt. | II Giá là 12. | Hết."),
        ("Ông (sinh 1920?) hát “Ai ơi!” rất hay (!) đó.", "Ông sinh 1920 hát Ai ơi rất hay đó."),
        ("Có quả (cam, mít...), rau (gì?). Hết.", "Có quả cam, mít, rau gì. | Hết."),
        ('Hỏi:"Đi đâu?". Đáp: "Về!" Rồi “đi.”Hết.', "Hỏi: Đi đâu? | Đáp: Về! | Rồi đi. | Hết."),
    ],
)
def test_abbreviations_lists_brackets_and_quotes(text, expected):
    assert prose(text) == expected
    assert prose(unicodedata.normalize("NFD", text)) == unicodedata.normalize("NFD", expected)


@pytest.mark.parametrize(
    "citation", ["[1]", "[2][3]", "[1, 4-6]", "[a]", "[cần dẫn nguồn]", "[ghi chú 2]", "[12]:34", "¹", "²³", "⁽⁴⁾"]
)
@pytest.mark.parametrize("text", ["xe.{} Cầu", "xe{}. Cầu", "xe. {} Cầu", "xe {}. Cầu", "xe.{}Cầu"])
def test_a_citation_is_no_syllable_and_hides_no_mark(text, citation):
    assert prose(f"Cầu đã thông {text.format(citation)} dài lắm.") == "Cầu đã thông xe. | Cầu dài lắm."


def test_a_terminals_colour_codes_are_no_text():
    assert prose("\x1b[1;32mTrời mưa.\x1b[0m Về thôi.") == "Trời mưa. | Về thôi."


def test_powers_and_words_in_brackets_are_no_citations():
    assert prose("Rộng 5 km², hay 10³ m².² Rồi [ông ấy] về.") == "Rộng 5 km², hay 10³ m². | Rồi ông ấy về."


def test_a_wrapped_line_gains_no_full_stop():
    text = "Sáng qua chúng tôi đã đến thăm thành phố\nHà Nội, rồi về nhà."
    assert prose(text) == text.replace("\n", " ")


def article(seed):
    """Paragraphs that are rich in names, and short headlines."""
    chance = random.Random(seed)
    words = "chúng tôi|đến|thăm|những|nghiên cứu|ở|và|Hà Nội|anh Nam|TP. Huế|năm 2020|rồi,|cầu[cần dẫn nguồn]"
    lines = []
    for _ in range(25):
        sentences = [
            f"Sáng nay {' '.join(chance.choices(words.split('|'), k=chance.randint(3, 25)))} nhé." for _ in range(3)
        ]
        lines += [*chance.choice([[], ["Tin mới"]]), " ".join(sentences)]
    return lines


@pytest.mark.parametrize("width", [24, 40, 72, 80, 132])
@pytest.mark.parametrize(("line_end", "gap"), [("\n", "\n"), ("\n", "\n\n"), ("\n\n", "\n\n\n\n")])
def test_a_wrapped_file_reads_as_the_unwrapped_one(width, line_end, gap):
    lines = article(width)
    wrapped = gap.join(line_end.join(textwrap.wrap(line, width)) for line in lines)
    assert prose(wrapped) == prose("\n".join(lines))
    assert prose(wrapped).count("Tin mới. |") == lines.count("Tin mới") > 0


def test_a_long_headline_keeps_its_full_stop():
    headline = "Mưa lớn kéo dài nhiều ngày làm ngập các tuyến đường ở Hà Nội và Huế"
    for lines in (["Trời mưa."], article(1)):
        assert "và Huế. |" in prose("\n".join([headline, *lines]))
    assert "và Huế. |" in prose("\n\n".join(textwrap.fill(line, 36) for line in [headline, *article(1)]))


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("lines", "Tin mới trời mưa ở Huế."),
        ("paragraphs", "Tin mới. | trời mưa ở. | Huế."),
        ("cues", "Tin mới trời mưa ở Huế."),
    ],
)
def test_the_layout_says_what_a_row_break_means(layout, expected):
    assert prose("Tin mới\ntrời mưa ở\nHuế.", layout=layout) == expected
    assert prose("Tôi ở\nHuế.", layout=layout) == ("Tôi ở Huế." if layout == "cues" else "Tôi ở. | Huế.")


@pytest.mark.parametrize(
    "part", ["[", "[1]", "a.", "A.", "a_", ". ", ") ", "²", "\u0301\u0323", "TP. ", "a\n", ",\n", "?”"]
)
def test_time_is_linear_in_the_text(part):
    start = time.process_time()
    prose("Ừ" + part * 30_000 + " hết.")
    assert time.process_time() - start < 5
