"""`find_gaps` shows its patterns only some of the text. Here they read all of it, a character at a time."""

import sys
import time

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.text import gaps
from judou.text.addresses import address_spans
from judou.text.gaps import CUT, FREE, JOIN, find_gaps

PARTS = [
    *"天地 \r\n。！?1５,，.．aＡé@()\u0301\u200d\u0600❤👍🇻가\u1100\u1161\u0915\u094d\ud800\x00",
    "http://",
    "WWW.",
    "000",
    "a.b",
    ".cn",
    "ｈｔ：／／",
    *"＠－'[]",
    *"-/:：+＋#＃_CGяあ\u200c",
    "18",
]


def plain_rules(text):
    before = [FREE] * (len(text) + 1)
    for mark in regex.finditer(r"[。｡]|[！？!?]+", text):
        before[mark.start()] = before[mark.end()] = CUT
    for start, end in address_spans(text):
        before[start : end + 1] = [CUT, *[JOIN] * (end - start - 1), CUT]
    for match in [*gaps._UNBROKEN.finditer(text), *regex.finditer(r"\X", text)]:
        before[match.start() + 1 : match.end()] = [JOIN] * (len(match[0]) - 1)
    return [CUT if (text + " ")[i + 1].isspace() or text[i].isspace() else before[i + 1] for i in range(len(text))]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PARTS) | st.characters(), max_size=14).map("".join))
def test_the_shortcut_changes_no_rule(text):
    assert find_gaps(text).rules.tolist() == plain_rules(text)


def test_each_character_of_the_basic_plane_gets_its_rules():
    text = "".join(f"天{chr(code) * 2}" for code in range(0x10000))
    assert find_gaps(text).rules.tolist() == plain_rules(text)


def test_white_space_is_what_python_splits_at():
    text = "".join(map(chr, range(sys.maxunicode + 1)))
    assert [text[i] for i in find_gaps(text).blank.nonzero()[0]] == list(filter(str.isspace, text))


@pytest.mark.parametrize("part", ["1", "a", "1a", "1-", "1:", "a_", "1,000", "я"])
def test_time_is_linear_in_the_text(part):
    started = time.process_time()
    find_gaps(part * 200_000)
    assert time.process_time() - started < 10
