from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Literal

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, ModelReference, TextFile
from judou.cli.plain_text import is_undecided, plain_lines
from judou.cli.streaming import byte_blocks, input_name, line_blocks, load_kind, whole_text
from judou.runtime.punctuate.captions.formats import find_format, read_captions
from judou.runtime.punctuate.punctuator import Mark, Punctuator
from judou.text.writing import with_capitals, with_marks


def punctuate(
    file: TextFile = "-",
    model: ModelReference = "models:/punctuator@champion",
    file_format: Annotated[
        Literal["text", "srt", "vtt", "whisper"] | None,
        Option("--format", help="The input's format; found from its content or its extension if left out."),
    ] = None,
    capitalize: Annotated[bool, Option("--capitalize", help="Start each sentence with a capital.")] = False,
    final_mark: Annotated[
        bool, Option(help="End each line, or the captions, with a mark. Turn it off for unfinished speech.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Punctuate Vietnamese text or captions. Each input line gives one output line."""
    punctuator = load_kind(model, Punctuator)
    name, blocks = input_name(file), byte_blocks(file, None if file_format else is_undecided)
    opening = next(blocks)
    blocks = chain([opening], blocks)
    found = file_format or find_format(file, opening.decode(errors="replace")) or "text"
    if found == "text":
        lines = line_blocks(blocks, name)
        checked = chain.from_iterable(lines) if file_format else plain_lines(lines, name)
        _punctuate_lines(checked, punctuator, capitalize, final_mark, as_json)
        return
    transcript = read_captions(whole_text(blocks, name), found, name)
    text = transcript.restore(punctuator, capitalize, final_mark)
    if as_json:
        _print_marks(text, transcript.label(punctuator, final_mark))
    else:
        print(text, end="", flush=True)


def _punctuate_lines(
    lines: Iterable[str], punctuator: Punctuator, capitalize: bool, final_mark: bool, as_json: bool
) -> None:
    opens_sentence = True
    for line in lines:
        marks = punctuator.label(line.split(), final_mark)
        text, inserted = line, [mark.text for mark in marks]
        if capitalize:  # a line of unfinished speech goes on with the sentence of the line before
            text, opens_sentence = with_capitals(line, inserted, final_mark, opens_sentence or final_mark)
        text = with_marks(text, inserted)
        if as_json:
            _print_marks(text, zip(line.split(), marks, strict=True))
        else:
            print(text, flush=True)


def _print_marks(text: str, marks: Iterable[tuple[str, Mark]]) -> None:
    print_json({"text": text, "marks": [{"word": word} | asdict(mark) for word, mark in marks]})
