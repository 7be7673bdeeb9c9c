"""Changes `data/` whole or not at all, and keeps both the version before and the one after."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judou.data.dvc_store import CLUTTER, list_files, object_store, record_version, store_holding, write_files
from judou.data.manifest import Manifest
from judou.errors import JudouError
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace
from judou.workspace.history import SHOWN_DIGITS, files_by_corpus, find_version, note_version
from judou.workspace.setting_up import record_data_version


class Change:
    """Steps that `changing_data` takes together at its end. Until then `data/` is as it was."""

    def __init__(self, workspace: Workspace, scratch: Path, versioned: dict[str, str]) -> None:
        self.versioned = versioned  # the hash of each file, by its path under data/
        self.scratch = scratch  # for the drafts of new folders
        self.settings: dict[str, str] = {}
        self.moves: list[tuple[Path, Path]] = []
        self._workspace = workspace
        self._folders = {folder: folder for folder in workspace.data.glob("*/[!.]*/")}  # and where each lies now

    def remove(self, folder: Path) -> None:
        """Take a corpus out of `data/`."""
        self.moves.append((folder, self.scratch / f"removed-{len(self.moves)}"))
        self._folders.pop(folder, None)

    def put(self, draft: Path, folder: Path) -> None:
        """Make a draft the corpus at `folder`, in place of the one that is there."""
        if folder.exists():
            self.remove(folder)
        self.moves.append((draft, folder))
        self._folders[folder] = draft

    def check_nothing_is_lost(self) -> None:
        """Refuse to delete a file that DVC ignores, since no version could bring it back."""
        drafts = {folder: draft for draft, folder in self.moves}
        for folder in (source for source, _ in self.moves if source.is_relative_to(self._workspace.data)):
            for file in filter(Path.is_file, (folder, *folder.rglob("*"))):
                is_kept = folder in drafts and (drafts[folder] / file.relative_to(folder)).exists()
                name = file.relative_to(self._workspace.data).as_posix()
                if not (is_kept or name in self.versioned or file.name in CLUTTER):
                    raise JudouError(f"data/{name} would be lost, since DVC ignores it. Move it out of data/ first.")

    def taught_criteria(self) -> list[str]:
        """The criteria that have training text after the change."""
        tasks = [task.name for task in TASKS.values() if task.has_criteria]
        folders = (source for folder, source in sorted(self._folders.items()) if folder.parent.name in tasks)
        manifests = map(Manifest.read, filter(Path.is_dir, folders))
        return [manifest.criterion for manifest in manifests if manifest.trains]

    def keep_criterion_taught(self, preferred: str = "") -> list[str]:
        """Move `default_criterion` if no corpus will teach it. Returns what the user should be told."""
        taught = self.taught_criteria()
        if not taught or self._workspace.settings().default_criterion in taught:
            return []
        self.settings["default_criterion"] = preferred if preferred in taught else taught[0]
        return [f"The default criterion is now {self.settings['default_criterion']}."]


@contextmanager
def changing_data(workspace: Workspace, cause: str) -> Iterator[Change]:
    """Collect the steps of a change to `data/`, take them together at the block's end, and version the result.

    The data is versioned before the change too, so that edits made by hand stay recoverable.
    """
    with workspace.locked("data"), workspace.scratch() as scratch:
        workspace.settings()
        versioned = list_files(object_store(workspace.root), record_data_version(workspace))
        yield (change := Change(workspace, scratch, versioned))
        change.check_nothing_is_lost()
        workspace.change(change.moves, change.settings)
        note_version(workspace, record_version(workspace.root), cause)


def remove_corpus(workspace: Workspace, name: str, task: TaskName | None = None) -> list[str]:
    """Remove a corpus, and return what else changed."""
    with changing_data(workspace, f"remove {name}") as change:
        folders = [path for each in TASKS for path in (workspace.data / each).glob("*")]
        change.remove(_only(name, task, folders, "`judou data list` shows those there are."))
        return change.keep_criterion_taught()


def restore_data(workspace: Workspace, start: str, name: str | None = None, task: TaskName | None = None) -> list[str]:
    """Bring back the version whose hash starts so, or one corpus of it. Returns what the user should be told."""
    version = find_version(workspace, start)
    store = store_holding(workspace.root, version.hash, workspace.settings().cluster.remote)
    files = list_files(store, version.hash)
    cause = " ".join(filter(None, ["restore", version.hash[:SHOWN_DIGITS], name]))
    if name is None and not workspace.data.exists():  # as in a clone
        with workspace.locked("data"), workspace.scratch() as scratch:
            write_files(store, files, scratch / "data")
            workspace.change([(scratch / "data", workspace.data)], {})
            note_version(workspace, record_version(workspace.root), cause)
    with changing_data(workspace, cause) as change:
        wanted, present = files_by_corpus(files), files_by_corpus(change.versioned)
        corpora = sorted(wanted.keys() | present.keys())
        if name is not None:
            corpora = [_only(name, task, list(map(Path, wanted)), "That version does not have it.").as_posix()]
        for corpus in (corpus for corpus in corpora if wanted.get(corpus) != present.get(corpus)):
            if corpus in wanted:
                write_files(store, wanted[corpus], change.scratch / "data")
                change.put(change.scratch / "data" / corpus, workspace.data / corpus)
            else:
                change.remove(workspace.data / corpus)
        return change.keep_criterion_taught(version.default_criterion)


def _only(name: str, task: TaskName | None, folders: list[Path], hint: str) -> Path:
    named = [folder for folder in folders if folder.name == name and task in (None, folder.parent.name)]
    if not named:
        raise JudouError(f"There is no corpus {name!r}. {hint}")
    if len(named) > 1:
        raise JudouError(f"Both tasks have a corpus {name!r}. Choose with --task.")
    return named[0]
