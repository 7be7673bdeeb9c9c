"""Precision, recall and F1, from 0 to 100. seqeval counts; this module spells its tags."""

from collections.abc import Callable, Iterable, Sequence

from seqeval.metrics import classification_report
from seqeval.scheme import IOBES

from judou.text.bmes import tags_of_length
from judou.text.marks import LABELS

Scores = dict[str, float]
Report = dict[str, dict[str, float]]


def word_scores(
    gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]], is_known: Callable[[str], bool] | None = None
) -> Scores:
    """A word's type follows from its text, so typing words as known or not leaves the micro average as it is."""

    def tags(words: Sequence[str]) -> list[str]:
        kinds = ["IV" if is_known is None or is_known(word) else "OOV" for word in words]
        return [f"{'BIES'[tag]}-{kind}" for w, kind in zip(words, kinds, strict=True) for tag in tags_of_length(len(w))]

    report = _report(list(map(tags, gold)), list(map(tags, predicted)))
    present = [kind for kind in ("IV", "OOV") if is_known and kind in report and report[kind]["support"]]
    return _measures(report["micro avg"]) | {f"recall_{k.lower()}": 100 * float(report[k]["recall"]) for k in present}


def mark_scores(gold: Sequence[str], predicted: Sequence[str]) -> Scores:
    """Micro averages over the six marks, then each mark that occurs or was predicted."""

    def tags(labels: Sequence[str]) -> list[list[str]]:
        return [[label if label == "O" else f"S-{label}" for label in labels]]

    report = _report(tags(gold), tags(predicted))
    scores = _measures(report["micro avg"])
    for label in LABELS:
        if label in report:
            scores |= _measures(report[label], f"{label.lower()}_")
    return scores


def _report(gold: list[list[str]], predicted: list[list[str]]) -> Report:
    return classification_report(gold, predicted, mode="strict", scheme=IOBES, output_dict=True, zero_division=0)


def _measures(row: dict[str, float], prefix: str = "") -> Scores:
    names = {"precision": "precision", "recall": "recall", "f1": "f1-score"}
    return {prefix + ours: 100 * float(row[theirs]) for ours, theirs in names.items()}
