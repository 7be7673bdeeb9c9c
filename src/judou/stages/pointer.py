"""The pointer: one small file that says which data and settings are current."""

import json
from typing import Literal

from pydantic import BaseModel

from judou import storage
from judou.errors import JudouError
from judou.settings.resolving import resolve_settings
from judou.settings.schema import TASKS, Settings, Task
from judou.stages.documents import Scope


class Pointer(BaseModel):
    format_version: Literal[1] = 1
    data_hash: str
    store: str  # a DVC cache or remote that holds the data
    settings: Settings
    tasks: list[Task] = list(TASKS)  # those that the data can train
    scope: Scope | None = None

    @classmethod
    def read(cls, uri: str) -> "Pointer":
        content = storage.read_bytes(uri)
        if content is None:
            raise JudouError(f"There is no pointer at {uri}.")
        try:
            stored = json.loads(content)
            if stored["format_version"] != 1:
                raise JudouError(f"it has format {stored['format_version']}. Upgrade judou")
            # The profile fills in the settings that a later judou has added.
            return cls(**stored | {"settings": resolve_settings(stored["settings"])})
        except (ValueError, LookupError, TypeError) as error:
            raise JudouError(f"Cannot read the pointer {uri}: {str(error).rstrip('.')}.") from error

    def write(self, uri: str) -> None:
        storage.write_bytes(uri, self.model_dump_json(indent=1).encode())


def pointer_in(remote: str) -> str:
    return f"{remote.rstrip('/')}/judou/pointer.json"
