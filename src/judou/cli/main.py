"""Puts the verbs together, and turns a user's mistake into one message."""

import signal
import sys

import typer

from judou.cli import clean, data, evaluate, experiment, init, models, pipeline, punctuate, run, segment, settings, ui
from judou.cli.console import say
from judou.errors import JudouError
from judou.logs import mask_passwords_in_logs

app = typer.Typer(
    help="Train, check, register and run a Chinese word segmenter and a Vietnamese punctuator.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for verb in (init.init, run.run, segment.segment, punctuate.punctuate, evaluate.evaluate, settings.settings, ui.ui):
    app.command()(verb)
app.command()(experiment.experiment)
app.command()(clean.clean)
app.add_typer(data.app, name="data")
app.add_typer(models.app, name="models")
app.add_typer(pipeline.app, name="pipeline")


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that clean-up runs
    mask_passwords_in_logs()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="judou")
    except (JudouError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)
    except Exception as error:
        from judou.registry.store import store_fault

        if not (fault := store_fault(error)):
            raise
        say(f"Error: {fault}")
        sys.exit(1)
