"""Word F1, and recall in and out of vocabulary."""

from collections.abc import Callable, Iterable, Sequence

from judou.tasks.base import Scores
from judou.tasks.metrics import measures, strict_report
from judou.text.bmes import tags_of_length


def word_scores(
    gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]], is_known: Callable[[str], bool] | None = None
) -> Scores:
    """Word precision, recall and F1. With `is_known`, also the recall of known and of unknown words.

    Typing each word as known or not leaves the micro average as it is.
    """

    def tags(words: Sequence[str]) -> list[str]:
        kinds = ["IV" if is_known is None or is_known(word) else "OOV" for word in words]
        return [f"{'BIES'[tag]}-{kind}" for w, kind in zip(words, kinds, strict=True) for tag in tags_of_length(len(w))]

    report = strict_report(list(map(tags, gold)), list(map(tags, predicted)))
    present = [kind for kind in ("IV", "OOV") if is_known and kind in report and report[kind]["support"]]
    return measures(report["micro avg"]) | {f"recall_{k.lower()}": 100 * float(report[k]["recall"]) for k in present}
