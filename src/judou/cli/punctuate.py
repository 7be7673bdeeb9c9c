from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Literal

from typer import Option

from judou.cli.console import print_json
from judou.cli.options import AsJson, DefaultModel, TextFile
from judou.cli.plain_text import is_undecided, plain_lines
from judou.cli.streaming import byte_blocks, input_name, line_blocks, load_kind, whole_text, whole_words
from judou.errors import JudouError
from judou.loading import default_model
from judou.runtime.punctuate.captions.formats import find_format, read_captions
from judou.runtime.punctuate.punctuator import Before, Mark, Punctuator
from judou.runtime.punctuate.stream import Stream


def punctuate(
    file: TextFile = "-",
    model: DefaultModel = None,
    file_format: Annotated[
        Literal["text", "srt", "vtt", "whisper"] | None,
        Option("--format", help="The input's format; found from its content or its extension if left out."),
    ] = None,
    capitalize: Annotated[bool, Option("--capitalize", help="Give sentences and names their capitals.")] = False,
    final_mark: Annotated[
        bool, Option(help="End each line, or the captions, with a mark. Turn it off for unfinished speech.")
    ] = True,
    stream: Annotated[
        bool,
        Option("--stream", help="For live speech: read the input as one text, and write each word once it is final."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Punctuate Vietnamese text or captions. Each input line gives one output line."""
    punctuator = load_kind(default_model("punctuate") if model is None else model, Punctuator)
    name, blocks = input_name(file), byte_blocks(file, None if file_format else is_undecided)
    opening = next(blocks)
    blocks = chain([opening], blocks)
    found = file_format or find_format(file, opening.decode(errors="replace")) or "text"
    if stream:
        if as_json or found != "text":
            raise JudouError("--stream reads and writes plain text. Leave it out for captions, and with --json.")
        if not file_format:  # the other formats that marks would corrupt
            list(plain_lines(iter([opening.decode("utf-8-sig", "replace").splitlines()]), name))
        _punctuate_live(whole_words(blocks, name), punctuator.stream(capitalize, final_mark))
        return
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
    before = Before()
    for line in lines:
        # A line of unfinished speech goes on with the sentence of the line before.
        text, before = punctuator.write(line, capitalize, final_mark, Before() if final_mark else before)
        if as_json:
            _print_marks(text, zip(line.split(), punctuator.label(line.split(), final_mark), strict=True))
        else:
            print(text, flush=True)


def _punctuate_live(chunks: Iterable[str], stream: Stream) -> None:
    for chunk in chunks:
        print(stream.extend(chunk), end="", flush=True)
    if rest := stream.close():
        print(rest.removesuffix("\n"), flush=True)


def _print_marks(text: str, marks: Iterable[tuple[str, Mark]]) -> None:
    print_json({"text": text, "marks": [{"word": word} | asdict(mark) for word, mark in marks]})
