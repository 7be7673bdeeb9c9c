"""How many of the audit's top 200 are sentences that were spoilt on purpose. Run it in a workspace with the corpus."""

import argparse
import time
from collections.abc import Callable
from itertools import accumulate, pairwise
from random import Random

from judou.data.corpora import find_corpora
from judou.data.noise import with_noise
from judou.data.sentences import TextSet
from judou.markdown import markdown_table
from judou.review.audit import find_suspects
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace

RATE, TOP = 0.1, 200


def with_one_boundary_changed(text: TextSet, seed: int) -> TextSet:
    """In a share of the sentences, one random gap opens or closes."""
    random, sentences = Random(seed), list(text.sentences)
    eligible = [index for index, sentence in enumerate(sentences) if sentence.size > 1]
    for index in random.sample(eligible, round(RATE * len(sentences))):
        characters = "".join(sentences[index].words)
        ends = set(accumulate(map(len, sentences[index].words))) ^ {random.randrange(1, len(characters))}
        sentences[index] = sentences[index]._replace(words=[characters[a:b] for a, b in pairwise([0, *sorted(ends)])])
    return text.with_sentences(sentences)


def with_one_mark_lost(text: TextSet, seed: int) -> TextSet:
    random, sentences = Random(seed), list(text.sentences)
    for index in random.sample(range(len(sentences)), round(RATE * len(sentences))):
        labels = list(sentences[index].labels)
        labels[random.choice([place for place, label in enumerate(labels) if label != "O"] or [0])] = "O"
        sentences[index] = sentences[index]._replace(labels=labels)
    return text.with_sentences(sentences)


NOISES: dict[TaskName, dict[str, Callable[[TextSet, int], TextSet]]] = {
    "segment": {
        "random tags": lambda text, seed: with_noise(text, RATE, seed)[0],
        "one boundary changed": with_one_boundary_changed,
    },
    "punctuate": {"one mark lost": with_one_mark_lost},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    corpora = (corpus for task in NOISES for corpus in find_corpora(Workspace.nearest().data, task))
    [corpus] = [each for each in corpora if each.name == arguments.corpus]
    train, *held_out = corpus.sets()
    rows = []
    for name, noise in NOISES[corpus.task].items():
        for seed in arguments.seeds:
            noisy = noise(train, seed)
            spoilt = {id(new) for old, new in zip(train.sentences, noisy.sentences, strict=True) if old != new}
            started = time.perf_counter()
            found = [id(suspect.given) in spoilt for suspect in find_suspects([noisy, *held_out])]
            figures = (100 * sum(found[:TOP]) / TOP, 100 * sum(found) / len(spoilt), time.perf_counter() - started)
            rows.append([name, str(seed), *(f"{figure:.1f}" for figure in figures)])
    print(markdown_table(["noise", "seed", f"% of the top {TOP}", "% of the spoilt listed", "seconds"], rows))


if __name__ == "__main__":
    main()
