"""How the champions' time grows with the text, and their memory with the calls. Run it in a trained workspace."""

from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import Any

import psutil
from contenders import timed
from measuring import own_set

import judou
from judou.markdown import markdown_table
from judou.models import MODELS

SMALL = {"segment": 2000, "fast": 300_000, "punctuate": 1000}  # characters or syllables
CALLS, LONGEST_CALL, LINE = 5000, 60, 30


def growth(call: Callable[[Any], Any], tenths: list[Any], whole: Any) -> str:
    """Against the mean of all ten tenths, so that both sides read the same text and meet as much noise."""
    before, at_once, after = (
        sum(timed(call, text)[1] for text in texts) for texts in (tenths[:5], [whole], tenths[5:])
    )
    return f"{10 * at_once / (before + after):.1f}"


def main() -> None:
    rows = []
    for branch, kind in MODELS.items():
        name, task = kind.name, kind.task.name
        model = judou.load(f"models:/{name}@champion")
        one, many = (model.cut, model.cut_many) if task == "segment" else (model.restore, model.restore_many)
        words = [word for sentence in own_set(task, "train").sentences for word in sentence.words]
        units, join = ([*filter(str.isalnum, "".join(words))], "".join) if task == "segment" else (words, " ".join)

        random, resident = Random(0), []
        for call in range(1, CALLS + 1):
            start = random.randrange(len(units) - LONGEST_CALL)
            one(join(units[start : start + random.randint(1, LONGEST_CALL)]))
            if call in (CALLS // 5, CALLS // 2, CALLS):
                resident.append(psutil.Process().memory_info().rss / 1e6)
        size = SMALL[branch]
        whole = list(islice(cycle(units), 10 * size))
        texts = [*(whole[start : start + size] for start in range(0, len(whole), size)), whole]
        *lines, all_lines = (
            [join(text[start : start + LINE]) for start in range(0, len(text), LINE)] for text in texts
        )
        *line, long_line = map(join, texts)
        ratios = growth(lambda texts, many=many: list(many(texts)), lines, all_lines), growth(one, line, long_line)
        rows.append([name, *ratios, *(f"{later - resident[0]:+.1f}" for later in resident[1:])])
    header = ["time for 10× the lines", "for a line 10× as long", "MB from call 1,000 to 2,500", "to 5,000"]
    print(markdown_table(["model", *header], rows))


if __name__ == "__main__":
    main()
