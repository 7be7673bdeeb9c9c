"""Plays a user who corrects `builtin:segmenter`. Gold labels stand in for their edits.

Each domain has a pool of text to correct, and other text that is only scored.
"""

import re
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from measuring import catalogue_split, catalogue_test, unspaced, word_f1
from playing import Player, new_player

import judou
from judou.data.catalogue import ORIGIN
from judou.data.passages import passages_of
from judou.evaluation.corrections import disputes_in
from judou.evaluation.counts import counts_of, f1_of
from judou.evaluation.scoring import predict
from judou.markdown import markdown_table
from judou.tasks import TASKS
from judou.tasks.correction import Correction, PhraseFinder
from judou.tasks.segment.sentence import SegmentedSentence as Sentence
from judou.text.bmes import spans_of_words

Domain = tuple[list[Sentence], list[Sentence]]  # the pool, and the text to score
Figures = dict[str, float]

CHINESE = re.compile("[\u4e00-\u9fff]+")
BUILTIN = judou.load("builtin:segmenter")


def domains(mirror: str) -> dict[str, Domain]:
    found = {"ZX": (catalogue_split("zx", "train", mirror), catalogue_test("zx", mirror))}
    for name in ("fiction", "dermatology"):
        gold = catalogue_test(name, mirror)
        Random(0).shuffle(gold)
        found[name] = gold[: len(gold) // 2], gold[int(0.65 * len(gold)) :]  # the update was tuned on the rest
    return {
        name: (list(passages(pool)), [Sentence(w, [], "", 0) for w in scored]) for name, (pool, scored) in found.items()
    }


def passages(gold: list[list[str]]) -> Iterator[Sentence]:
    """In the pieces that `judou review` shows."""
    for sentence in (Sentence(words, [], "", 0) for words in gold):
        start = 0
        for passage in passages_of(TASKS["segment"], [sentence], ""):
            if len((part := sentence.part(start, start := start + len(passage.text))).words) > 1:
                yield part


def text_of(sentence: Sentence) -> str:
    return "".join(sentence.words)


def noticed(model: Any, pool: list[Sentence], count: int, random: Random) -> list[tuple[Sentence, int, int]]:
    """Stretches of Chinese characters that the model cuts wrongly: one in a sentence, and no two alike."""
    found: dict[str, tuple[Sentence, int, int]] = {}
    for gold in random.sample(pool, len(pool)):
        text = text_of(gold)
        wrong = gold.differences(gold.with_gold(model.cut(text)))
        new = [span for span in wrong if CHINESE.fullmatch(text[slice(*span)]) and text[slice(*span)] not in found]
        if new and len(found) < count:
            start, stop = random.choice(new)
            found[text[start:stop]] = gold, start, stop
    return list(found.values())


def braced(gold: Sentence, start: int, stop: int) -> str:
    return text_of(gold)[:start] + "".join(f"{{{w}}}" for w in gold.part(start, stop).words) + text_of(gold)[stop:]


def is_right(model: Any, gold: Sentence, start: int, stop: int) -> bool:
    wanted = {span for span in gold.items() if start <= span[0] < stop}
    return wanted <= set(spans_of_words(model.cut(text_of(gold))))


def occurrences(phrases: list[list[str]], scored: list[Sentence]) -> Iterator[tuple[Sentence, int, int]]:
    for gold in scored:
        edges = gold.word_edges()
        for index, phrase in ((index, phrase) for index in range(len(gold.words)) for phrase in phrases):
            if gold.words[index : index + len(phrase)] == phrase:
                yield gold, edges[index], edges[index + len(phrase)]


def partial_then_harm(domain: Domain, others: list[Sentence], seed: int) -> Figures:
    (pool, scored), random = domain, Random(seed)
    places = noticed(BUILTIN, pool, 50, random)
    phrases = [gold.part(start, stop).words for gold, start, stop in places]
    unrelated = [text for text in map(text_of, others) if not any("".join(each) in text for each in phrases)]
    with new_player(seed) as player:
        player.add("fixes", "--corrections", (braced(*place) for place in places))
        promoted, model = player.update().fate == "promoted", player.model()
        figures = {
            "promoted": promoted,
            "right, of 50": sum(is_right(model, *place) for place in places),
            "right elsewhere, %": 100 * fmean(is_right(model, *place) for place in occurrences(phrases, scored)),
            "other domains changed, %": 100 * fmean(model.cut(text) != BUILTIN.cut(text) for text in unrelated),
        }
        noise = [s.with_decisions([*random.choices([0, 1], k=s.size - 1), 1]) for s in random.sample(pool, 50)]
        undoing = [gold.with_gold(list(text_of(gold))) for gold, _, _ in places]
        good = player.dev_f1()
        for name, batch in {"random labels": noise, "every word split": undoing}.items():
            # In braces, since `data add` would refuse most of these as whole lines, and the gate is to be tried.
            player.add("harm", "--corrections", (braced(each, 0, each.word_edges()[-2]) for each in batch))
            figures[f"{name}: promoted"] = player.update().fate == "promoted"
            figures[f"{name}: change of dev F1"] = player.dev_f1() - good
            player.call("data", "remove", "harm")
    return figures


def reviewed(domain: Domain, seed: int) -> Figures:
    (whole_pool, scored), random = domain, Random(seed)
    pool = random.sample(whole_pool, int(0.9 * len(whole_pool)))
    gold, by_text = [sentence.words for sentence in scored], {text_of(sentence): sentence for sentence in pool}

    def fewer_errors(player: Player, chosen: list[Sentence]) -> float:
        player.add("posts", "--raw", map(text_of, pool))
        player.add("fixes", "--corrections", (sentence.labelled() for sentence in chosen))
        player.update()
        before, after = (100 - word_f1(gold, list(m.cut_many(unspaced(gold)))) for m in (BUILTIN, player.model()))
        return 100 * (1 - after / before)

    with new_player(seed) as player:
        player.call("review", player.file("raw.txt", map(text_of, pool)), "--top", 200, "-o", "review.txt")
        picked = [by_text["".join(line.split())] for line in Path("review.txt").read_text("utf-8").splitlines()]
        figures = {"fewer errors, %": fewer_errors(player, picked)}
    budget, chosen = sum(sentence.size for sentence in picked), []
    for sentence in by_text.values():  # they are in a random order
        if budget > 0:
            chosen.append(sentence)
            budget -= sentence.size
    with new_player(seed) as player:
        return figures | {"the same, at random": fewer_errors(player, chosen)}


def ten_updates(pool: list[Sentence]) -> str:
    places, by_gate, on_all, promotions, random = [], [], [], 0, Random(1)
    with new_player(1) as player:
        start = player.dev_f1()
        for number in range(10):
            new = noticed(player.model(), [s for s in pool if s not in [gold for gold, _, _ in places]], 10, random)
            player.add(f"fixes{number}", "--corrections", (braced(*place) for place in new))
            promotions += player.update().fate == "promoted"
            places += new
            model = player.model()
            on_all.append(start - player.dev_f1())
            by_gate.append(-gain_where_undisputed(player, model, [gold.part(a, b) for gold, a, b in places]))
    right = sum(is_right(model, *place) for place in places)
    loss = f"dev F1 fell by at most {max(by_gate):.2f}, or {max(on_all):.2f} with the places that the user overruled"
    return f"{promotions} of 10 promoted, {right} of {len(places)} right; {loss}"


def gain_where_undisputed(player: Player, model: Any, corrected: list[Sentence]) -> float:
    finder, gains = PhraseFinder(Correction(each, [True] * each.size) for each in corrected), []
    for text in player.dev():
        left_out = [set[int]() for _ in text.sentences]
        for dispute in disputes_in(text, finder):
            left_out[dispute.sentence].update(dispute.units)
        after, before = (f1_of(counts_of(text, predict(each, text), left_out)) for each in (model, BUILTIN))
        gains.append(after - before)
    return fmean(gains)


def timing(pool: list[Sentence]) -> str:
    with new_player(1) as player:
        file = player.file("fixes.txt", (braced(*place) for place in noticed(BUILTIN, pool, 50, Random(1))))
        update = player.timed("data", "add", "fixes", "--task", "segment", "--corrections", file)
        update += player.timed("run", "--update")
    with new_player(1) as player:
        full = player.timed("run", "--profile", "quick", "--task", "segment")
    return f"From `data add` to the new champion: {update:.0f} s. A quick segment run: {full:.0f} s."


def spread(values: list[float]) -> str:
    return f"{fmean(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", default=ORIGIN, help="as for `judou data fetch`")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--timing", action="store_true", help="only time the real commands; it needs an idle machine")
    arguments = parser.parse_args()
    found, columns = domains(arguments.mirror), []
    if arguments.timing:
        print(timing(found["ZX"][0]))
        return
    for name, domain in found.items():
        others = [sentence for other, (_, scored) in found.items() if other != name for sentence in scored]
        seeds = range(1, arguments.seeds + 1)
        runs = [partial_then_harm(domain, others, seed) | reviewed(domain, seed) for seed in seeds]
        columns.append({key: spread([run[key] for run in runs]) for key in runs[0]})
        print(f"{name}: {columns[-1]}\nTen updates: {ten_updates(domain[0])}.", flush=True)
    print(markdown_table(["", *found], [[key, *(column[key] for column in columns)] for key in columns[0]]))


if __name__ == "__main__":
    main()
