import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from judou.cli.audit import audit
from judou.cli.console import print_json, print_table, printable, say
from judou.cli.options import AsJson, Column, Encoding
from judou.cli.validate import validate
from judou.data.corpora import Corpus, find_corpora
from judou.data.corrections import read_terms
from judou.data.formats.reading import Format
from judou.data.manifest import Manifest
from judou.data.sentences import STARTER_NOTICE, Split
from judou.errors import JudouError
from judou.plurals import counted
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace
from judou.workspace.setting_up import ensure_data, version_data

if TYPE_CHECKING:
    from judou.workspace.adding import Addition

app = Typer(help="The workspace's corpora.", no_args_is_help=True)
app.command()(validate)
app.command()(audit)

WhichTask = Annotated[TaskName | None, Option(help="Needed if both tasks have a corpus of the name.")]

_SHOWN_SENTENCES, _SHOWN_CHARACTERS = 3, 100


@app.command()
def add(
    name: str,
    task: Annotated[TaskName, Option()],
    train: Annotated[Path | None, Option(help="Labelled text. A missing dev or test split is cut from it.")] = None,
    dev: Annotated[Path | None, Option(help="Labelled text that chooses the model.")] = None,
    test: Annotated[Path | None, Option(help="Labelled text that is only reported.")] = None,
    raw: Annotated[Path | None, Option(help="Unlabelled text.")] = None,
    corrections: Annotated[Path | None, Option(help="Text that the models must get right, whole or {in part}.")] = None,
    terms: Annotated[
        Path | None, Option(help="A dictionary of words that the fast segmenter should keep whole.")
    ] = None,
    words: Annotated[Path | None, Option(help="A general dictionary, which the fast segmenter takes as hints.")] = None,
    criterion: Annotated[str | None, Option(help="The name of the rules by which its words are cut.")] = None,
    file_format: Annotated[Format | None, Option("--format", help="Found from each file if left out.")] = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    append: Annotated[bool, Option("--append", help="Add the files to the corpus of this name.")] = False,
    replace: Annotated[bool, Option("--replace", help="Replace the corpus of this name.")] = False,
) -> None:
    """Copy your files, folders or gz, xz, tar and zip archives into a corpus, check them, and version the data."""
    workspace = Workspace.nearest()
    given: dict[Split, Path | None] = {"train": train, "dev": dev, "test": test, "raw": raw}
    paths = {split: path for split, path in given.items() if path}
    if not (paths or corrections or terms or words):
        raise JudouError(
            "Name at least one file, with --train, --dev, --test, --raw, --corrections, --terms or --words."
        )
    if append and replace:
        raise JudouError("--append and --replace exclude each other. Choose one.")
    from judou.workspace.adding import Addition

    if_present: Literal["refuse", "append", "replace"] = "append" if append else "replace" if replace else "refuse"
    manifest = Manifest(files=[], criterion=criterion) if criterion else Manifest(files=[])
    others = {"word_list": words, "term_list": terms, "corrections": corrections}
    _add(workspace, Addition(name, task, paths, manifest, file_format, encoding, if_present, column, **others))


@app.command()
def fetch(
    names: Annotated[list[str] | None, Argument(metavar="NAME...", help="With none, list the catalogue.")] = None,
    mirror: Annotated[str | None, Option(metavar="URL_OR_DIR", help="A copy of the files, in GitHub's layout.")] = None,
    use: Annotated[Literal["raw", "test"] | None, Option("--as", help="Only train's text, or all but train.")] = None,
) -> None:
    """Download public corpora, check their hashes, and show their terms."""
    from judou.data.catalogue import ORIGIN, catalogue, find_entry
    from judou.workspace.downloading import download

    if not names:
        rows = [[name, e.task, " ".join(e.files), e.terms, e.about] for name, e in catalogue().items()]
        print_table(["corpus", "task", "splits", "terms", "about"], rows)
        return
    workspace = Workspace.nearest()
    for name, entry in {name: find_entry(name) for name in names}.items():
        say(f"{name}: {entry.about} Terms: {entry.terms}.")
        with workspace.scratch() as scratch:
            _add(workspace, download(name, entry, use, mirror or ORIGIN, scratch))


@app.command("list")
def list_() -> None:
    """List the corpora, with the sentences in each split."""
    workspace = Workspace.nearest()
    ensure_data(workspace)
    corpora = [corpus for task in TASKS for corpus in find_corpora(workspace.data, task)]
    rows = [[c.name, c.task, _criterion(c), _counts(c), c.manifest.terms] for c in corpora]
    print_table(["corpus", "task", "criterion", "sentences", "terms"], rows)
    if any(corpus.manifest.starter for corpus in corpora):
        print(f"\n{STARTER_NOTICE}")


@app.command()
def remove(name: str, task: WhichTask = None) -> None:
    """Remove a corpus. `judou data restore` can bring it back."""
    from judou.workspace.changing import remove_corpus

    for note in [*remove_corpus(Workspace.nearest(), name, task), f"Removed {name}."]:
        say(note)


@app.command()
def history(as_json: AsJson = False) -> None:
    """List every version that the data has had, oldest first. Edits made by hand are versioned first."""
    from judou.data.dvc_store import object_store
    from judou.workspace.history import SHOWN_DIGITS, changes, data_history

    workspace = Workspace.nearest()
    if workspace.data.exists():
        version_data(workspace)
    versions = data_history(workspace)
    rows = [
        [each.hash, time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(each.time)), each.cause, changed]
        for each, changed in zip(versions, changes(object_store(workspace.root), versions), strict=True)
    ]
    header = ["version", "when", "cause", "changes"]
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        print_table(header, [[version[:SHOWN_DIGITS], *rest] for version, *rest in rows])


@app.command()
def restore(
    version: Annotated[str, Argument(metavar="VERSION", help="As `judou data history` or a run's report shows it.")],
    corpus: Annotated[str | None, Option(metavar="NAME", help="Only this corpus; the others stay as they are.")] = None,
    task: WhichTask = None,
) -> None:
    """Bring back an earlier version of the data. The present one stays in the history."""
    from judou.workspace.changing import restore_data

    if task and not corpus:
        raise JudouError("--task only says which --corpus is meant. Name the corpus too.")
    for note in [*restore_data(Workspace.nearest(), version, corpus, task), f"Restored {corpus or 'the data'}."]:
        say(note)


def _add(workspace: Workspace, addition: "Addition") -> None:
    from judou.workspace.adding import add_corpus

    corpus, notes = add_corpus(workspace, addition)
    for note in notes:
        say(note)
    for file in (file for file in corpus.manifest.files if file.name in corpus.parsed):
        sentences = corpus.parsed[file.name]
        size = f"{sum(sentence.size for sentence in sentences):,} {TASKS[corpus.task].units}"
        print(printable(f"{file.name} ({file.split}), read as {file.format}: {len(sentences):,} sentences, {size}."))
        for sentence in sentences[:_SHOWN_SENTENCES]:
            _show(sentence.line, sentence.labelled())
    for name, corrections in corpus.parsed_corrections.items():
        partial = sum(not all(correction.known) for correction in corrections)
        print(printable(f"{name}: {counted(len(corrections), 'correction')}, {partial:,} of them partial."))
        for correction in corrections[:_SHOWN_SENTENCES]:
            _show(correction.sentence.line, correction.sentence.marked(correction.known))
    manifest = corpus.manifest
    run = "`judou run`" if manifest.trains else "`judou run --update`" if manifest.corrects else "run"
    print(f"{corpus.name} has {'these sentences: ' * bool(corpus.files)}{_counts(corpus)}. The next {run} uses it.")


def _show(line: int, text: str) -> None:
    print(printable(f"  line {line}: {text[:_SHOWN_CHARACTERS]}{'…' * (len(text) > _SHOWN_CHARACTERS)}"))


def _criterion(corpus: Corpus) -> str:
    return corpus.manifest.criterion if TASKS[corpus.task].has_criteria and corpus.manifest.files else ""


def _counts(corpus: Corpus) -> str:
    counts = [f"{text.split} {len(text.sentences):,}" for text in corpus.sets()]
    if corrections := sum(len(each) for _, each in corpus.corrections):
        counts.append(counted(corrections, "correction"))
    if corpus.term_lists:
        counts.append(counted(len(read_terms(corpus.term_lists)), "term"))
    return ", ".join(counts + ["a word list"] * bool(corpus.word_lists))
