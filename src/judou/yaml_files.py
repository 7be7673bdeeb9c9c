"""Reads YAML, and the versioned YAML files that users may edit."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from judou.errors import JudouError


def parse_yaml(source: Path | str) -> Any:
    """The plain values of a file or a string. A key that is given twice is a YAMLError."""
    return YAML(typ="safe", pure=True).load(source)


def read_yaml(path: Path, newest_format: int) -> dict[str, Any]:
    """The file's keys, less `format_version`. A file without one is of format 1."""
    try:
        content = parse_yaml(path) or {}
    except YAMLError as error:
        cause = str(error).partition("\n\nTo suppress")[0]
        raise JudouError(f"{path} is not valid YAML: {cause}") from error
    if not isinstance(content, dict):
        raise JudouError(f"{path} must hold `key: value` lines.")
    version = content.pop("format_version", 1)
    if version not in range(1, newest_format + 1):
        raise JudouError(f"{path} has format {version!r}; this judou reads up to {newest_format}. Upgrade judou.")
    return content
