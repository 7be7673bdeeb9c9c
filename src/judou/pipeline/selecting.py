"""Which data and tasks a run trains on."""

from collections.abc import Callable

from judou.data.corpora import Corpus, find_corpora, with_raw_text
from judou.data.dvc_store import object_store
from judou.data.past_versions import past_corpora
from judou.errors import JudouError
from judou.models import model_named
from judou.models.fast_punctuator import FAST_PUNCTUATOR
from judou.models.segmenter.domains import corpora_to_adapt_to
from judou.pipeline.run_spec import RunSpec
from judou.settings.schema import Settings
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace
from judou.workspace.setting_up import version_data

Say = Callable[[str], None]


def current_run_spec(
    workspace: Workspace,
    settings: Settings,
    only: TaskName | None = None,
    say: Say = lambda _: None,
    model: str | None = None,
) -> RunSpec:
    """Version `data/` as it is now, and return the spec of a run that trains one task, one model or all on it."""
    kind = model_named(model) if model else None
    if kind and only not in (None, kind.task.name):
        raise JudouError(f"The {kind.name} is no model of the task {only}. Leave out --task.")
    data_hash = version_data(workspace)
    wanted = [kind.task.name] if kind else [only] if only else list(TASKS)
    tasks = [task for task in wanted if can_train(task, find_corpora(workspace.data, task), settings, say)]
    spec = _run_spec(data_hash, object_store(workspace.root), settings, tasks)
    return spec.model_copy(update={"branches": [kind.branch]}) if kind else spec


def stored_run_spec(data_hash: str, store: str, settings: Settings, say: Say) -> RunSpec:
    """The spec of a run that trains on a version in a DVC cache or remote."""
    tasks = []
    for task in TASKS:
        with past_corpora(store, data_hash, task) as corpora:
            tasks += [task] if can_train(task, corpora, settings, say) else []
    return _run_spec(data_hash, store, settings, tasks)


def can_train(task: TaskName, corpora: list[Corpus], settings: Settings, say: Say) -> bool:
    """Whether the task has training text. Settings that do not fit its data are refused now, and not hours in."""
    criteria = sorted({corpus.manifest.criterion for corpus in corpora if corpus.manifest.trains})
    if not criteria:
        say(f"The task {task} is left out: none of its corpora has a train split.")
        return False
    if TASKS[task].has_criteria and settings.default_criterion not in criteria:
        raise JudouError(
            f"No corpus teaches the default_criterion {settings.default_criterion!r}. "
            f"In judou.yaml, set it to one of: {', '.join(criteria)}."
        )
    if TASKS[task].uses_raw_text and settings.adaptation.method != "none":
        corpora_to_adapt_to(with_raw_text(corpora), settings.adaptation.corpora)
    if task == FAST_PUNCTUATOR.task.name:
        settings.fast_punctuator.check_corpora([corpus.name for corpus in corpora if corpus.manifest.trains])
    return True


def _run_spec(data_hash: str, store: str, settings: Settings, tasks: list[TaskName]) -> RunSpec:
    if not tasks:
        raise JudouError("There is nothing to train on. Use `judou data add` or `judou data fetch`.")
    return RunSpec(data_hash=data_hash, store=store, settings=settings, tasks=tasks)
