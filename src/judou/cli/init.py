import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from judou.cli.console import say


def init(folder: Annotated[Path, Argument(metavar="[DIR]")] = Path()) -> None:
    """Make a workspace with the starter data. Nothing that is there is overwritten."""
    from judou.corpus.setting_up import init_workspace

    root = init_workspace(folder).root
    enter = "" if root == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    say(f"The workspace {root} is ready. Train both models with: {enter}judou run")
