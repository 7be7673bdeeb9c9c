"""What differs between segmenting and punctuating. Other code asks a task, and never compares its name."""

from judou.tasks.base import Task
from judou.tasks.punctuate import Punctuation
from judou.tasks.segment import Segmentation
from judou.tasks.sentence import TaskName

TASKS: dict[TaskName, Task] = {task.name: task for task in (Segmentation(), Punctuation())}


def task_named(name: str) -> Task:
    """The task that a stored file names."""
    return next(task for task in TASKS.values() if task.name == name)


def task_of(model: object) -> Task:
    """The task of a loaded model."""
    return next(task for task in TASKS.values() if hasattr(model, task.method))
