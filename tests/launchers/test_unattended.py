"""What a cluster's run tells people, and what it leaves behind. `infra/` has the same on real servers."""

import shutil

import pytest

import tiny
from judou import JudouError, storage
from judou.pipeline.endings import Ending, Failure, WorkerFailed, failure_from
from judou.pipeline.news import news_of
from judou.pipeline.notifying import message_for, send
from judou.pipeline.run_spec import pointer_in
from judou.pipeline.selecting import current_run_spec
from judou.registry.comparison import Verdict, VerdictKind
from judou.registry.tracking import LAUNCH_VARIABLE, PIPELINE, Tracking
from judou.registry.versions import Version
from kfp_server import run_from_the_pages
from pods import NodeLost, Pods
from services import free_port, webhook

TRAIN = "fast_punctuate/train_fast_punctuator"


@pytest.fixture
def pods(server, workspace, encoders, monkeypatch):
    shutil.rmtree(workspace.data / "segment")
    tiny.store_settings(workspace, encoders("bert"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    return Pods(server)


def open_runs(workspace):
    client = Tracking(workspace.tracking_uri).client
    runs = client.search_runs([each.experiment_id for each in client.search_experiments()])
    return [run.info.run_name for run in runs if run.info.status == "RUNNING"]


def test_a_node_that_is_lost_before_the_upload_loses_no_training(pods, remote, workspace, cli, texts):
    def lose_the_node(stage):
        if stage == TRAIN:
            raise NodeLost

    cli("pipeline", "publish", "--model=punctuator-fast")
    pods.before_upload = lose_the_node
    outcome = cli("pipeline", "submit", "--wait")
    assert outcome.status == 1 and "could not start or store its output" in outcome.err and not open_runs(workspace)
    assert any(name.endswith("last.pt") for name in storage.sizes_in(f"{remote}/judou/checkpoints"))

    pods.before_upload = lambda stage: None
    assert cli("pipeline", "submit", "--wait").status == 0 and pods.ran[0] == TRAIN
    assert not storage.sizes_in(f"{remote}/judou/checkpoints")
    assert cli("pipeline", "submit", "--wait").status == 0 and pods.ran == ["fast_punctuate/register", "report"]
    failed, promoted = texts  # and nothing for the run that changed nothing
    assert "failed" in failed and "punctuator-fast version 1 is promoted" in promoted and "report.html" in promoted


def test_a_failure_is_shown_with_its_cause_and_sent_without_the_corpus(pods, workspace, cli, texts, monkeypatch):
    def quote_the_corpus(*_):
        raise JudouError("Line 3 is broken: bí mật")

    monkeypatch.setattr("judou.data.validation.validator.validate", quote_the_corpus)
    cli("pipeline", "publish", "--model=punctuator-fast")
    cli("pipeline", "schedule", "30 2 * * mon")
    for said in (cli("pipeline", "submit", "--wait").err, shown := cli("pipeline", "status").out):
        assert "The stage punctuate/validate failed. Line 3 is broken: bí mật" in said
    assert "Schedule: '30 2 * * 1'. The next run is on Mon" in shown and "UTC  failed" in shown
    [text] = texts
    assert "punctuate/validate failed. The data is not valid." in text and "bí mật" not in text
    assert not open_runs(workspace)


def test_status_names_a_killed_stage_and_closes_what_a_terminated_run_left(server, workspace, cli, monkeypatch):
    server.stored["runs"]["another pipeline's"] = run_from_the_pages("other", "RUNNING", parameter="epochs")
    assert cli("pipeline", "status").out == "There is no schedule.\nThere has been no run.\n"
    for name, state in (("stopped", "CANCELED"), ("going", "RUNNING")):
        server.stored["runs"][name] = run_from_the_pages(name, state)
        monkeypatch.setenv(LAUNCH_VARIABLE, name)
        for stage in (PIPELINE, f"segment/{name}"):
            Tracking(workspace.tracking_uri).start(stage)
    assert "set MLFLOW_TRACKING_URI" in cli("pipeline", "status").out
    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    _, going, stopped, cause = cli("pipeline", "status").out.splitlines()
    assert (going.split()[-2:], stopped.split()[-2:]) == (["running", "going"], ["canceled", "stopped"])
    assert "The stage segment/stopped failed. It ended without giving a cause" in cause
    assert sorted(open_runs(workspace)) == [PIPELINE, "segment/going"]


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (JudouError("It can't learn '秘密' or \"it's 秘密\". Fix it."), "It can't learn …. Fix it."),
        (KeyError("秘密"), "It raised KeyError."),
        (WorkerFailed(failure_from("segment/export", KeyError(["秘密"]))), "It raised KeyError."),
        (OSError(28, "No space left on device", "秘密.txt"), "No space left on device."),
    ],
)
def test_a_cause_that_is_sent_quotes_nothing(error, expected):
    failure = failure_from("segment/export", error)
    assert failure.public_cause == expected and "秘密" in failure.cause


@pytest.mark.parametrize("kind", VerdictKind)
def test_each_verdict_has_news_without_its_reason(kind):
    verdict = Verdict(kind, "Still wrong: 秘密", {"mean": {"challenger": 91.0, "champion": 92.5}})
    news = news_of(Version("segmenter", 4, [], {}, "", "", ""), verdict, promoted=False)
    assert "秘密" not in news and news.endswith("Dev F1: 91.00 against 92.50.")
    assert ("version 4 is rejected" in news) != verdict.passed


def test_a_message_cannot_mention_a_channel_and_a_dead_receiver_is_only_a_warning():
    message, said = message_for("run", Ending("id", Failure("a/b", "", "<!channel> & co"), []), "here"), []
    with webhook(status=500) as (url, texts):
        for receiver in (url, f"http://127.0.0.1:{free_port()}/s3cr3t", "hooks/s3cr3t", "http://127.0.0.1:s3cr3t"):
            send(receiver, message, said.append)
    assert texts == ["judou's run run failed.\nThe stage a/b failed. &lt;!channel&gt; &amp; co\nhere"]
    assert len(said) == 4 and "(500)" in said[0] and "s3cr3t" not in str(said)


def test_the_url_is_never_shown_or_stored(server, remote, workspace, cli):
    workspace.store_setting("notify.url", "https://hooks.example/s3cr3t")
    assert workspace.settings().notify.receiver == "https://hooks.example/s3cr3t"
    commands = [
        ["settings"],
        ["settings", "--set=notify.url=[s3cr3t]"],
        ["pipeline", "publish"],
        ["pipeline", "submit"],
    ]
    outcomes = [cli(*command) for command in commands]
    assert [each.status for each in outcomes] == [0, 1, 0, 0] and "differs" not in outcomes[-1].err
    assert "s3cr3t" not in str([outcomes, storage.read_bytes(pointer_in(remote)), server.stored])


@pytest.mark.parametrize("key", ["shards", "cache_generation"])
def test_a_cluster_key_that_runs_take_from_the_pointer_asks_for_publishing(server, remote, workspace, cli, key):
    cli("pipeline", "publish")
    workspace.store_setting(f"cluster.{key}", 2)
    assert "this workspace differs" in cli("pipeline", "submit").err


@pytest.mark.parametrize("options", [[], ["--update"], ["--pointer", "pointer.json"]])
def test_a_run_that_cannot_reach_mlflow_at_its_start_is_told(workspace, cli, monkeypatch, options):
    current_run_spec(workspace, workspace.settings(), None, print).write(str(workspace.root / "pointer.json"))
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with webhook() as (url, texts):
        workspace.store_setting("notify.url", url)
        assert cli("run", *options).status == 1
    assert texts == ["judou's run could not start. The MLflow store failed."]
