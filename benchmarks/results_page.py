"""Writes the tables of docs/results.md that come from results.csv and published.yaml.

Each table stands between `<!-- measured EXPERIMENT SPLIT [VARIANT…] -->` and `<!-- end -->`.
"""

import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

from judou.evaluation.bootstrap import Gain, widened_for_seeds
from judou.experiments.comparing import CONFIDENCE
from judou.experiments.sheet import Row, read_rows
from judou.markdown import markdown_table
from judou.yaml_files import parse_yaml

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/results.md"
PUBLISHED = parse_yaml((HERE / "published.yaml").read_bytes())

_BLOCK = re.compile(r"(<!-- measured (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
_GAIN_COLUMNS = ("gain", "gain_low", "gain_high")


def signed(value: float) -> str:
    """The value with two decimals and its sign."""
    return f"{value:+z.2f}".replace("-", "−")


def gain_of(seeds: list[Row], rows: list[Row]) -> Gain | None:
    """One variant's gain over all its seeds. `rows` hold its baseline's scores on the same split.

    A stored gain covers only the seeds that ran in one workspace. Where there are several, the narrowest interval
    is widened by the spread among all the seeds.
    """
    compared = [row for row in seeds if row["gain"]]
    stored = [Gain(*(float(row[column]) for column in _GAIN_COLUMNS)) for row in compared]
    if len(set(stored)) < 2:
        return next(iter(stored), None)
    f1s = {(row["corpus"], row["variant"], row["seed"]): float(row["f1"]) for row in rows}
    try:
        gains = [float(row["f1"]) - f1s[row["corpus"], row["baseline"], row["seed"]] for row in compared]
    except KeyError:  # The baseline was run again, and has no score on this set yet.
        return None
    return widened_for_seeds(min(stored, key=lambda gain: gain.high - gain.low), gains, (1 + CONFIDENCE) / 2)


def cell(seeds: list[Row], rows: list[Row]) -> str:
    """A variant's gain with its interval or, where it has none, its mean F1 and the seeds' standard deviation."""
    if gain := gain_of(seeds, rows):
        return "{} ({} to {})".format(*map(signed, gain))
    f1s = [float(row["f1"]) for row in seeds]
    return f"{fmean(f1s):.2f}" + (f" ± {stdev(f1s):.2f}" if len(f1s) > 1 else "")


def measured(rows: list[Row], experiment: str, split: str, *variants: str) -> str:
    """A table with a column for each corpus, and a line for each variant named, or for all if none is named."""
    rows = [row for row in rows if (row["experiment"], row["split"]) == (experiment, split)]
    seeds: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        seeds[row["variant"]][row["corpus"]].append(row)
    missing = [variant for variant in variants if variant not in seeds]
    if missing or not rows:
        raise SystemExit(f"results.csv has no {split} rows of {' '.join([experiment, *missing])}.")
    lines = {
        f"`{variant}`": {corpus: cell(each, rows) for corpus, each in seeds[variant].items()}
        for variant in variants or seeds
    }
    corpora = list(dict.fromkeys(corpus for cells in lines.values() for corpus in cells))
    if split == "test":
        for label, figures in PUBLISHED.get(experiment, {}).items():
            lines[label] = {corpus: f"{figure:.2f}" for corpus, figure in figures.items()}
    body = [[label, *(cells.get(corpus, "") for corpus in corpora)] for label, cells in lines.items()]
    return markdown_table([f"`{experiment}`, {split} F1", *corpora], body)


def filled(page: str, rows: list[Row]) -> str:
    """The page with each of its marked tables written anew."""
    return _BLOCK.sub(lambda found: f"{found[1]}\n{measured(rows, *found[2].split())}\n\n{found[3]}", page)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text("utf-8"), read_rows(HERE / "results.csv")), "utf-8")
