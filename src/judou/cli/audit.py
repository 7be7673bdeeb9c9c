from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import print_table, say
from judou.cli.options import OnlyTask
from judou.cli.outputs import Force, check_replaceable
from judou.data.corpora import find_corpora
from judou.errors import JudouError
from judou.tasks import TASKS
from judou.workspace import Workspace
from judou.workspace.setting_up import ensure_data


def audit(
    task: OnlyTask = None,
    top: Annotated[int, Option(min=1, help="Rows to print. The CSV has all.")] = 20,
    output: Annotated[Path | None, Option("--output", "-o", help="The CSV; .judou/audit.csv if left out.")] = None,
    force: Force = False,
) -> None:
    """Rank the labelled sentences that are most likely wrong. The data is never changed."""
    from judou.review.audit import find_suspects
    from judou.review.audit_sheet import HEADER, HEADER_LINE, write_sheet

    workspace = Workspace.nearest()
    output = output or workspace.state / "audit.csv"
    if output.resolve().is_relative_to(workspace.data.resolve()):
        raise JudouError(f"{output} lies in data/, which an audit never changes. Choose another --output.")
    if output.suffix.lower() != ".csv" or output.is_dir() or not output.parent.is_dir():
        raise JudouError(f"--output takes a .csv file in a folder that exists; got {output}.")
    check_replaceable(output, HEADER_LINE, force)
    ensure_data(workspace)
    corpora = [corpus for each in ([task] if task else TASKS) for corpus in find_corpora(workspace.data, each)]
    suspects = find_suspects([text for corpus in corpora for text in corpus.sets()], say)
    write_sheet(suspects, output)
    rows = [[s.given.file, str(s.given.line), *s.excerpts(), f"{s.confidence:.3f}"] for s in suspects[:top]]
    print_table(HEADER, rows, text_columns=4)
    say(f"\n{len(suspects):,} sentences are in doubt. All are in {output}")
