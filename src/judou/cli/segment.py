import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, ModelReference, TextFile
from judou.cli.streaming import input_blocks, load_kind


def segment(
    file: TextFile = "-",
    model: ModelReference = "models:/segmenter@champion",
    words: Annotated[Path | None, Option("--dict", metavar="FILE", help="Words to keep whole, one a line.")] = None,
    criterion: Annotated[str | None, Option(help="Follow this learnt criterion, and not the default one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut Chinese text into words, separated by spaces. Each input line gives one output line."""
    from judou.runtime.segmenter import Segmenter

    segmenter = load_kind(model, Segmenter)
    if criterion is not None:
        segmenter = segmenter.with_criterion(criterion)
    if words is not None:
        segmenter = segmenter.with_words(words)
    for lines in input_blocks(file):
        if as_json:
            for line in lines:
                print_json(list(map(asdict, segmenter.tokenize(line))))
        else:
            sys.stdout.writelines(" ".join(cut) + "\n" for cut in segmenter.cut_many(lines))
            sys.stdout.flush()
