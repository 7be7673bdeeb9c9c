"""Rebuilds builtin:punctuator from the starter data, the text in prose/ and a folder of open text.

The folder has `vi/NAME.txt.xz` for each prose of sources.yaml, with a paragraph a line. The new bundle is written to
WORKSPACE/punctuator.
"""

import shutil
from argparse import ArgumentParser
from pathlib import Path

from rebuild import HERE, lines_of, run_and_export

from judou.data.manifest import Holdout, Manifest
from judou.workspace import Workspace
from judou.workspace.adding import Addition, add_corpus
from judou.workspace.setting_up import STARTER, init_workspace
from judou.yaml_files import parse_yaml

EVERY = {"law": 20}  # statutes are formulaic, so one line in so many is enough
STARTER_PROSE = "punctuate/starter-prose"
OWN_PROSE = [HERE / "prose/dialogue", HERE / "prose/news"]
OWN_CREDIT = {"source": "judou's own prose: model-written, about fictional people and events.", "terms": "MIT"}
OWN_HOLDOUT = Holdout(dev=0.04, test=0.01)  # the usual fifth is too much of text so scarce


def write_prose(folder: Path, name: str, scratch: Path) -> Path:
    lines = lines_of(folder / "vi" / f"{name}.txt.xz")[:: EVERY.get(name, 1)]
    (file := scratch / "text.txt").write_text("\n".join(lines), "utf-8")
    return file


def add_own_prose(workspace: Workspace, folder: Path) -> None:
    credited = Manifest(files=[], **OWN_CREDIT)
    add_corpus(workspace, Addition(folder.name, "punctuate", {"train": folder}, credited, "text"))
    corpus = workspace.data / "punctuate" / folder.name
    Manifest.read(corpus).model_copy(update={"holdout": OWN_HOLDOUT}).write(corpus)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("workspace", type=Path)
    arguments = parser.parse_args()
    workspace = init_workspace(arguments.workspace)
    for name, credit in parse_yaml(HERE / "sources.yaml")["prose"].items():
        with workspace.scratch() as scratch:
            file = write_prose(arguments.folder, name, scratch)
            add_corpus(workspace, Addition(name, "punctuate", {"train": file}, Manifest(files=[], **credit), "text"))
    for folder in OWN_PROSE:
        add_own_prose(workspace, folder)
    shutil.copytree(STARTER / STARTER_PROSE, workspace.data / STARTER_PROSE)  # the first real corpus has replaced it
    shutil.copyfile(HERE / "punctuator.yaml", workspace.settings_file)
    run_and_export(workspace, "punctuator-fast", "punctuator")


if __name__ == "__main__":
    main()
