"""URLs, domain names and e-mail addresses, which are neither cut nor capitalised."""

from collections.abc import Iterator

import regex

WIDE_SIGNS = "．／＠＿－＝＆％＃～"  # the other full-width signs are Chinese punctuation, and end an address

_WIDE = [*map(ord, WIDE_SIGNS), *range(ord("Ａ"), ord("Ｚ") + 1), *range(ord("ａ"), ord("ｚ") + 1)]
_NARROWED = {code: code - (ord("Ａ") - ord("A")) for code in _WIDE}

_ALNUM = r"[\p{Latin}&&\p{L}]\p{M}\d"
_PART = rf"[{_ALNUM}\-._~:/?#@!$&*+,;=%'|]"
_REST = rf"(?:{_PART}|\({_PART}*+\)|\[{_PART}*+\]|\{{{_PART}*+\}})+(?<![.,;:!?'|])"
_LABEL = rf"[{_ALNUM}\-]"
_LOCAL = rf"[{_ALNUM}._%+\-]"
_ENDINGS = "com|net|org|edu|gov|info|io|cn|hk|tw|vn"
_ADDRESS = regex.compile(
    rf"(?:[A-Za-z][A-Za-z0-9+]{{1,15}}[:：]//|[Ww]{{3}}\.){_REST}"
    rf"|(?<!{_LOCAL}){_LOCAL}++(?:'{_LOCAL}++)?@{_LABEL}++(?:\.{_LABEL}++)++"
    rf"|(?<!{_LABEL}\.?)(?:{_LABEL}++\.){{1,8}}(?ai:{_ENDINGS})(?!{_LABEL})(?:(?=/|:\d){_REST})?",
    regex.V1,
)
_SIGN_OF_ONE = regex.compile(r"[@＠]|[/／]{2}|[.．](?:[A-Za-zＡ-Ｚａ-ｚ]|(?<=[WwＷｗ].))")


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each URL, domain name and e-mail address in the text."""
    if _SIGN_OF_ONE.search(text):
        yield from (address.span() for address in _ADDRESS.finditer(text.translate(_NARROWED)))
