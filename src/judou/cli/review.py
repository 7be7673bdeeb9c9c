import shlex
from pathlib import Path
from random import Random
from typing import Annotated

from typer import Option

from judou.cli.console import say
from judou.cli.options import Column, DefaultModel, Encoding
from judou.cli.raw_text import RawFile
from judou.data.corpora import corrections_of, find_corpora
from judou.data.formats.raw_passages import read_passages
from judou.data.formats.reading import Format
from judou.errors import JudouError
from judou.loading import bundle_folder, default_model
from judou.review.exports import WRITERS, ReviewFormat, label_studio_template
from judou.review.queue import pick
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import read_manifest
from judou.tasks import task_of
from judou.workspace import Workspace

# Sentences that are read: a minute or two of work. An encoder is a thousand times slower than a fast model.
_MOST_SENTENCES, _MOST_FOR_AN_ENCODER = 200_000, 3000


def review(
    file: RawFile,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The file to write.")],
    model: DefaultModel = None,
    top: Annotated[int, Option(min=1, help="Sentences to pick.")] = 100,
    output_format: Annotated[ReviewFormat, Option("--format", help="Text to edit, or a labelling tool's.")] = "text",
    input_format: Annotated[Format | None, Option(help="Of FILE. Found from the text if left out.")] = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    force: Annotated[bool, Option("--force", help="Replace the output file, with any edits in it.")] = False,
) -> None:
    """Pick the sentences that are most worth correcting, and write them with the model's answers."""
    if output.is_dir() or not output.parent.is_dir():
        raise JudouError(f"--output takes a file in a folder that exists; got {output}.")
    if output.is_file() and output.stat().st_size and not force:
        raise JudouError(f"{output} exists, and may hold your edits. Name another file, or give --force.")
    with bundle_folder(default_model("segment") if model is None else model) as folder:
        loaded, has_encoder = load_bundle(folder), read_manifest(folder)["kind"] == "tagger"
    task, workspace = task_of(loaded), Workspace.find()
    try:
        texts = [passage.text for passage in read_passages(file, task, encoding, column, input_format)]
    except JudouError as error:  # here, --format is that of the output
        raise JudouError(str(error).replace("--format", "--input-format")) from error
    if len(texts) > (most := max(_MOST_FOR_AN_ENCODER if has_encoder else _MOST_SENTENCES, top)):
        say(f"The model reads a random {most:,} of the {len(texts):,} sentences.")
        texts = Random(0).sample(texts, most)
    done = corrections_of(find_corpora(workspace.data, task.name)) if workspace else []
    picked = pick(task, loaded, texts, done, top)
    if not picked:
        raise JudouError(
            f"{file} has no sentence to review. Those with braces or with corrections are left out, and so are those "
            "that are not in the model's language. For Vietnamese, name a punctuator with --model."
        )
    output.write_text(WRITERS[output_format](task, picked), "utf-8")
    say(f"Wrote {len(picked):,} of {len(texts):,} sentences to {output}, the most useful first.")
    if output_format == "label-studio":
        say(f"Import it into a project with this labelling set-up:\n  {label_studio_template(task)}")
    corrected = shlex.quote(str(output)) if output_format == "text" else "EXPORTED_FILE"
    say("Correct them, and delete any that you have not checked. Then:")
    say(f"  judou data add NAME --task {task.name} --corrections {corrected}\n  judou run --update")
