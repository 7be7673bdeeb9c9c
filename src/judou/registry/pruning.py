"""Which versions nothing needs any more."""

from collections import Counter

from judou.registry.history import REPLACED, ROLLED_BACK, moves
from judou.registry.parents import HELD_TO_TAG, PARENT_TAG
from judou.registry.versions import Registry, Version


def unneeded_versions(registry: Registry, name: str) -> list[Version]:
    """The versions that the gate has judged, and that no alias, rollback or chain of updates leads to.

    One that a person withdrew stays too, since the gate knows by it not to bring that model back.
    """
    versions = registry.versions(name)
    champions = {number for move in moves(registry, name) for number in (move.version, move.previous)}
    uses = Counter(version.source for version in versions)
    needed = [
        version
        for version in versions
        if version.aliases
        or version.number in champions
        or version.tags.keys() & {ROLLED_BACK, REPLACED}
        or version is versions[-1]
        or not version.tags.keys() >= {"verdict", "pipeline_run"}  # it is being judged, or judou did not make it
        or uses[version.source] > 1
    ]
    others = {version.uri: version for version in versions if version not in needed}
    for version in needed:  # which grows
        needed += filter(None, (others.pop(version.tags.get(tag, ""), None) for tag in (PARENT_TAG, HELD_TO_TAG)))
    return list(others.values())
