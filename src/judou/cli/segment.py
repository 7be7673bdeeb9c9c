import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, DefaultModel, TextFile
from judou.cli.streaming import input_blocks, load_kind
from judou.errors import JudouError
from judou.loading import default_model
from judou.runtime.segment.segmenter import Segmenter


def segment(
    file: TextFile = "-",
    model: DefaultModel = None,
    dictionaries: Annotated[
        list[Path] | None, Option("--dict", metavar="FILE", help="Words to keep whole where they fit; repeatable.")
    ] = None,
    force_dict: Annotated[bool, Option("--force-dict", help="Keep them whole whatever the context.")] = False,
    search: Annotated[bool, Option("--search", help="For a search index: add the words inside each word.")] = False,
    criterion: Annotated[str | None, Option(help="Follow this learnt criterion, and not the default one.")] = None,
    as_json: AsJson = False,
) -> None:
    """Cut Chinese text into words, separated by spaces. Each input line gives one output line."""
    if force_dict and not dictionaries:
        raise JudouError("--force-dict changes how a dictionary applies. Name one with --dict.")
    segmenter = load_kind(default_model("segment") if model is None else model, Segmenter)
    if criterion is not None:
        segmenter = segmenter.with_criterion(criterion)
    for dictionary in dictionaries or ():
        segmenter = segmenter.with_words(dictionary, force=force_dict)
    for lines in input_blocks(file):
        if as_json:
            for tokens in segmenter.tokenize_many(lines, search=search):
                print_json(
                    [{"text": t.text, "start": t.start, "end": t.end, "confidence": t.confidence} for t in tokens]
                )
        else:
            cuts = map(segmenter.cut_for_search, lines) if search else segmenter.cut_many(lines)
            sys.stdout.writelines(" ".join(cut) + "\n" for cut in cuts)
            sys.stdout.flush()
