import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from typer import Exit, Option

from judou.cli.console import print_json, printable, say
from judou.cli.options import AsJson, Column, DefaultModel, Encoding
from judou.cli.raw_text import RawFile, RawFormat
from judou.data.formats.raw_passages import read_passages
from judou.errors import JudouError
from judou.evaluation.drift import FEWEST_WORDS, Drift, drift_of
from judou.evaluation.profiles import load_profile
from judou.evaluation.surveys import Figures, Surveyor, sample_of
from judou.loading import bundle_folder, default_model
from judou.plurals import counted
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import read_manifest

# Characters that are read: well under a minute of work. An encoder is a thousand times slower than a fast model.
_MOST_CHARACTERS, _MOST_FOR_AN_ENCODER = 2_000_000, 40_000


def drift(
    file: RawFile,
    model: DefaultModel = None,
    top: Annotated[int, Option(min=0, help="New words to list.")] = 10,
    file_format: RawFormat = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    as_json: AsJson = False,
) -> None:
    """Compare text with the model's dev text, with no labels. Exits with 1 on drift, and with 2 if it cannot tell."""
    reference = default_model("segment") if model is None else model
    with bundle_folder(reference) as folder:
        surveyor, profile = Surveyor(load_bundle(folder), folder), load_profile(folder)
        most = _MOST_FOR_AN_ENCODER if read_manifest(folder)["kind"] == "tagger" else _MOST_CHARACTERS
    if not profile:
        raise JudouError(
            f"{reference} has no profile of its dev text to compare with. Bundles of release 0.1.0 have none. "
            "`judou run` makes a version that has one."
        )
    passages = read_passages(file, surveyor.task, encoding, column, file_format)
    texts = dict.fromkeys(passage.text for passage in passages)
    if len(sample := sample_of(texts, most)) < len(texts):
        say(f"The model reads {len(sample):,} of the {len(texts):,} sentences, from all over the text.")
    unknown = Counter[str]()
    figures = Figures.of(surveyor.tallies(sample, unknown))
    if figures.words < FEWEST_WORDS:
        raise JudouError(
            f"{file} has too little text to tell drift from chance: {counted(figures.words, 'word')}, with repeated "
            f"sentences counted once. Give at least {FEWEST_WORDS} words; 500 sentences are a good sample."
        )
    found = drift_of(figures, profile)
    new_words = [(word, count) for word, count in unknown.most_common() if len(word) > 1][:top]
    with suppress(BrokenPipeError):  # typer would exit with 1, which is a verdict
        _print(found, figures, profile[found.nearest], new_words, as_json)
    if found.detected:
        options = ["--model", reference, *["--encoding", encoding] * (encoding != "utf-8")]
        options += ["--column", column] if column else []
        options += ["--input-format", file_format] if file_format else []
        say("To pick the sentences that are most worth correcting:")
        say(f"  judou review {shlex.join([str(file), *options])} -o review.txt")
        raise Exit(1)


def _print(found: Drift, text: Figures, dev: Figures, new_words: list[tuple[str, int]], as_json: bool) -> None:
    if as_json:
        verdict = {"drift": found.detected, "sign": found.sign, "score": found.score, "threshold": found.threshold}
        sides = {"text": asdict(text), "dev": {"name": found.nearest} | asdict(dev)}
        print_json(verdict | sides | {"new_words": [{"word": word, "count": count} for word, count in new_words]})
    else:
        print(printable(_report(found, text, dev, new_words)), flush=True)


def _report(found: Drift, text: Figures, dev: Figures, new_words: list[tuple[str, int]]) -> str:
    rows = [("confidence", text.confidence, dev.confidence), ("unknown words", text.unknown_words, dev.unknown_words)]
    scripts = ((f"script: {name}", share, dev.scripts[name]) for name, share in text.scripts.items())
    rows += [row for row in scripts if max(row[1:]) >= 0.05]
    verdict = "Drift" if found.detected else "No drift"
    lines = [
        f"{verdict}: the score is {found.score:.2f}, for {found.sign}, and the threshold {found.threshold:.2f}.",
        f"{counted(text.sentences, 'sentence')}, beside the dev text of {found.nearest}:",
        f"  {'':22} {'text':>6} {'dev':>6}",
        *(f"  {name:22} {ours:5.1f}% {theirs:5.1f}%" for name, ours, theirs in rows),
    ]
    if new_words:
        lines.append(f"Commonest new words: {', '.join(f'{word} ({count:,})' for word, count in new_words)}")
    return "\n".join(lines)
