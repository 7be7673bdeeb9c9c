"""The built-in segmenter beside rjieba and jieba: accuracy, speed and start-up. Run it on an idle machine."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median

import jieba
import rjieba
from measuring import catalogue_test, model_arguments, unspaced, word_f1

import judou
from judou.markdown import markdown_table

TEST_SETS = ("pku", "msra", "ctb6", "sxu", "cnc", "zx", "fiction", "dermatology", "patents")
QUERY_LENGTH, ROUNDS = 12, 5

Cut = Callable[[str], list[str]]

# `ru_maxrss` would count the memory of the process that started it.
_START = """
import time
started = time.perf_counter()
import {package}
list({package}.cut("我们明天上午去图书馆"))
print(time.perf_counter() - started, open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def accuracy(cuts: dict[str, Cut], mirror: str) -> str:
    gold = [catalogue_test(name, mirror) for name in TEST_SETS]
    scores = {name: [word_f1(each, list(map(cut, unspaced(each)))) for each in gold] for name, cut in cuts.items()}
    rows = [[name, *(f"{score:.1f}" for score in each), f"{fmean(each):.2f}"] for name, each in scores.items()]
    return markdown_table(["word F1", *TEST_SETS, "mean"], rows)


def call_each(cut: Cut, texts: list[str]) -> None:
    for text in texts:
        cut(text)


def median_seconds(jobs: dict[str, Callable[[], object]], clock: Callable[[], float]) -> dict[str, float]:
    """The jobs take turns, so that a slow moment of the machine falls on all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            started = clock()
            job()
            seconds[name].append(clock() - started)
    return {name: median(each) for name, each in seconds.items()}


def commonest_words() -> list[str]:
    """jieba's 100,000 commonest entries, which match nearly everywhere: a hard case."""
    rows = [line.split() for line in Path(jieba.__file__).with_name("dict.txt").read_text("utf-8").splitlines()]
    return [row[0] for row in sorted(rows, key=lambda row: -int(row[1]))[:100_000]]


def speed(cuts: dict[str, Cut], texts: list[str]) -> str:
    queries = [text[:QUERY_LENGTH] for text in texts if len(text) >= QUERY_LENGTH]
    rows = {name: [name] for name in cuts}
    for inputs in (texts, queries):
        seconds = median_seconds(
            {name: partial(call_each, cut, inputs) for name, cut in cuts.items()}, time.process_time
        )
        for name, each in seconds.items():
            figure = sum(map(len, texts)) / each / 1e6 if inputs is texts else each / len(queries) * 1e6
            rows[name] += [f"{figure:.2f}", f"{seconds['rjieba'] / each:.2f}"]
    header = ["million characters a CPU second", "× rjieba's speed", "µs a query", "× rjieba's speed"]
    return markdown_table(["a call for each text", *header], list(rows.values()))


def threads(texts: list[str]) -> str:
    models = {str(count): judou.load("builtin:segmenter", threads=count) for count in (1, 2)}
    jobs = {count: partial(stream, model.cut_many, texts * 4) for count, model in models.items()}
    seconds = median_seconds(jobs, time.perf_counter)
    rows = [
        [count, f"{4 * sum(map(len, texts)) / each / 1e6:.2f}", f"{seconds['1'] / each:.2f}"]
        for count, each in seconds.items()
    ]
    return markdown_table(["threads of `cut_many`", "million characters a second", "× one thread"], rows)


def stream(cut_many: Callable[[list[str]], object], texts: list[str]) -> None:
    for _ in cut_many(texts):
        pass


def start_up() -> str:
    rows = []
    for package in ("judou", "rjieba", "jieba"):
        command = [sys.executable, "-c", _START.format(package=package)]
        runs = [subprocess.check_output(command, stderr=subprocess.DEVNULL).split() for _ in range(ROUNDS)]
        seconds, kilobytes = (median(map(float, column)) for column in zip(*runs, strict=True))
        rows.append([package, f"{seconds:.3f}", f"{kilobytes / 1024:.0f}"])
    return markdown_table(["", "import, load and first cut, s", "peak memory, MiB"], rows)


if __name__ == "__main__":
    mirror, others = model_arguments(__doc__)
    cuts = {"judou": judou.cut, "rjieba": rjieba.cut, "jieba": jieba.lcut}
    print(accuracy(cuts | {other: judou.load(other).cut for other in others}, mirror), end="\n\n", flush=True)
    texts = unspaced(catalogue_test("cnc", mirror))
    cuts["judou, with 100,000 entries"] = judou.load("builtin:segmenter").with_words(commonest_words()).cut
    print(speed(cuts, texts), threads(texts), start_up(), sep="\n\n")
