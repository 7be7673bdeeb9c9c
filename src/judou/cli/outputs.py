"""Keeps an output option from replacing a file that the same command did not write."""

from pathlib import Path
from typing import Annotated

from typer import Option

from judou.errors import JudouError

Force = Annotated[bool, Option("--force", help="Replace the output file, even if this command did not write it.")]


def check_replaceable(output: Path, opening: str, force: bool) -> None:
    """Refuse a file with content, unless it starts with `opening`, as all that the command writes does."""
    if force or not output.is_file():
        return
    with output.open(encoding="utf-8-sig", errors="replace") as file:
        if file.read(len(opening)) not in ("", opening):
            raise JudouError(f"{output} exists, and this command did not write it. Name another file, or give --force.")
