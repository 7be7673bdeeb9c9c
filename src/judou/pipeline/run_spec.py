"""Which data and settings a run trains on. A `RunSpec` that is stored as a file is called a pointer."""

import json
from typing import Literal

from pydantic import BaseModel

from judou import storage
from judou.errors import JudouError
from judou.models.base import Branch
from judou.models.parent import Parent
from judou.pipeline.graph import select_stages
from judou.pipeline.places import in_remote
from judou.pipeline.records import Scope
from judou.pipeline.stage import Stage
from judou.settings.resolving import resolve_settings
from judou.settings.schema import Settings
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName


class RunSpec(BaseModel):
    """The data, settings and tasks of one run."""

    format_version: Literal[2] = 2
    data_hash: str
    store: str  # a DVC cache or remote that holds the data
    settings: Settings
    tasks: list[TaskName] = list(TASKS)  # those that the data can train
    scope: Scope | None = None
    branches: list[Branch] | None = None  # narrows the run to these models, and those that they learn from
    # Narrows an update to these models. If it is None, a run continues the champions that it finds when it starts.
    parents: dict[Branch, Parent] | None = None

    @property
    def stages(self) -> list[Stage]:
        """The stages that the run needs."""
        only = [self.scope.branch] if self.scope else self.parents or self.branches
        return select_stages(self.settings, self.tasks, only)

    @classmethod
    def read(cls, uri: str) -> "RunSpec":
        """Read a run spec from its pointer file, at a path or a URL."""
        content = storage.read_bytes(uri)
        if content is None:
            raise JudouError(f"There is no pointer at {uri}.")
        try:
            stored = json.loads(content)
            if stored["format_version"] not in (1, 2):
                raise JudouError(f"it has format {stored['format_version']}. Upgrade judou")
            # The profile fills in the settings that a later judou has added. Format 1 has no branches or parents.
            return cls(**stored | {"format_version": 2, "settings": resolve_settings(stored["settings"])})
        except (ValueError, LookupError, TypeError) as error:
            raise JudouError(f"Cannot read the pointer {uri}: {str(error).rstrip('.')}.") from error

    def write(self, uri: str) -> None:
        """Write the run spec as a pointer file, to a path or a URL."""
        storage.write_bytes(uri, self.model_dump_json(indent=1).encode())


def pointer_in(remote: str) -> str:
    """The address of the published pointer in a DVC remote."""
    return in_remote(remote, "pointer.json")
