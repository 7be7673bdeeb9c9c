"""`judou review` and `judou models diff`, which need no run."""

import json
import shutil
from pathlib import Path

import pytest

from judou.data.formats.corrections import read_corrections
from judou.review.queue import pick
from judou.tasks import TASKS, task_of

POSTS = Path(__file__).parents[1] / "posts.txt"
SPEECH = "hôm nay trời mưa to nên chúng tôi ở nhà\nbạn có muốn đến chơi không\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def submitted(path):
    """What Label Studio exports once a person has accepted each prediction."""
    tasks = json.loads(path.read_text())
    path.write_text(json.dumps([each | {"annotations": each["predictions"]} for each in tasks]))


@pytest.mark.parametrize("form", ["text", "doccano", "label-studio"])
@pytest.mark.parametrize("name", ["builtin", "punctuator"])
def test_what_is_written_comes_back_as_the_models_own_answers(request, bundles, cli, tmp_path, name, form):
    model = request.getfixturevalue(name)
    task, out = task_of(model), tmp_path / "out.txt"
    text = SPEECH if task.has_spaces else POSTS.read_text() + "😀买了iPhone 15，很好用。\n"
    (tmp_path / "raw.txt").write_text(text)
    options = ["--model", bundles["punctuate"]] * task.has_spaces
    assert cli("review", "raw.txt", "-o", out, "--format", form, *options).status == 0
    if form == "label-studio":
        submitted(out)
    corrections = read_corrections(out, task.name).corrections
    drafts = {each.fingerprint(): each for each in (task.draft(model, line).sentence for line in text.splitlines())}
    assert len(corrections) == len(drafts)
    for each in corrections:
        assert each.is_met_by(drafts[each.sentence.fingerprint()]) and each.known.count(False) <= 1


def test_a_frequent_doubt_comes_first_and_only_once(builtin):
    doubtful = [f"{who}把洞洞板装好了。" for who in ("我", "他", "她", "你")]
    texts = ["我们今天很高兴。", *doubtful, "客服说岩板不怕烫。", "这里有{括号}和洞洞板。"]
    picked = [text for text, _ in pick(TASKS["segment"], builtin, texts, [], 10)]
    assert picked[0] in doubtful and picked[1] == "客服说岩板不怕烫。" and sorted(picked) == sorted(texts[:-1])


def test_text_in_another_language_is_not_picked(cli):
    Path("speech.txt").write_text(SPEECH)
    assert "name a punctuator with --model" in cli("review", "speech.txt", "-o", "out.txt").err


def test_edits_are_never_overwritten_and_corrected_sentences_are_not_picked_again(workspace, cli):
    assert cli("review", POSTS, "--top", 3, "-o", "first.txt").status == 0
    assert "may hold your edits" in cli("review", POSTS, "-o", "first.txt").err
    assert cli("data", "add", "fixes", "--task=segment", "--corrections=first.txt").status == 0
    cli("review", POSTS, "-o", "second.txt")
    first, second = (set(Path(name).read_text().splitlines()) for name in ("first.txt", "second.txt"))
    assert (len(first), len(second)) == (3, 9) and not first & second


def test_diff_counts_the_sentences_that_differ_and_shows_the_commonest_change(cli, builtin, fast, bundles):
    shutil.copy(POSTS, "posts.txt")
    found = json.loads(cli("models", "diff", "builtin:segmenter", bundles["fast"], "posts.txt", "--json").out)
    lines = POSTS.read_text().splitlines()
    assert (found["sentences"], found["different"]) == (12, sum(builtin.cut(x) != fast.cut(x) for x in lines))
    change = found["changes"][0]
    line = lines[int(change["place"].split()[-1]) - 1]
    assert " ".join(change["before"]) in " ".join(builtin.cut(line))
    assert " ".join(change["after"]) in " ".join(fast.cut(line)) and change["before"] != change["after"]
    assert cli("models", "diff", *["builtin:segmenter"] * 2, "posts.txt").out == "0 of 12 sentences differ (0.0%).\n"
    assert "two of a kind" in cli("models", "diff", bundles["fast"], bundles["punctuate"], "posts.txt").err
