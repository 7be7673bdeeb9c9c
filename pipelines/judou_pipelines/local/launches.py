"""The folder of each local run, which tells later commands what it planned and whether it was closed."""

import hashlib
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from judou.registry.tracking import Tracking

_KEYS = "keys.json"


@dataclass(frozen=True)
class Launch:
    """One local run of the DAG, known by its folder in `.judou/runs`."""

    folder: Path

    @classmethod
    def begin(cls, state: Path, tracking: Tracking) -> "Launch":
        """Make the folder of a new launch, and close any earlier one that is still open.

        The caller holds the `run` lock, so an earlier launch that is still open has died, or lost its server.
        """
        for earlier in cls.all(state):
            earlier.close(tracking, "KILLED")
        launch = cls(state / "runs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid4().hex[:6]}")
        launch.folder.mkdir(parents=True)
        launch._open_mark(tracking).touch()
        return launch

    @classmethod
    def all(cls, state: Path) -> list["Launch"]:
        """The workspace's launches, oldest first."""
        return list(map(cls, sorted(state.glob("runs/*/"))))

    def close(self, tracking: Tracking, status: str) -> None:
        """End the MLflow runs that this launch left open, with the given status."""
        if self._open_mark(tracking).exists():
            tracking.end_open_runs(self.folder.name, status)
            self._open_mark(tracking).unlink(missing_ok=True)

    def note_keys(self, keys: dict[str, str]) -> None:
        """Save each planned stage's key, so that `judou clean` keeps its output."""
        (self.folder / "draft").write_text(json.dumps(keys))
        (self.folder / "draft").replace(self.folder / _KEYS)

    def keys(self) -> dict[str, str]:
        """Each planned stage's key, by its name."""
        return json.loads((self.folder / _KEYS).read_bytes()) if (self.folder / _KEYS).exists() else {}

    def _open_mark(self, tracking: Tracking) -> Path:
        """One for each store, by a digest: a URI may hold a password."""
        return self.folder / f"open-{hashlib.sha256(tracking.uri.encode()).hexdigest()[:8]}"


if __name__ == "__main__":
    Launch(Path(sys.argv[1])).close(Tracking(), "KILLED")
