"""F1 over the marks and of each, and the counts for that of the capitals."""

from collections.abc import Callable, Sequence
from itertools import islice

from judou.tasks.base import Scores
from judou.tasks.metrics import measures, strict_report
from judou.tasks.sentence import Sentence
from judou.text.casing import UNKNOWN, case_labels, first_spoken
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


def case_counts(sentences: Sequence[Sentence], spell: Callable[[list[str]], list[str]]) -> list[tuple[int, int]]:
    """Counts the words with a capital inside each sentence. A sentence's first word has one in any case."""
    labels = [case_labels(sentence.words) for sentence in sentences]
    if all(case == UNKNOWN for each in labels for case in each):
        return []
    spelt, counts = iter(spell([word for sentence in sentences for word in sentence.words])), []
    for sentence, cases in zip(sentences, labels, strict=True):
        rows = list(zip(sentence.words, islice(spelt, len(cases)), cases, strict=True))[
            first_spoken(sentence.words) + 1 :
        ]
        pairs = [(word, ours) for word, ours, case in rows if case != UNKNOWN]
        right = sum(word == ours != word.lower() for word, ours in pairs)
        counts.append((right, sum(each != each.lower() for pair in pairs for each in pair)))
    return counts
