from typing import Annotated

from typer import Option

from judou.cli.console import printable, say
from judou.cli.options import OnlyTask
from judou.data.corpora import find_corpora
from judou.errors import JudouError
from judou.pipeline.selecting import can_train
from judou.plurals import counted
from judou.settings.schema import Settings
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace
from judou.workspace.setting_up import ensure_data


def validate(
    task: OnlyTask = None, strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False
) -> None:
    """Check the data as a run would, with no training. The exit status is 1 if it has an error."""
    workspace = Workspace.nearest()
    settings = workspace.settings()
    ensure_data(workspace)
    errors, warned = [], 0
    for each in [task] if task else TASKS:
        try:
            warned += _check(workspace, each, settings)
        except JudouError as error:
            errors.append(str(error))
    if errors:
        raise JudouError("\n".join(errors))
    if strict and warned:
        raise JudouError("The data has warnings, and --strict allows none.")


def _check(workspace: Workspace, task: TaskName, settings: Settings) -> int:
    """Returns the number of warnings."""
    from judou.data.validation import validator

    corpora = find_corpora(workspace.data, task)
    can_train(task, corpora, settings, say)
    try:
        valid = validator.validate(corpora, settings.keep_overlap)
    except validator.InvalidData as invalid:
        _warn(invalid.warnings)
        raise
    _warn(warnings := valid.messages(settings.keep_overlap))
    sentences = sum(len(text.sentences) for text in valid.sets)
    corrections = f" and {counted(len(valid.corrections), 'correction')}" * bool(valid.corrections)
    print(
        f"{task}: {sentences:,} sentences in {len(valid.sets)} sets{corrections} are valid; warnings: {len(warnings)}."
    )
    return len(warnings)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(printable(f"Warning: {warning}"))
