from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from judou.cli.console import say
from judou.errors import JudouError

app = Typer(help="The DAG on a Kubeflow cluster.", no_args_is_help=True)


@app.command("compile")
def compile_(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The YAML file to write.")],
    image: Annotated[str, Option(help="A container image in which judou is installed.")],
) -> None:
    """Write the DAG as a KFP pipeline spec. It needs no cluster."""
    from judou_pipelines.dag import compile_pipeline

    if output.suffix not in (".yaml", ".yml"):
        raise JudouError(f"KFP's specs are YAML, so name the file {output.stem}.yaml.")
    if not image.strip():
        raise JudouError("--image is empty. Name the image that the stages run in.")
    output.parent.mkdir(parents=True, exist_ok=True)
    compile_pipeline(image, output)
    say(f"Wrote {output}.")
