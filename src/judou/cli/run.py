import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from judou import load
from judou.cli.console import say
from judou.cli.options import Assignments, Profile
from judou.corpus.corpora import Corpus, find_corpora
from judou.corpus.setting_up import version_data
from judou.errors import JudouError
from judou.settings.schema import MODEL_NAMES, TASKS, Settings, Task
from judou.workspace import Workspace

_SAMPLES: dict[Task, str] = {
    "segment": "我们明天上午去图书馆借几本小说。",
    "punctuate": "hôm nay trời mưa to nên chúng tôi ở nhà bạn có muốn đến chơi không",
}


def run(
    profile: Profile = None,
    task: Annotated[Task | None, Option(help="Run only this task's stages.")] = None,
    assignments: Assignments = None,
    cache: Annotated[bool, Option(help="Reuse the stages whose inputs are unchanged.")] = True,
    register: Annotated[bool, Option(help="Register the models, and promote those that are better.")] = True,
) -> None:
    """Validate the data, train, score and register: the whole DAG, on this machine."""
    workspace = Workspace.nearest()
    settings = workspace.settings(profile, assignments or ())
    with workspace.locked("run"):
        data_hash = version_data(workspace)
        corpora = _trainable(workspace, settings, task)
        from judou_pipelines.forecast import forecast
        from judou_pipelines.local import run_locally
        from judou_pipelines.progress import Progress, finished_keys

        say(f"Profile {settings.profile}, data {data_hash}.")
        work: dict[str, float] = {}
        for each, own in corpora.items():
            ahead = forecast(each, [text for corpus in own for text in corpus.sets()], settings)
            say(ahead.data_use)
            work |= ahead.work
        progress = Progress(say, work, finished_keys(workspace.state) if cache else set())
        folder = run_locally(workspace, settings, data_hash, list(corpora), progress, cache, register)
    _conclude(folder, starter=any(corpus.manifest.starter for own in corpora.values() for corpus in own))


def _trainable(workspace: Workspace, settings: Settings, only: Task | None) -> dict[Task, list[Corpus]]:
    """The corpora of each task that has training text. A wrong criterion is caught now, and not hours in."""
    corpora = {}
    for task in [only] if only else TASKS:
        own = find_corpora(workspace.data, task)
        criteria = sorted({corpus.manifest.criterion for corpus in own if corpus.manifest.trains})
        if not criteria:
            say(f"The task {task} is left out: none of its corpora has a train split.")
            continue
        if task == "segment" and settings.default_criterion not in criteria:
            raise JudouError(
                f"No corpus teaches the default_criterion {settings.default_criterion!r}. "
                f"In judou.yaml, set it to one of: {', '.join(criteria)}."
            )
        corpora[task] = own
    if not corpora:
        raise JudouError("There is nothing to train on. Use `judou data add` or `judou data fetch`.")
    return corpora


def _conclude(folder: Path, starter: bool) -> None:
    from judou.stages.documents import REPORT, History

    print(f"\n{(folder / REPORT).read_text('utf-8')}\n## Try it\n")
    for record in History.read(folder).records:
        if record.stage == "register":
            reference, sample = record.summary["model"], _SAMPLES[record.task]
            model = load(reference)
            chosen = (
                ""
                if reference == f"models:/{MODEL_NAMES[record.task]}@champion"
                else f" --model {shlex.quote(reference)}"
            )
            print(f"$ echo '{sample}' | judou {record.task}{chosen}")
            print(" ".join(model.cut(sample)) if record.task == "segment" else model.restore(sample), end="\n\n")
    print("$ judou models list\n$ judou ui")
    if starter:
        print("$ judou data fetch udc    # a real corpus; `judou data add` takes your own")
    say(f"\nThe report and the log are in {folder}")
