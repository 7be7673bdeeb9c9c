"""Measures one model in a process of its own, so that load time and memory are its own too.

`measuring.measure` starts it. Nothing heavy is imported before the clock starts.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

One = Callable[[str], Any]
Many = Callable[[list[str]], list[Any]]

SHORT = {"zh": "我们明天上午去图书馆借几本小说。", "vi": "hôm nay trời mưa to nên chúng tôi ở nhà"}
ROUNDS = 3


def _calls(model: Any) -> tuple[One, Many]:
    one, many = (model.cut, model.cut_many) if hasattr(model, "cut") else (model.restore, model.restore_many)
    return one, lambda texts: list(many(texts))


def load(kind: str, path: str, threads: int) -> tuple[One, Many]:
    """Each peer gets its fastest way in: a batch call where it has one, else a loop shared among the threads."""
    if kind == "judou":
        import judou

        return _calls(judou.load(path, threads=threads))
    if kind == "torch":
        import torch

        from judou.models.tagger.network import Tagger

        torch.set_num_threads(threads)
        return _calls(Tagger.load(Path(path)).as_model())
    if kind == "perceptron":
        os.environ["RAYON_NUM_THREADS"] = str(threads)
        from ltp_extension.perceptron import CWSModel

        model = CWSModel(path)
        return model.predict, lambda texts: model.batch_predict(texts, parallelism=threads > 1)
    cut = __import__("jieba").lcut if kind == "jieba" else __import__("rjieba").cut
    return cut, lambda texts: _shared(cut, texts, threads)


def _shared(cut: One, texts: list[str], threads: int) -> list[Any]:
    if threads == 1:
        return list(map(cut, texts))
    from concurrent.futures import ThreadPoolExecutor

    parts = [texts[start : start + 1000] for start in range(0, len(texts), 1000)]
    with ThreadPoolExecutor(threads) as pool:
        return [words for part in pool.map(lambda part: list(map(cut, part)), parts) for words in part]


def timed(call: Callable[[Any], Any], argument: Any) -> tuple[float, float]:
    """CPU seconds of all threads, and seconds on the clock."""
    cpu, wall = time.process_time(), time.perf_counter()
    result = call(argument)
    seconds = time.process_time() - cpu, time.perf_counter() - wall
    del result  # freed after the clock has stopped
    return seconds


def run(kind: str, path: str, threads: int, language: str, texts: str) -> dict[str, Any]:
    started = time.perf_counter()
    one, many = load(kind, path, threads)
    one(SHORT[language])  # jieba loads at its first call
    figures: dict[str, Any] = {"load": time.perf_counter() - started}
    figures["latency"] = statistics.median(timed(one, SHORT[language])[1] for _ in range(100))
    figures["megabytes"] = psutil.Process().memory_info().rss / 1e6
    job = json.loads(Path(texts).read_bytes())
    characters = sum(map(len, job["timed"]))
    cpu, wall = map(statistics.median, zip(*(timed(many, job["timed"]) for _ in range(ROUNDS)), strict=True))
    return figures | {"per_cpu": characters / cpu, "per_second": characters / wall, "answers": many(job["scored"])}


if __name__ == "__main__":
    print(json.dumps(run(**json.loads(sys.argv[1]))))
