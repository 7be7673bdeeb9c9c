"""Public corpora that `judou data fetch` can download."""

from pathlib import Path

from judou.data.sentences import Split
from judou.errors import JudouError
from judou.strict import Strict
from judou.tasks.sentence import TaskName
from judou.yaml_files import parse_yaml

ORIGIN = "https://raw.githubusercontent.com"


class Source(Strict):
    """One file of a public corpus: its path in the repository, and its git hash."""

    path: str
    git_blob: str


class Entry(Strict):
    """A public corpus: what it is, its terms of use, and where its files lie."""

    task: TaskName
    about: str
    terms: str
    repository: str
    commit: str
    files: dict[Split, Source]
    dev_from_train: bool = False


def catalogue() -> dict[str, Entry]:
    """All the public corpora, by name."""
    entries = parse_yaml(Path(__file__).with_name("catalogue.yaml"))
    return {name: Entry(**entry) for name, entry in entries.items()}


def find_entry(name: str) -> Entry:
    """The catalogue's entry of this name. An unknown name is an error that lists the known ones."""
    entries = catalogue()
    if name not in entries:
        raise JudouError(f"The catalogue has no corpus {name!r}. It has: {', '.join(entries)}.")
    return entries[name]
