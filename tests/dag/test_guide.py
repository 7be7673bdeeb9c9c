"""The guide, command by command, through the real DAG."""

import json
import re
import shutil

import pytest

from pages import DOCS, commands_of, shell


def test_the_page_on_training_ends_with_champions_of_the_users_files(followed):
    workspace, output = followed
    assert sorted(path.name for path in workspace.data.glob("*/*")) == ["news", "posts", "reviews"]
    assert (workspace.root / "audit.csv").read_text().count("data/segment/reviews/") > 0
    assert output.splitlines()[-2].replace(" ", "") == "我们明天去图书馆。"


@pytest.mark.skipif(not shutil.which("curl"), reason="the guide calls curl")
def test_the_guide_prints_what_it_shows_and_ends_with_the_corrected_cut_served(tmp_path):
    shutil.copy(DOCS / "posts.txt", tmp_path)
    output = shell("".join(commands_of("guide.md")), tmp_path, tmp_path / "log")
    first, drift, reviewed, *rest = re.findall(r"```text\n(.*?)```", (DOCS / "guide.md").read_text(), re.DOTALL)
    corrected = (tmp_path / "work/review.txt").read_text()
    assert reviewed != corrected and reviewed.replace(" ", "") == corrected.replace(" ", "")
    assert [shown for shown in (first, drift, "exit status 1", *rest) if shown not in output] == []
    assert re.findall(r"^(\S+): done", output, re.MULTILINE) == [
        *("segment/fetch", "segment/validate"),
        *("fast/update_fast", "fast/evaluate", "fast/register"),
    ]
    before, after = map(json.loads, re.findall(r'\{"predictions".*?\}', output))
    assert before["predictions"] == [["洞洞", "板", "装", "在", "玄关", "。"]]
    assert (after["predictions"], after["model_version"]) == ([["洞洞板", "装", "在", "玄关", "。"]], "1")
