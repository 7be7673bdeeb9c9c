"""Rebuilds builtin:segmenter from the starter data, the built-in gold text and a folder of open text.

The folder has `zh/NAME.txt.xz` for each text of sources.yaml, with a paragraph a line, and `zh-words/NAME.txt.xz` for
each word list, with a word and its count a line. The new bundle is written to WORKSPACE/segmenter.
"""

import lzma
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from judou.builtin import gold_folder
from judou.data.manifest import Manifest
from judou.workspace import Workspace
from judou.workspace.adding import Addition, add_corpus
from judou.workspace.setting_up import init_workspace
from judou.yaml_files import parse_yaml

HERE = Path(__file__).parent
LONGEST_LINE = 120  # characters; a longer one would be read in windows that overlap, which takes the teacher longer
PER_SOURCE = 200_000  # characters, from which the stage `label` draws its budget
LICENCE = "\n## Licence\n\nThese weights are under CC BY-SA 4.0, since some of the text above is share-alike.\n"


def lines_of(path: Path) -> list[str]:
    return lzma.decompress(path.read_bytes()).decode().splitlines()


def passages(paragraph: str) -> Iterator[str]:
    """Runs of whole sentences that fit the teacher's window."""
    passage = ""
    for sentence in re.findall(r"[^。！？]+[。！？”]*", paragraph):
        if passage and len(passage + sentence) > LONGEST_LINE:
            yield passage
            passage = ""
        passage += sentence
    yield passage


def sample(path: Path, characters: int) -> Iterator[str]:
    """Random passages, until they have so many characters."""
    found = list(dict.fromkeys(passage for line in lines_of(path) for passage in passages(line) if passage.strip()))
    for passage in Random(0).sample(found, len(found)):
        if (characters := characters - len(passage)) < 0:
            return
        yield passage


def add(workspace: Workspace, name: str, lines: list[str], credit: dict[str, str], is_word_list: bool = False) -> None:
    with workspace.scratch() as scratch:
        (file := scratch / "text.txt").write_text("\n".join(lines), "utf-8")
        addition = Addition(name, "segment", {}, Manifest(files=[], criterion="starter", **credit), "text")
        add_corpus(
            workspace, replace(addition, word_list=file) if is_word_list else replace(addition, paths={"raw": file})
        )


def add_text(workspace: Workspace, folder: Path) -> None:
    for name, credit in parse_yaml(HERE / "sources.yaml")["text"].items():
        add(workspace, name, list(sample(folder / "zh" / f"{name}.txt.xz", PER_SOURCE)), credit)


def add_words(workspace: Workspace, folder: Path) -> None:
    """THUOCL counts documents, which cannot be set beside jieba's counts of words. So it gives only its words."""
    for name, credit in parse_yaml(HERE / "sources.yaml")["words"].items():
        rows = (line.split("\t") for line in lines_of(folder / "zh-words" / f"{name}.txt.xz"))
        chinese = (row for row in rows if re.fullmatch(r"[\u3400-\u9fff]+", row[0]))
        lines = [f'"{row[0]}"\t{row[1]}' if name == "jieba" else f'"{row[0]}"' for row in chinese]
        add(workspace, name, lines, credit, is_word_list=True)


def run_and_export(workspace: Workspace, model: str, folder: str) -> None:
    for command in (["run", "--model", model], ["models", "export", f"models:/{model}@champion", folder]):
        subprocess.run([sys.executable, "-P", "-m", "judou", *command], cwd=workspace.root, check=True)
    with (workspace.root / folder / "README.md").open("a", encoding="utf-8") as card:
        card.write(LICENCE)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("workspace", type=Path)
    arguments = parser.parse_args()
    workspace = init_workspace(arguments.workspace)
    shutil.copyfile(HERE / "judou.yaml", workspace.settings_file)
    shutil.copytree(gold_folder(), workspace.data / "segment/starter-varied")
    add_text(workspace, arguments.folder)
    add_words(workspace, arguments.folder)
    run_and_export(workspace, "segmenter-fast", "segmenter")


if __name__ == "__main__":
    main()
