"""The CSV file of results: a row for each seed of each variant on each set."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from judou import storage
from judou.errors import JudouError
from judou.experiments.comparing import Line
from judou.experiments.outcomes import Outcome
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
    """The rows of a results file; none if it does not exist. A file of another kind is an error."""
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


def merge_rows(path: Path, experiment: str, lines: list[Line]) -> list[str]:
    """Add the lines' rows to the file. Its other rows and columns stay, and so does every test score.

    Where a cell now has another model, the old model's rows move to a variant of their own. Returns those variants.
    """
    outcomes = {
        (corpus, line.variant, str(seed)): outcome
        for line in lines
        for corpus in (scored_corpora(line.corpora) if line.corpora else [_EVERY_CORPUS])
        for seed, outcome in line.outcomes.items()
    }
    stored = read_rows(path)
    ours = [row for row in stored if row["experiment"] == experiment]
    cells: dict[tuple[str, int], tuple[Outcome, list[Row]]] = {}
    for row in ours:
        variant, _ = _variant_and_view(row)
        keys = ((corpus, variant, row["seed"]) for corpus in (row["corpus"], _EVERY_CORPUS))
        if outcome := next((outcomes[key] for key in keys if key in outcomes), None):
            cells.setdefault((variant, id(outcome)), (outcome, []))[1].append(row)
    outdated: dict[str, list[Row]] = defaultdict(list)
    for (variant, _), (outcome, rows) in cells.items():
        if any(row["split"] == "test" for row in rows) and not _are_scores_of(rows, outcome):
            outdated[variant] += rows
    set_aside = [_set_aside(rows, variant, ours) for variant, rows in outdated.items()]

    merged = {tuple(row[column] for column in _KEY): row for row in stored}
    for row in (row for line in lines for row in _rows_of(experiment, line)):
        merged.setdefault(tuple(row[column] for column in _KEY), {}).update(row)
    columns = dict.fromkeys([*COLUMNS, *(column for row in merged.values() for column in row)])
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(sorted(merged.values(), key=lambda row: (row["experiment"], row["corpus"], row["split"])))
    storage.write_bytes(str(path.absolute()), text.getvalue().encode())
    return set_aside


def _variant_and_view(row: Row) -> tuple[str, str]:
    view = next((view for view in _VIEWS if row["variant"].endswith(view)), "")
    return row["variant"].removesuffix(view), view


def _are_scores_of(rows: list[Row], outcome: Outcome) -> bool:
    """Whether the outcome has some of these rows' sets, and the same F1 on each of those."""
    names = (f"{row['corpus']}/{row['split']}{_variant_and_view(row)[1]}" for row in rows)
    shared = [(row, outcome.scores[name]) for row, name in zip(rows, names, strict=True) if name in outcome.scores]
    # A spreadsheet saves 50.000 as 50.
    return bool(shared) and all(row.get("f1") in (f"{s['f1']:.3f}", f"{round(s['f1'], 3):g}") for row, s in shared)


def _set_aside(rows: list[Row], variant: str, all_rows: list[Row]) -> str:
    """Move the rows to a variant that no row has yet, and return its name."""
    taken = {_variant_and_view(row)[0] for row in all_rows}
    names = (f"{variant} (earlier {number})" for number in count(1))
    name = next(each for each in names if each not in taken)
    for row in rows:
        row["variant"] = name + _variant_and_view(row)[1]
    return name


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
