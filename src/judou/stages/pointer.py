"""The pointer: one small file that says which data and settings are current."""

from typing import Literal

import fsspec
from pydantic import BaseModel

from judou.errors import JudouError
from judou.settings.schema import Settings


class Pointer(BaseModel):
    format_version: Literal[1] = 1
    data_hash: str
    store: str  # a DVC cache or remote that holds the data
    settings: Settings

    @classmethod
    def read(cls, uri: str) -> "Pointer":
        filesystem, path = fsspec.core.url_to_fs(uri)
        try:
            with filesystem.open(path, "rb") as file:
                return cls.model_validate_json(file.read())
        except (OSError, ValueError) as error:
            raise JudouError(f"Cannot read the pointer {uri}: {error}") from error
