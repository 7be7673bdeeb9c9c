from dataclasses import asdict
from typing import Annotated

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, ModelReference, TextFile
from judou.cli.streaming import input_lines, load_kind


def segment(
    file: TextFile = "-",
    model: ModelReference = "models:/segmenter@champion",
    criterion: Annotated[str | None, Option(help="Follow this learnt criterion, and not the default one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut Chinese text into words, separated by spaces. Each input line gives one output line."""
    from judou.runtime.segmenter import Segmenter

    segmenter = load_kind(model, Segmenter)
    if criterion is not None:
        segmenter = segmenter.with_criterion(criterion)
    for line in input_lines(file):
        if as_json:
            print_json(list(map(asdict, segmenter.tokenize(line))))
        else:
            print(" ".join(segmenter.cut(line)), flush=True)
