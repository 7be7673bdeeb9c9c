import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, ModelReference, TextFile
from judou.cli.streaming import input_blocks, load_kind


def segment(
    file: TextFile = "-",
    model: ModelReference = "models:/segmenter@champion",
    dictionaries: Annotated[
        list[Path] | None, Option("--dict", metavar="FILE", help="Words to keep whole, one a line; repeatable.")
    ] = None,
    criterion: Annotated[str | None, Option(help="Follow this learnt criterion, and not the default one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut Chinese text into words, separated by spaces. Each input line gives one output line."""
    from judou.runtime.segment.segmenter import Segmenter

    segmenter = load_kind(model, Segmenter)
    if criterion is not None:
        segmenter = segmenter.with_criterion(criterion)
    for dictionary in dictionaries or ():
        segmenter = segmenter.with_words(dictionary)
    for lines in input_blocks(file):
        if as_json:
            for tokens in map(segmenter.tokenize, lines):
                print_json(
                    [{"text": t.text, "start": t.start, "end": t.end, "confidence": t.confidence} for t in tokens]
                )
        else:
            sys.stdout.writelines(" ".join(cut) + "\n" for cut in segmenter.cut_many(lines))
            sys.stdout.flush()
