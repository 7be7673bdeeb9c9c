"""What changes for users if one model takes another's place. It needs no labels."""

from collections.abc import Iterable

from judou.data.passages import Passage
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.records import Differences
from judou.runtime.taggers import Model
from judou.tasks.base import Task


def differences_on(task: Task, before: Model, after: Model, passages: Iterable[Passage], shown: int) -> Differences:
    """How many of the passages the models treat differently, and the commonest changes."""
    changes, count, different = Mistakes(), 0, 0
    for passage in passages:
        old, new = (task.draft(model, passage.text).sentence for model in (before, after))
        count += 1
        if old.gold != new.gold:
            different += 1
            changes.add_one(old._replace(file=passage.file, line=passage.line), new)
    return Differences(count, different, changes.commonest(shown))
