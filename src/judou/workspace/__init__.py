"""A workspace: the folder that holds a team's settings, data and runs."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from filelock import FileLock, Timeout
from ruamel.yaml import YAML

from judou.errors import JudouError
from judou.locating import OWN_REGISTRY, SETTINGS_FILE, workspace_root
from judou.settings.resolving import resolve_settings
from judou.settings.schema import Settings
from judou.yaml_files import read_yaml

SETTINGS_FORMAT = 1

_JOURNAL = "change.json"  # in the state folder, while a change of the data is being made


@dataclass(frozen=True)
class Workspace:
    """A folder with `judou.yaml`, the corpora in `data/`, and judou's own files in `.judou/`."""

    root: Path

    @classmethod
    def find(cls) -> "Workspace | None":
        """The workspace at or above the working directory, with whatever a killed command left put right."""
        root = workspace_root()
        found = cls(root) if root else None
        if found:
            found._recover()
        return found

    @classmethod
    def nearest(cls) -> "Workspace":
        """The workspace at or above the working directory. It is an error if there is none."""
        if found := cls.find():
            return found
        raise JudouError(
            f"No {SETTINGS_FILE} in {Path.cwd()} or above it. Go to a workspace, or make one with `judou init`."
        )

    @property
    def settings_file(self) -> Path:
        return self.root / SETTINGS_FILE

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def state(self) -> Path:
        """The folder `.judou`, which is made if it is missing."""
        folder = self.root / ".judou"
        folder.mkdir(exist_ok=True)
        return folder

    @property
    def tracking_uri(self) -> str:
        return os.environ.get("MLFLOW_TRACKING_URI") or self.own_tracking_uri

    @property
    def own_tracking_uri(self) -> str:
        return sqlite_uri(self.state.parent / OWN_REGISTRY)

    def settings(self, profile: str | None = None, assignments: Sequence[str] = ()) -> Settings:
        """The complete settings, from the profile, `judou.yaml` and each `key=value`."""
        return resolve_settings(read_yaml(self.settings_file, SETTINGS_FORMAT), profile, assignments)

    def store_setting(self, key: str, value: str) -> None:
        """Set a top-level key, and keep the user's comments and order."""
        yaml = YAML()
        content = yaml.load(self.settings_file) or {}
        content[key] = value
        draft = self.state / SETTINGS_FILE
        yaml.dump(content, draft)
        draft.replace(self.settings_file)

    @contextmanager
    def locked(self, purpose: str) -> Iterator[None]:
        """Hold the lock for a `run`, or for a change of the `data`, so that no second process does the same."""
        lock = FileLock(self.state / f"{purpose}.lock")
        try:
            lock.acquire(timeout=0 if purpose == "run" else 120)
        except Timeout:
            raise JudouError(f"Another `judou {purpose}` is at work in {self.root}. Wait for it to end.") from None
        try:
            if purpose == "data":
                self._finish_change()
            yield
        finally:
            lock.release()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the workspace's disk. If this process is killed, the next command deletes it."""
        folder = self.state / f"tmp{uuid4().hex[:12]}"
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            try:
                yield folder
            finally:
                self._discard(folder)

    def change(self, moves: Sequence[tuple[Path, Path]], settings: Mapping[str, str]) -> None:
        """Rename folders and store settings, all or none. The caller holds the `data` lock.

        The steps are written down first, so that the next command can finish them if this one is killed.
        """
        steps = [[str(path.relative_to(self.root)) for path in move] for move in moves]
        draft = self.state / f"{_JOURNAL}.draft"
        draft.write_text(json.dumps({"moves": steps, "settings": dict(settings)}))
        try:
            draft.replace(self.state / _JOURNAL)
            self._finish_change()
        except (KeyboardInterrupt, SystemExit):
            self._finish_change()
            raise

    def _finish_change(self) -> None:
        """Each step may have been taken already."""
        if not (journal := self.state / _JOURNAL).exists():
            return
        change = json.loads(journal.read_bytes())
        for source, target in ((self.root / source, self.root / target) for source, target in change["moves"]):
            if source.exists() and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, target)
        for key, value in change["settings"].items():
            self.store_setting(key, value)
        journal.unlink()

    def _recover(self) -> None:
        state = self.root / ".judou"
        if (state / _JOURNAL).exists():
            with self.locked("data"):  # taking the lock finishes the change
                pass
        for folder in {path.with_suffix("") for path in state.glob("tmp*")}:
            # Its owner may be at work, or the workspace may be read-only.
            with suppress(OSError), FileLock(folder.with_suffix(".lock"), timeout=0):
                self._discard(folder)

    def _discard(self, scratch: Path) -> None:
        if not (self.state / _JOURNAL).exists():  # an unfinished change still needs its folders
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.with_suffix(".lock").unlink(missing_ok=True)


def sqlite_uri(database: Path) -> str:
    """The tracking URI of a SQLite file."""
    return "sqlite:///" + "".join(quote(c) if c in "%?#" else c for c in str(database))


def nearest_tracking_uri() -> str:
    """MLFLOW_TRACKING_URI, or else the URI of the nearest workspace's own store."""
    return os.environ.get("MLFLOW_TRACKING_URI") or Workspace.nearest().tracking_uri
