"""Reading the versioned YAML files that users may edit."""

from pathlib import Path
from typing import Any

import yaml

from judou.errors import JudouError


def read_yaml(path: Path, newest_format: int) -> dict[str, Any]:
    """The file's keys, less `format_version`. A file without one is of format 1."""
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise JudouError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(content, dict):
        raise JudouError(f"{path} must hold `key: value` lines.")
    version = content.pop("format_version", 1)
    if version not in range(1, newest_format + 1):
        raise JudouError(f"{path} has format {version!r}; this judou reads up to {newest_format}. Upgrade judou.")
    return content
