"""Options that several verbs share."""

from typing import Annotated

from typer import Argument, Option

from judou.tasks.sentence import TaskName

Profile = Annotated[str | None, Option("--profile", help="quick, cpu or paper, in place of judou.yaml's.")]
Assignments = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting; repeatable.")]
ModelReference = Annotated[
    str, Option("--model", metavar="REF", help="A registry URI, a bundle folder or a built-in model.")
]
DefaultModel = Annotated[
    str | None,
    Option(
        "--model",
        metavar="REF",
        help="If left out: the large model's champion, else the fast one's, else the built-in one.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
TextFile = Annotated[str, Argument(metavar="[FILE|-]", help="UTF-8 text; stdin if left out.")]
Encoding = Annotated[str, Option("--encoding", help="The files' encoding, such as gbk or utf-16.")]
OnlyTask = Annotated[TaskName | None, Option("--task", help="Only this task; both if left out.")]
OnlyModel = Annotated[
    str | None, Option("--model", metavar="NAME", help="Only this model, such as punctuator-fast; all if left out.")
]
Column = Annotated[
    str | None,
    Option("--column", help="A table's column of text: a name in its header, or a number from 1. Several: 1,2."),
]
