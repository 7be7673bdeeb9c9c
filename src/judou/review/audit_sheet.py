"""The audit as a CSV file for a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from judou.review.audit import Suspect

HEADER = ("file", "line", "given", "suggested", "confidence")
HEADER_LINE = ",".join(f'"{name}"' for name in HEADER) + "\n"


def write_sheet(suspects: Iterable[Suspect], path: Path) -> None:
    """Write the suspects as CSV. It starts with a BOM, without which Excel does not read UTF-8."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        sheet = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(HEADER)
        for suspect in suspects:
            given, suggested = suspect.given.labelled(), suspect.suggested.labelled()
            cells = [suspect.given.file, suspect.given.line, _as_text(given), _as_text(suggested)]
            sheet.writerow([*cells, round(suspect.confidence, 4)])


def _as_text(cell: str) -> str:
    """A spreadsheet would run `=…` as a formula, and turn `1/2` into a date."""
    is_safe = cell[0] not in "=+-@＝＋－＠'" and any(map(str.isalpha, cell))
    return cell if is_safe else f"'{cell}"
