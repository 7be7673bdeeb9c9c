"""Which data and tasks a run trains on."""

from judou.cli.console import say
from judou.corpus.corpora import Corpus, find_corpora, with_raw_text
from judou.corpus.domains import corpora_to_adapt_to
from judou.corpus.past import past_corpora
from judou.corpus.setting_up import version_data
from judou.corpus.versions import object_store
from judou.errors import JudouError
from judou.settings.schema import TASKS, Settings, Task
from judou.stages.pointer import Pointer
from judou.workspace import Workspace


def current_pointer(workspace: Workspace, settings: Settings, only: Task | None = None) -> Pointer:
    """Versions `data/` as it lies now."""
    data_hash = version_data(workspace)
    tasks = [task for task in ([only] if only else TASKS) if trains(task, find_corpora(workspace.data, task), settings)]
    return _pointer(data_hash, object_store(workspace.root), settings, tasks)


def stored_pointer(data_hash: str, store: str, settings: Settings) -> Pointer:
    tasks = []
    for task in TASKS:
        with past_corpora(store, data_hash, task) as corpora:
            tasks += [task] if trains(task, corpora, settings) else []
    return _pointer(data_hash, store, settings, tasks)


def _pointer(data_hash: str, store: str, settings: Settings, tasks: list[Task]) -> Pointer:
    if not tasks:
        raise JudouError("There is nothing to train on. Use `judou data add` or `judou data fetch`.")
    return Pointer(data_hash=data_hash, store=store, settings=settings, tasks=tasks)


def trains(task: Task, corpora: list[Corpus], settings: Settings) -> bool:
    """A wrong criterion, or adaptation with no raw text, is caught now, and not hours in."""
    criteria = sorted({corpus.manifest.criterion for corpus in corpora if corpus.manifest.trains})
    if not criteria:
        say(f"The task {task} is left out: none of its corpora has a train split.")
    elif task == "segment" and settings.default_criterion not in criteria:
        raise JudouError(
            f"No corpus teaches the default_criterion {settings.default_criterion!r}. "
            f"In judou.yaml, set it to one of: {', '.join(criteria)}."
        )
    elif task == "segment" and settings.adaptation.method != "none":
        corpora_to_adapt_to(with_raw_text(corpora), settings.adaptation.corpora)
    return bool(criteria)
