"""The time and memory of `data add` and then `data validate`, for 70,000 and for 700,000 sentences.

Each sentence is half of one of FILE's and half of another, so that few repeat.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from judou.data.formats.reading import read_file
from judou.markdown import markdown_table


def judou(*arguments: str, cwd: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "judou", *arguments], cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"judou {' '.join(arguments)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def measure(source: list[list[str]], size: int) -> list[str]:
    random = Random(0)
    with TemporaryDirectory() as folder:
        with Path(folder, "text.txt").open("w", encoding="utf-8") as file:
            for first, second in (random.sample(source, 2) for _ in range(size)):
                print(*first[: len(first) // 2], *second[len(second) // 2 :], file=file)
        megabytes = Path(folder, "text.txt").stat().st_size / 1e6
        judou("init", cwd=folder)
        add = judou("data", "add", "large", "--task", "segment", "--train", "text.txt", cwd=folder)
        validate = judou("data", "validate", "--task", "segment", cwd=folder)
    figures = (size, megabytes, add[0], validate[0], add[0] + validate[0], max(add[1], validate[1]))
    return [f"{figure:,.0f}" for figure in figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="Segmented Chinese.")
    source = [sentence.words for sentence in read_file(parser.parse_args().file, "segment")[1]]
    rows = [measure(source, size) for size in (70_000, 700_000)]
    print(markdown_table(["sentences", "file, MB", "add, s", "validate, s", "both, s", "peak MB"], rows, 0))


if __name__ == "__main__":
    main()
