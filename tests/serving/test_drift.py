"""The figures of recent requests."""

import json
from functools import partial

import pytest

from judou.builtin import PUNCTUATOR, SEGMENTER, builtin_folder
from judou.evaluation.profiles import load_profile
from judou.evaluation.surveys import BATCH, Figures, Surveyor
from judou.serving import watching
from pages import DOCS
from services import wait_until

POSTS = (DOCS / "posts.txt").read_text().splitlines()


@pytest.fixture
def watch(builtin):
    folder = builtin_folder(SEGMENTER)
    return watching.Watch(Surveyor(builtin, folder), load_profile(folder))


def test_the_metrics_have_the_commands_figures_and_no_text(start_server, bundles, cli):
    server = start_server("--model", SEGMENTER, "--model", f"old={bundles['fast']}")
    metric = partial(server.metric, model="segmenter")
    with server.client() as client:
        assert "\njudou_drift_score" not in client.get("/metrics").text
        for name in ("segmenter", "old"):
            client.post(f"/invocations?model={name}", json={"inputs": POSTS * 2}).raise_for_status()
        wait_until(lambda: server.metric("judou_drift_sentences") == 2 * len(POSTS), 30)
        page = client.get("/metrics").text
    found = json.loads(cli("drift", DOCS / "posts.txt", "--model", SEGMENTER, "--json").out)
    assert [metric(f"judou_drift_{name}") for name in ("score", "threshold", "detected", "has_profile")] == [
        *(found["score"], found["threshold"], 1, 1)
    ]
    assert metric("judou_drift_confidence_percent") == found["text"]["confidence"]
    assert metric("judou_drift_unknown_words_percent") == found["text"]["unknown_words"]
    assert metric("judou_drift_script_percent", script="han") == 100
    assert 'judou_drift_has_profile{model="old"} 0.0' in page and 'judou_drift_score{model="old"}' not in page
    assert page.isascii() and server.log.read_text().isascii()


def test_the_window_forgets_old_sentences_and_too_few_get_no_score(watch, monkeypatch):
    monkeypatch.setattr(watching, "WINDOW", len(POSTS))
    watch.offer(["\n".join(POSTS)])
    watch.read()
    assert watch.findings[1].detected
    watch.offer(f"我们有{number}本书。" for number in range(60))
    watch.read()
    figures, drift = watch.findings
    assert (figures.sentences, figures.unknown_words, drift) == (len(POSTS), 0, None)


def test_text_that_there_is_no_room_or_no_time_for_is_dropped(watch, monkeypatch):
    monkeypatch.setattr(watching, "_MOST_PENDING", 20)
    watch.read()
    watch.offer(["甲。乙。丙。丁。戊。", "己。庚。辛。壬。癸。子。丑。", "寅。"])
    watch.read()
    assert watch.findings[0].sentences == 10
    monkeypatch.setattr(watching, "_MOST_CREDIT", 0)
    watch.offer(["卯。"])
    watch.read()
    monkeypatch.undo()
    watch.read()
    assert watch.findings[0].sentences == 10


def test_a_punctuators_figures_do_not_depend_on_how_many_sentences_come_at_once(builtin_punctuator):
    surveyor = Surveyor(builtin_punctuator, builtin_folder(PUNCTUATOR))
    lines = [f"hôm nay tôi mua {number} quyển sách rồi" for number in range(BATCH)]
    watch = watching.Watch(surveyor, {})
    for line in lines:
        watch.offer([line])
        watch.read()
    assert watch.findings[0] == Figures.of(surveyor.tallies(lines))
