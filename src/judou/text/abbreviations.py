"""Vietnamese abbreviations, and whether the dot after one also ends the sentence."""

import unicodedata
from collections.abc import Sequence

import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Titles and kinds of place stand before a name or a number.
_TITLES = _words(
    "gs pgs ts tskh ths th.s bs bsck cki ckii ds ks kts ls ncs nsnd nsưt ngnd ngưt lm gm đ/c mr mrs ms dr prof st "
    "tp t.p tx t.x tt kp cty nxb vs e.g i.e"
)
_PLACE_LETTERS = _words("q p h x")  # quận, phường, huyện, xã
# These can stand anywhere in a sentence, and often at its end.
_OFFICES_AND_OTHERS = _words(
    "ubnd hđnd tand vksnd mttq tw tnhh cp ctcp htx kcn đh cđ thpt thcs bv tcn v.v vv etc inc ltd corp jr a.m p.m"
)
_INITIALS = regex.compile(r"(?:(?:[A-ZĐ]|Ng|[CKNPT]h|[Tt]r)(?:\.|$)){1,5}")

# After these nouns a letter is a name in itself, as in `vitamin C`.
_BEFORE_A_LETTER = _words(
    "vitamin loại hạng nhóm bảng khối điểm độ kỷ kỉ thứ chữ tia gan máu cúm lục khu dãy lô quý cấp lớp cổng tòa toà "
    "án hoạch chương phần cỡ size serie series type tuýp typ dạng kiểu trục hình ổ phím bằng khóa khoá chọn"
)
# After these, a letter is the initial of a name.
_BEFORE_A_NAME = _words(
    "ông bà anh chị em cô chú bác cháu bé thầy cụ sĩ sỹ sư văn thơ học gia giả thống tướng của theo và với do là như"
)
# Common first words of a sentence, none of them a usual given name.
_SENTENCE_OPENERS = _words(
    "tôi chúng họ nó ông bà mẹ bố cô chị hắn người các những mọi mỗi nhiều cả đây đó điều việc sau trước khi lúc "
    "trong ngoài tại ở từ đến với về theo ngày năm hôm hiện nay nhưng tuy vì do nếu để và rồi còn vậy cũng đã có không"
)
# These open sentences too, as in `là B. Em chọn`. After a family name and an initial, they may be given names.
_OPENERS_OR_NAMES = _words("anh em bạn ta mình con cháu thầy câu đáp")
_SYLLABLE = regex.compile(r"(?:ngh?|[cgknpt]h|tr|[b-dđghk-np-tvx])?[aeiouy]{1,3}(?:ch|n[gh]|[cmnpt])?")
_ACCENT = regex.compile(r"\p{M}")
_LONGEST = 24  # characters


def is_abbreviation(word: str) -> bool:
    """Whether a dot after this word may only shorten it."""
    if len(word) > _LONGEST:
        return False
    folded = _folded(word)
    return (
        folded in _OFFICES_AND_OTHERS or folded in _PLACE_LETTERS or is_title(word) or bool(_INITIALS.fullmatch(word))
    )


def is_title(word: str) -> bool:
    """Whether the word is a title, a kind of place, or a chain of them such as `PGS.TS`."""
    folded = _folded(word).replace("th.s", "ths")
    return folded in _TITLES or _TITLES.issuperset(folded.split("."))


def dot_ends_sentence(before: str, abbreviation: str, after: Sequence[str]) -> bool:
    """Judges the dot of an abbreviation by the word before it and the one or two words after it."""
    folded, following = _folded(abbreviation), after[0]
    is_letter = len(abbreviation) == 1
    if is_letter and _folded(before) in _BEFORE_A_LETTER:
        return True
    if before[-1:].isdigit() and abbreviation in ("h", "p", "tr"):  # giờ, phút, triệu
        return True
    if following[0].islower():
        return False
    if folded in _OFFICES_AND_OTHERS:
        return folded in ("v.v", "vv", "etc") or not is_abbreviation(following)
    if len(after) == 2 and after[1][0].isupper():  # a name, such as `Bà Rịa` or `Lê An`
        return False
    if _folded(following) in _SENTENCE_OPENERS:
        return True
    if not is_letter or folded in _PLACE_LETTERS:
        return False
    if _folded(before) == "là" and _folded(following) in _OPENERS_OR_NAMES:
        return True
    return before.islower() and _folded(before) not in _BEFORE_A_NAME and _is_vietnamese(following)


def _is_vietnamese(word: str) -> bool:
    return len(word) > 1 and bool(_SYLLABLE.fullmatch(_ACCENT.sub("", unicodedata.normalize("NFD", _folded(word)))))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word[: _LONGEST + 1].lower())
