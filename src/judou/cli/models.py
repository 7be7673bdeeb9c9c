from dataclasses import asdict
from heapq import merge
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from judou.cli.console import print_json, print_table, printable, say
from judou.cli.options import AsJson, Column, Encoding
from judou.cli.raw_text import RawFile, RawFormat
from judou.errors import JudouError
from judou.models import MODEL_NAMES, model_named
from judou.tasks import task_of
from judou.workspace import nearest_tracking_uri

if TYPE_CHECKING:
    from judou.registry.versions import Registry

app = Typer(help="The registered models.", no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME", help=", ".join(MODEL_NAMES))]
Why = Annotated[str, Option("--why", help="The reason, for the history.")]

_WHEN = attrgetter("when")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List every version, with its aliases and scores."""
    registry = _registry()
    versions = [(each, registry.metrics(each)) for name in MODEL_NAMES for each in registry.versions(name)]
    if as_json:
        print_json(
            [
                {"name": v.name, "version": v.number, "aliases": v.aliases, "metrics": metrics, "tags": v.tags}
                for v, metrics in versions
            ]
        )
    elif versions:
        rows = [[v.name, str(v.number), " ".join(v.aliases), _f1s(metrics)] for v, metrics in versions]
        print_table(["model", "version", "aliases", "F1"], rows)
        for notice in {v.tags["notice"] for v, _ in versions if "notice" in v.tags}:
            print(f"\n{notice}")
    else:
        say("No model is registered yet. `judou run` trains them.")


@app.command()
def export(
    reference: Annotated[str, Argument(metavar="REF", help="A registry URI or a bundle folder.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a model's bundle, which `judou.load` opens on a machine with no registry."""
    from judou.loading import export_bundle

    export_bundle(reference, folder)
    say(f"Wrote {reference} to {folder}.")


@app.command()
def diff(
    before: Annotated[str, Argument(metavar="REF", help="The model in use.")],
    after: Annotated[str, Argument(metavar="REF", help="The model that would take its place.")],
    file: RawFile,
    top: Annotated[int, Option(min=0, help="Kinds of change to list.")] = 20,
    file_format: RawFormat = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    as_json: AsJson = False,
) -> None:
    """Show how many sentences two models treat differently, and the commonest changes."""
    from judou.data.formats.raw_passages import read_passages
    from judou.evaluation.differences import differences_on
    from judou.evaluation.tables import change_table
    from judou.loading import load_model

    old, new = load_model(before), load_model(after)
    if (task := task_of(old)) != task_of(new):
        raise JudouError(f"{before} is a {type(old).__name__} and {after} a {type(new).__name__}. Name two of a kind.")
    found = differences_on(task, old, new, read_passages(file, task, encoding, column, file_format), top)
    if as_json:
        changes = [
            {
                "count": c.count,
                "before": c.gold,
                "after": c.predicted,
                "left": c.before,
                "right": c.after,
                "place": c.place,
            }
            for c in found.changes
        ]
        print_json({"sentences": found.sentences, "different": found.different, "changes": changes})
    else:
        print(f"{found.headline}.")
        if found.changes:
            print(printable(f"\n{change_table(found.changes)}"))


@app.command()
def promote(name: Name, version: Annotated[int, Argument(metavar="VERSION")], why: Why = "") -> None:
    """Make a version the champion, whatever the gate said. It must load."""
    from judou.registry import history

    registry = _registry(name)
    chosen = registry.find(f"models:/{name}/{version}")
    history.check_loads(registry, chosen)
    history.promote(registry, chosen, why)
    say(f"{name} version {version} is the champion.")


@app.command()
def rollback(name: Name, why: Why = "") -> None:
    """Return to the champion before this one. The gate will not promote this one again."""
    from judou.registry.history import roll_back
    from judou.registry.parents import parent_of

    registry = _registry(name)
    withdrawn = registry.champion(name)
    if champion := roll_back(registry, name, why):
        say(f"{name} version {champion.number} is the champion again.")
    else:
        say(f"{name} has no champion now. In place of models:/{name}@champion, use the built-in model again.")
    if withdrawn and parent_of(withdrawn):
        say(
            f"The corrections and terms of version {withdrawn.number} are still in the data, and the next update that "
            "has more will learn them again. Take out the wrong ones, for instance with `judou data remove`."
        )


@app.command()
def history(name: Name, as_json: AsJson = False) -> None:
    """List who moved the alias `champion`, when and why, and what the gate rejected."""
    from judou.registry.history import moves, rejections

    registry = _registry(name)
    found = list(merge(moves(registry, name), sorted(rejections(registry, name), key=_WHEN), key=_WHEN))
    if as_json:
        print_json(list(map(asdict, found)))
    elif not found:
        say(f"{name} has no history yet. `judou models list` shows the registry.")
    else:
        rows = [
            [m.when, m.who, m.action, str(m.previous or "-"), str(m.version or "-"), " ".join(m.why.split())]
            for m in found
        ]
        print_table(["when", "who", "action", "from", "to", "why"], rows)


def _registry(needed: str | None = None) -> "Registry":
    if needed is not None:
        model_named(needed)
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry

    return Registry(Tracking(nearest_tracking_uri()))


def _f1s(metrics: dict[str, float]) -> str:
    names = sorted(name for name in metrics if name.endswith(("/dev/f1", "/test/f1")))
    return ", ".join(f"{name.removesuffix('/f1')} {metrics[name]:.2f}" for name in names)
