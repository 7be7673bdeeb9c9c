"""A bundle's profile: the figures of its model on its dev text. It holds no text."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from judou.data.passages import passages_of
from judou.data.sentences import TextSet
from judou.errors import NewerFormat
from judou.evaluation.surveys import WORDS, Figures, Surveyor, Tallies, sample_of
from judou.runtime.manifest import damaged, read_manifest

PROFILE = "profile.json"
FORMAT_VERSION = 1

Profile = dict[str, Figures]  # by the name of a dev set, or of several that are pooled

_FEWEST_ALONE = 5000  # words; the figures of a smaller dev set are too uncertain to stand for a domain


def profile_of(surveyor: Surveyor, dev: Sequence[TextSet], characters: int) -> Profile:
    """The figures of each set, from about so many characters of it. The small sets are pooled."""
    tallies: dict[str, Tallies] = {}
    for text in dev:
        passages = passages_of(text.task, text.sentences, " " * text.task.has_spaces)
        tallies[text.corpus] = surveyor.tallies(sample_of((passage.text for passage in passages), characters))
    words = {name: each[:, WORDS].sum() for name, each in tallies.items()}
    small = [name for name in words if words[name] < _FEWEST_ALONE]
    large = [name for name in words if name not in small]
    groups = [[name] for name in large] + ([small] if small else [])
    found = {" + ".join(group): Figures.of(np.concatenate([tallies[name] for name in group])) for group in groups}
    return {name: figures for name, figures in found.items() if figures.words}


def save_profile(profile: Profile, bundle: Path) -> None:
    """Write the file. The bundle must be sealed afterwards."""
    content = {"format_version": FORMAT_VERSION, "dev": {name: asdict(figures) for name, figures in profile.items()}}
    (bundle / PROFILE).write_text(json.dumps(content, indent=1), "utf-8")


def load_profile(bundle: Path) -> Profile:
    """The profile of a verified bundle. It is empty if the bundle has none."""
    if PROFILE not in read_manifest(bundle)["files"]:
        return {}
    try:
        content = json.loads((bundle / PROFILE).read_bytes())
        if (version := content["format_version"]) <= FORMAT_VERSION:
            return {name: Figures(**figures) for name, figures in content["dev"].items()}
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(bundle, f"{PROFILE} cannot be read ({error!r})") from error
    raise NewerFormat(
        f"{bundle / PROFILE} has format {version}, newer than this judou reads ({FORMAT_VERSION}). Upgrade judou."
    )
