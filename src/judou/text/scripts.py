"""Counts a text's letters and digits by their script."""

import unicodedata

import regex

_RUNS = {
    "han": regex.compile(r"\p{Han}+"),
    "accented_latin": regex.compile(r"[[\p{Latin}&&\p{L}]--[A-Za-z]]+", regex.V1),
    "plain_latin": regex.compile(r"[A-Za-z]+"),
    "digits": regex.compile(r"\d+"),
    "other": regex.compile(r"[\p{L}--[\p{Han}\p{Latin}]]+", regex.V1),
}
SCRIPTS = tuple(_RUNS)


def script_counts(text: str) -> list[int]:
    """The characters of each of SCRIPTS, whatever their width and however their accents are stored."""
    text = unicodedata.normalize("NFKC", text)
    return [sum(map(len, run.findall(text))) for run in _RUNS.values()]
