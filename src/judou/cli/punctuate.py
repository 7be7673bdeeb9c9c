from dataclasses import asdict
from typing import Annotated

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, ModelReference, TextFile
from judou.cli.plain_text import plain_lines
from judou.cli.streaming import load_kind


def punctuate(
    file: TextFile = "-",
    model: ModelReference = "models:/punctuator@champion",
    capitalize: Annotated[bool, Option("--capitalize", help="Start each sentence with a capital.")] = False,
    final_mark: Annotated[bool, Option(help="End each line with a mark. Turn it off for unfinished speech.")] = True,
    as_json: AsJson = False,
) -> None:
    """Punctuate Vietnamese text. Each input line gives one output line."""
    from judou.runtime.punctuate.punctuator import Punctuator
    from judou.text.writing import with_capitals, with_marks

    punctuator = load_kind(model, Punctuator)
    opens_sentence = True
    for line in plain_lines(file):
        marks = punctuator.label(line.split(), final_mark)
        text, inserted = line, [mark.text for mark in marks]
        if capitalize:  # a line of unfinished speech goes on with the sentence of the line before
            text, opens_sentence = with_capitals(line, inserted, final_mark, opens_sentence or final_mark)
        text = with_marks(text, inserted)
        if as_json:
            listed = [{"word": word} | asdict(mark) for word, mark in zip(line.split(), marks, strict=True)]
            print_json({"text": text, "marks": listed})
        else:
            print(text, flush=True)
