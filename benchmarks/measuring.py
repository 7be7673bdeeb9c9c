"""What the benchmarks share: their texts, and a measurement in a fresh process."""

import json
import subprocess
import sys
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from judou.data.catalogue import ORIGIN, find_entry
from judou.data.corpora import find_corpora
from judou.data.formats.reading import read_file
from judou.data.sentences import Split, TextSet
from judou.tasks.segment.metrics import word_scores
from judou.tasks.sentence import TaskName
from judou.workspace import Workspace
from judou.workspace.downloading import download


@dataclass(frozen=True)
class Contender:
    name: str
    kind: str
    path: str | Path = ""


def mirror_argument(description: str | None) -> str:
    parser = ArgumentParser(description=description)
    parser.add_argument("--mirror", default=ORIGIN, help="as for `judou data fetch`")
    return str(parser.parse_args().mirror)


def model_arguments(description: str | None) -> tuple[str, list[str]]:
    parser = ArgumentParser(description=description)
    parser.add_argument("--mirror", default=ORIGIN, help="as for `judou data fetch`")
    parser.add_argument("models", nargs="*", metavar="REF", help="other models to score")
    arguments = parser.parse_args()
    return arguments.mirror, arguments.models


def catalogue_test(name: str, mirror: str) -> list[list[str]]:
    return catalogue_split(name, "test", mirror)


def catalogue_split(name: str, split: Split, mirror: str) -> list[list[str]]:
    with TemporaryDirectory() as scratch:
        path = download(name, find_entry(name), "test" if split == "test" else None, mirror, Path(scratch)).paths[split]
        return [sentence.words for sentence in read_file(path, "segment")[1]]


def own_set(task: TaskName, split: Split) -> TextSet:
    """A split of the workspace's corpus that the default criterion is learnt from."""
    workspace = Workspace.nearest()
    criterion = workspace.settings().default_criterion if task == "segment" else ""
    sets = (text for corpus in find_corpora(workspace.data, task) for text in corpus.sets())
    return next(text for text in sets if text.split == split and text.in_domain and text.criterion == criterion)


def measure(who: Contender, threads: int, timed: list[str], scored: list[str], language: str = "zh") -> dict[str, Any]:
    with TemporaryDirectory() as scratch:
        texts = Path(scratch, "texts.json")
        texts.write_text(json.dumps({"timed": timed, "scored": scored}))
        job = {"kind": who.kind, "path": who.path, "texts": texts}
        argument = json.dumps(job | {"threads": threads, "language": language}, default=str)
        command = [sys.executable, str(Path(__file__).with_name("contenders.py")), argument]
        return dict(json.loads(subprocess.check_output(command).splitlines()[-1]))


def unspaced(sentences: list[list[str]]) -> list[str]:
    return list(map("".join, sentences))


def word_f1(gold: list[list[str]], answers: list[list[str]]) -> float:
    return word_scores(gold, answers)["f1"]


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.iterdir()) / 1e6
