"""The CSV file of results: a row for each seed of each variant on each set."""

import csv
import io
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from judou import storage
from judou.errors import JudouError
from judou.experiments.comparing import Line
from judou.experiments.selection import scored_corpora
from judou.text.marks import LABELS

_KEY = ("experiment", "corpus", "split", "variant", "seed")
_EVERY_CORPUS = ""
_VIEWS = ("/gold_cuts", "/unseen")
_MEASURES = ("precision", "recall", *(f"{label.lower()}_f1" for label in LABELS if label != "O"))
COLUMNS = (
    *_KEY,
    *("f1", "minutes", "baseline", "gain", "gain_low", "gain_high", "encoder", "trained_on", "predictor_accuracy"),
    *_MEASURES,
)

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    if not path.exists():
        return []
    try:
        reader = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig").lstrip(), newline=""), restval="")
        rows = list(reader)
    except (UnicodeDecodeError, csv.Error) as error:
        raise JudouError(f"{path} is not CSV in UTF-8: {error}. Name another file.") from error
    if (reader.fieldnames and not set(_KEY) <= set(reader.fieldnames)) or any(None in row for row in rows):
        raise JudouError(f"{path} is not a comma-separated table with {', '.join(_KEY)}. Name another file.")
    return [row for row in rows if "".join(row.values()).strip()]


def merge_rows(path: Path, experiment: str, lines: list[Line]) -> int:
    """The file's other rows and columns stay, but for test scores of other weights, whose number it returns."""
    outcomes = {
        (experiment, corpus, line.variant, str(seed)): outcome
        for line in lines
        for corpus in (scored_corpora(line.corpora) if line.corpora else [_EVERY_CORPUS])
        for seed, outcome in line.outcomes.items()
    }

    def is_outdated(row: Row) -> bool:
        name = f"{row['corpus']}/{row['split']}"
        for view, corpus in product(_VIEWS, (row["corpus"], _EVERY_CORPUS)):
            variant = row["variant"].removesuffix(view)
            if outcome := outcomes.get((row["experiment"], corpus, variant, row["seed"])):
                return name + row["variant"].removeprefix(variant) not in outcome.scores
        return False

    stored = read_rows(path)
    merged = {tuple(row[column] for column in _KEY): row for row in stored if not is_outdated(row)}
    for row in (row for line in lines for row in _rows_of(experiment, line)):
        merged.setdefault(tuple(row[column] for column in _KEY), {}).update(row)
    columns = dict.fromkeys([*COLUMNS, *(column for row in merged.values() for column in row)])
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(sorted(merged.values(), key=lambda row: (row["experiment"], row["corpus"], row["split"])))
    storage.write_bytes(str(path.absolute()), text.getvalue().encode())
    return sum(map(is_outdated, stored))


def _rows_of(experiment: str, line: Line) -> Iterator[Row]:
    corpus, split, *view = line.name.split("/")
    for seed, outcome in line.outcomes.items():
        scores = outcome.scores[line.name]
        numbers = {name: scores.get(name) for name in ("f1", *_MEASURES)}
        numbers |= {"minutes": outcome.minutes, "predictor_accuracy": outcome.predictor_accuracy}
        numbers |= dict(zip(("gain", "gain_low", "gain_high"), line.gain or [None] * 3, strict=True))
        key = experiment, corpus, split, "/".join([line.variant, *view]), str(seed)
        yield (
            dict(zip(_KEY, key, strict=True))
            | {"baseline": line.baseline, "encoder": outcome.encoder, "trained_on": outcome.trained_on}
            | {name: "" if value is None else f"{value:.3f}" for name, value in numbers.items()}
        )
