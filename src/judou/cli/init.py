import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judou.cli.console import say


def init(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path(),
    ci: Annotated[
        bool, Option("--ci", help="Add a GitHub workflow that retrains when data or settings change.")
    ] = False,
) -> None:
    """Make a workspace with the starter data. Nothing that is there is overwritten."""
    from judou.workspace.setting_up import WORKFLOW, add_workflow, init_workspace

    root = init_workspace(folder).root
    enter = "" if root == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    say(f"The workspace {root} is ready. To train all models on the starter data: {enter}judou run")
    if ci:
        fate = "is written" if add_workflow(root) else "was there, and is left as it is"
        say(f"{WORKFLOW} {fate}. Its first lines name the variables and secrets that it needs.")
        if not (root / ".git").exists():
            say("GitHub reads workflows only at a repository's root, so make this folder that root.")
