"""Moves the alias `champion`, and keeps who moved it or left it, when and why."""

import getpass
import json
import os
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Literal

from judou.errors import JudouError, without_passwords
from judou.registry.parents import parent_of
from judou.registry.versions import CHAMPION, Registry, Version
from judou.runtime.bundle import load_bundle

# A version's tags: a person took the alias from it, by a rollback or by promoting another.
ROLLED_BACK, REPLACED = "rolled_back", "replaced"
GATE_TAG = "gate"  # a version's latest verdict with its figures, and what it was reached on
THE_GATE = "the gate"

_MOVE = "move."  # the start of a registered model's tags
_LONGEST_WHY = 3000

Action = Literal["promote", "rollback", "reject"]


@dataclass(frozen=True)
class Move:
    """One move of the alias `champion` from the version `previous` to `version`, or one that the gate refused."""

    action: Action
    version: int | None  # None after a rollback to the built-in model
    previous: int | None
    who: str
    when: str
    why: str


def moves(registry: Registry, name: str) -> list[Move]:
    """Every move of a model's alias `champion`, oldest first."""
    tags = registry.model_tags(name)
    return [Move(**json.loads(tags[key])) for key in sorted(tags) if key.startswith(_MOVE)]


def rejections(registry: Registry, name: str) -> list[Move]:
    """The latest verdict on each version that did not pass the gate."""
    verdicts = [(each, json.loads(each.tags[GATE_TAG])) for each in registry.versions(name) if GATE_TAG in each.tags]
    return [
        Move(
            "reject",
            version.number,
            (verdict["grounds"] or [None])[0],
            THE_GATE,
            verdict.get("when", version.created),
            verdict["reason"],
        )
        for version, verdict in verdicts
        if not verdict["passed"]
    ]


def promote(registry: Registry, version: Version, why: str, who: str = "") -> None:
    """Make a version the champion. If a person does so, the gate will not bring the former champion back."""
    champion = registry.champion(version.name)
    for tag in {ROLLED_BACK, REPLACED} & version.tags.keys():
        registry.delete_tag(version, tag)
    if champion and champion.number == version.number:
        return
    if champion and who != THE_GATE:
        registry.set_tag(champion, REPLACED, now())
    _move(registry, version.name, "promote", version, champion, why, who)


def roll_back(registry: Registry, name: str, why: str) -> Version | None:
    """Return to the latest former champion that was not itself rolled back.

    Before the first update of a built-in model there was none, and then there is none again.
    """
    champion = registry.champion(name)
    if champion is None:
        raise JudouError(f"{name} has no champion to roll back. `judou models list` shows the registry.")
    eligible = {
        v.number: v for v in registry.versions(name) if ROLLED_BACK not in v.tags and v.number != champion.number
    }
    former = (number for move in reversed(moves(registry, name)) for number in (move.version, move.previous))
    target = next((eligible[number] for number in former if number and number in eligible), None)
    if target:
        check_loads(registry, target)
    elif not ((parent := parent_of(champion)) and parent.is_builtin):
        raise JudouError(f"{name} had no champion before version {champion.number}. Use `judou models promote`.")
    # The mark comes first: if this process dies here, the gate still leaves the version alone.
    registry.set_tag(champion, ROLLED_BACK, now())
    _move(registry, name, "rollback", target, champion, why)
    return target


def rolled_back_to_builtin(registry: Registry, name: str) -> str | None:
    """The built-in model that the latest move went back to, if it did."""
    made = moves(registry, name)
    if not made or made[-1].version is not None:
        return None
    parent = parent_of(registry.find(f"models:/{name}/{made[-1].previous}"))
    return parent.reference if parent else None


def check_loads(registry: Registry, version: Version) -> None:
    """Raise an error unless the version's bundle loads."""
    with registry.bundle(version) as folder:
        load_bundle(folder)


def _move(
    registry: Registry,
    name: str,
    action: Action,
    version: Version | None,
    previous: Version | None,
    why: str,
    who: str = "",
) -> None:
    who = who or os.environ.get("GITHUB_ACTOR") or getpass.getuser()
    why = without_passwords(why)[:_LONGEST_WHY]
    move = Move(action, version.number if version else None, previous.number if previous else None, who, now(), why)
    # Numbered, since machines' clocks differ; the version keeps two moves at once from sharing a tag.
    key = f"{_MOVE}{len(moves(registry, name)) + 1:06}.{move.version or 0}"
    if version:
        registry.set_alias(version, CHAMPION)
    else:
        registry.delete_alias(name, CHAMPION)
    registry.set_model_tag(name, key, json.dumps(asdict(move), ensure_ascii=False))


def now() -> str:
    """The time, as the history keeps it."""
    return datetime.now(UTC).isoformat(timespec="seconds")
