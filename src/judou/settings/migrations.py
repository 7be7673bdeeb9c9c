"""Brings settings that an earlier release stored up to date: judou.yaml, pointers, experiments and versions' tags."""

from collections.abc import Mapping
from typing import Any

# Keys that are gone, each with the only value that it could have.
_REMOVED = {"mrt.search": "sample"}
# The shape of the convolutional student. The flat one has only one shape.
_NO_LONGER_CHOSEN = {"student.order", "student.embedding", "student.width", "student.layers"}


def migrated(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The dotted keys, less those that are gone. One with a value that it never had stays, to be refused as unknown."""
    return {
        key: value
        for key, value in stored.items()
        if key not in _NO_LONGER_CHOSEN and (key, value) not in _REMOVED.items()
    }
