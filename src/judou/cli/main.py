"""Puts the verbs together, and turns a user's mistake into one message."""

import signal
import sys
from importlib import import_module
from typing import NamedTuple

import typer

from judou.cli.console import say
from judou.errors import JudouError
from judou.extras import require_train
from judou.logs import mask_passwords_in_logs


class Verb(NamedTuple):
    """A subcommand: its line in the help, whether it needs the extra `train`, and its exit status on an error."""

    about: str
    needs_train: bool = True
    error_status: int = 1


# Each has a module of its name, with a function of that name or a Typer `app`. Only the one that is called is imported.
VERBS = {
    "segment": Verb("Cut Chinese text into words.", needs_train=False),
    "punctuate": Verb("Punctuate Vietnamese text.", needs_train=False),
    "serve": Verb("Serve models over HTTP, and follow the champions.", needs_train=False),
    "drift": Verb("Tell whether text has moved away from what a model knows.", needs_train=False, error_status=2),
    "init": Verb("Make a workspace."),
    "data": Verb("Add, check and restore the workspace's corpora."),
    "run": Verb("Train, score and register the models on this machine."),
    "review": Verb("Pick the sentences of a file that are most worth correcting."),
    "models": Verb("List, compare, export, promote and roll back the registered models."),
    "evaluate": Verb("Score a model on a labelled file."),
    "settings": Verb("Print every setting with its meaning."),
    "experiment": Verb("Compare settings over several seeds."),
    "pipeline": Verb("Run the pipeline on a Kubeflow cluster."),
    "ui": Verb("Serve MLflow's pages of runs and models."),
    "clean": Verb("Delete cached outputs and checkpoints."),
}


def build_app(called: str | None) -> typer.Typer:
    """Build the `judou` command. Only the verb that was called is imported; the others are only listed."""
    app = typer.Typer(
        help="Train, check, register and run a Chinese word segmenter and a Vietnamese punctuator.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, verb in VERBS.items():
        if name != called:
            app.command(name, help=verb.about)(lambda: None)
            continue
        if verb.needs_train:
            require_train(f"`judou {name}`")
        module = import_module(f"judou.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def main() -> None:
    """Run the `judou` command, and turn a user's mistake into a message and an exit status."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that clean-up runs
    mask_passwords_in_logs()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    called = next((word for word in sys.argv[1:] if word in VERBS), None)
    status = VERBS[called].error_status if called else 1
    try:
        build_app(called)(prog_name="judou")
    except (JudouError, OSError) as error:
        say(f"Error: {error}")
    except Exception as error:
        if fault := _store_fault(error):
            say(f"Error: {fault}")
        elif status == 1:
            raise
        else:  # Python would exit with 1, which is this verb's verdict
            sys.excepthook(type(error), error, error.__traceback__)
    sys.exit(status)


def _store_fault(error: Exception) -> str | None:
    if "mlflow" not in sys.modules:
        return None
    from judou.registry.store import store_fault

    return store_fault(error)
