from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from judou.cli.console import print_json, print_table, say
from judou.cli.options import AsJson
from judou.settings.schema import MODEL_NAMES
from judou.workspace import nearest_tracking_uri

app = Typer(help="The registered models.", no_args_is_help=True)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List every version, with its aliases and scores."""
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry

    registry = Registry(Tracking(nearest_tracking_uri()))
    versions = [(each, registry.metrics(each)) for name in MODEL_NAMES.values() for each in registry.versions(name)]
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


def _f1s(metrics: dict[str, float]) -> str:
    names = sorted(name for name in metrics if name.endswith(("/dev/f1", "/test/f1")))
    return ", ".join(f"{name.removesuffix('/f1')} {metrics[name]:.2f}" for name in names)
