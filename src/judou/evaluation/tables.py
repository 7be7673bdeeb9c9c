"""Results as a table."""

from collections.abc import Sequence

from judou.evaluation.records import Mistake, Result
from judou.markdown import markdown_table
from judou.text.marks import LABELS

_MEASURES = {"precision": "precision", "recall": "recall", "f1": "F1", "recall_iv": "IV recall"}
_MEASURES |= {"recall_oov": "OOV recall"} | {f"{label.lower()}_f1": label for label in LABELS}
_MEASURES |= {"case_f1": "case", "calibration_error": "ECE"}


def score_tables(results: Sequence[Result]) -> list[str]:
    """The results as a Markdown table, and then their notes. The column of a mark, or of the case, is its F1."""
    shown = [key for key in _MEASURES if any(key in result.scores for result in results)]
    rows = [[r.name, *(f"{r.scores[key]:.2f}" if key in r.scores else "-" for key in shown)] for r in results]
    notes = "\n".join(dict.fromkeys(f"- {note}" for result in results for note in result.notes))
    return [markdown_table(["set", *map(_MEASURES.__getitem__, shown)], rows), *([notes] if notes else [])]


def change_table(changes: Sequence[Mistake]) -> str:
    """A row for each kind of difference between two models, with the first place that shows it."""
    rows = [
        [
            f"{each.count:,}",
            " ".join(each.gold),
            " ".join(each.predicted),
            f"{each.before} [{' '.join(each.predicted)}] {each.after}".strip(),
        ]
        for each in changes
    ]
    return markdown_table(["times", "before", "after", "for example"], rows, text_columns=4)
