"""How often a dictionary's entries win where the gold text means them, and give way where they straddle its words.

The dictionary is a random third of a test set's own words of two or more Chinese characters.
"""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from random import Random

import jieba
from measuring import catalogue_test, model_arguments, unspaced

import judou
from judou.markdown import markdown_table

TEST_SETS = ("pku", "ctb6", "fiction", "dermatology", "patents")
LONGEST = 8

Place = tuple[int, int, int]  # a sentence's number, and a start and an end in it


def places_of(sentences: list[list[str]]) -> set[Place]:
    edges = (accumulate(map(len, words), initial=0) for words in sentences)
    return {(number, *span) for number, each in enumerate(edges) for span in pairwise(each)}


def entries_of(gold: list[list[str]]) -> list[str]:
    words = sorted({word for words in gold for word in words if re.fullmatch(rf"[\u4e00-\u9fff]{{2,{LONGEST}}}", word)})
    return Random(0).sample(words, len(words) // 3)


def occurrences(gold: list[list[str]], entries: set[str]) -> tuple[set[Place], set[Place]]:
    """Where an entry is a word, and where it holds a boundary but starts or ends inside a word."""
    meant, straddling = set(), set()
    for number, words in enumerate(gold):
        text, edges = "".join(words), set(accumulate(map(len, words), initial=0))
        spans = ((start, end) for start in range(len(text)) for end in range(start + 2, start + LONGEST + 1))
        for start, end in (span for span in spans if span[1] <= len(text) and text[slice(*span)] in entries):
            fits, holds_edge = {start, end} <= edges, not edges.isdisjoint(range(start + 1, end))
            if fits != holds_edge:
                (meant if fits else straddling).add((number, start, end))
    return meant, straddling


def jieba_with(entries: list[str]) -> Callable[[str], list[str]]:
    tokenizer = jieba.Tokenizer()
    for entry in entries:
        tokenizer.add_word(entry)
    return tokenizer.lcut


def main(mirror: str, references: list[str]) -> None:
    counts: dict[str, list[tuple[int, int]]] = {}
    totals = [0, 0]
    for name in TEST_SETS:
        gold = catalogue_test(name, mirror)
        entries = entries_of(gold)
        meant, straddling = occurrences(gold, set(entries))
        totals = [totals[0] + len(meant), totals[1] + len(straddling)]
        cuts = {"jieba": jieba_with(entries)}
        for reference in references:
            model = judou.load(reference)
            cuts[f"{reference}, no dictionary"], cuts[reference] = model.cut, model.with_words(entries).cut
            cuts[f"{reference}, forced"] = model.with_words(entries, force=True).cut
        for who, cut in cuts.items():
            found = places_of(list(map(cut, unspaced(gold))))
            counts.setdefault(who, []).append((len(meant & found), len(straddling - found)))
    rows = [
        [who, *(f"{sum(column) / total:.1%}" for column, total in zip(zip(*each, strict=True), totals, strict=True))]
        for who, each in counts.items()
    ]
    print(markdown_table(["", f"wins, of {totals[0]:,}", f"gives way, of {totals[1]:,}"], rows))


if __name__ == "__main__":
    mirror, others = model_arguments(__doc__)
    main(mirror, ["builtin:segmenter", *others])
