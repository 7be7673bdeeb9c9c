"""F1 over the marks, and of each."""

from collections.abc import Sequence

from judou.tasks.base import Scores
from judou.tasks.metrics import measures, strict_report
from judou.text.marks import LABELS


def mark_scores(gold: Sequence[str], predicted: Sequence[str]) -> Scores:
    """Micro averages over the six marks, then each mark that occurs or was predicted."""

    def tags(labels: Sequence[str]) -> list[list[str]]:
        return [[label if label == "O" else f"S-{label}" for label in labels]]

    report = strict_report(tags(gold), tags(predicted))
    scores = measures(report["micro avg"])
    for label in LABELS:
        if label in report:
            scores |= measures(report[label], f"{label.lower()}_")
    return scores
