"""Precision, recall and F1, from 0 to 100. seqeval counts, and each task spells its tags."""

from judou.tasks.base import Scores


def strict_report(gold: list[list[str]], predicted: list[list[str]]) -> dict[str, dict[str, float]]:
    """seqeval's figures for each type of IOBES tag, and their averages."""
    # Importing it takes a second, which the settings and the command line are spared.
    from seqeval.metrics import classification_report
    from seqeval.scheme import IOBES

    return classification_report(gold, predicted, mode="strict", scheme=IOBES, output_dict=True, zero_division=0)


def measures(row: dict[str, float], prefix: str = "") -> Scores:
    """One row of the report, under our names."""
    names = {"precision": "precision", "recall": "recall", "f1": "f1-score"}
    return {prefix + ours: 100 * float(row[theirs]) for ours, theirs in names.items()}
