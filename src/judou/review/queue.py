"""Picks the passages that are most worth a person's time: uncertain, frequent, and unlike each other."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt

from judou.data.formats.corrections import BRACE
from judou.runtime.taggers import Model
from judou.tasks.base import Draft, Task
from judou.tasks.correction import Correction


def pick(
    task: Task, model: Model, texts: Iterable[str], done: Sequence[Correction], top: int
) -> list[tuple[str, Draft]]:
    """The best texts with the model's answers, best first. None is the text of a correction that is `done`.

    A doubt weighs as much as its chances of being wrong in all the texts together. Each pick is the text whose doubts
    weigh most for its length, not counting those that earlier picks have.
    """
    corrected = {each.sentence.fingerprint() for each in done}
    numbers: dict[str, int] = {}
    weights: defaultdict[int, float] = defaultdict(float)
    candidates: dict[str, tuple[tuple[int, ...], float]] = {}
    for text in texts:
        draft = task.draft(model, text)
        doubts = [(numbers.setdefault(key, len(numbers)), chance) for key, chance in task.doubts(draft)]
        for number, chance in doubts:
            weights[number] += chance
        if doubts and _comes_back(task, text, draft) and draft.sentence.fingerprint() not in corrected:
            candidates[text] = tuple({number: None for number, _ in doubts}), sqrt(draft.sentence.size)

    def worth(text: str) -> float:
        own, cost = candidates[text]
        return sum(map(weights.__getitem__, own)) / cost

    # A text's worth only falls, so it is worked out again only when the text comes to the top.
    waiting, picked = sorted((-worth(text), text) for text in candidates), list[str]()
    while waiting and len(picked) < top:
        _, text = heapq.heappop(waiting)
        if waiting and worth(text) < -waiting[0][0]:
            heapq.heappush(waiting, (-worth(text), text))
        else:
            picked.append(text)
            weights.update(dict.fromkeys(candidates[text][0], 0))
    return [(text, task.draft(model, text)) for text in picked]


def _comes_back(task: Task, text: str, draft: Draft) -> bool:
    """Whether `data add` would take the draft for a correction."""
    is_foreign = task.language_check.is_faulty and task.language_check.is_faulty(draft.sentence, text)
    return (
        not is_foreign and not BRACE.search(text) and task.is_labelled(draft.sentence.labelled(), among_partial=False)
    )
