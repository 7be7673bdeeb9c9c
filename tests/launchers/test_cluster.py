"""`publish`, `submit`, `schedule` and `retrain`, through the real `kfp.Client`. `infra/` has a real S3 store."""

import re
import shutil

import pytest

import tiny
from judou import JudouError, storage
from judou.cli import retrain
from judou.data.dvc_store import list_files, recorded_version
from judou.pipeline.run_spec import RunSpec, pointer_in
from judou.registry.tracking import LAUNCH_VARIABLE, PIPELINE, Tracking
from judou_pipelines.cluster import publishing
from judou_pipelines.cluster.cron import kfp_cron
from stage_chain import run_from_spec, run_stages


def test_all_that_is_missing_is_named_at_once(workspace, cli):
    for command in (["submit"], ["schedule", "0 3 * * *"]):
        outcome = cli("pipeline", *command)
        assert outcome.status == 1
        assert all(f"cluster.{key} is not set" in outcome.err for key in ("host", "image", "tracking_uri", "remote"))


def test_nothing_is_submitted_that_a_pod_could_not_run(server, remote, workspace, cli, monkeypatch):
    assert "There is no pointer" in cli("pipeline", "submit").err
    cli("pipeline", "publish", "--set", f"punctuator.encoder={workspace.data}")
    name, md5 = next(iter(list_files(remote, recorded_version(workspace.root)).items()))
    storage.remove_folder(f"{remote}/files/md5/{md5[:2]}")
    error = cli("pipeline", "submit").err
    assert name in error and "punctuator.encoder is the folder" in error
    cli("pipeline", "publish")
    monkeypatch.setenv("KFP_TOKEN", "wrong")
    workspace.store_setting("cluster.namespace", "team")
    assert "answered 401" in (error := cli("pipeline", "submit").err) and "KFP_TOKEN" in error
    assert not server.stored["runs"]


def test_a_failed_push_leaves_the_pointer_and_the_next_mends_a_corrupt_object(
    server, remote, workspace, cli, monkeypatch
):
    cli("pipeline", "publish")
    first = RunSpec.read(pointer_in(remote))
    shutil.rmtree(workspace.data / "punctuate")
    with monkeypatch.context() as patch:
        patch.setattr("judou.data.dvc_store.read_object", lambda *_: (_ for _ in ()).throw(OSError("no space")))
        assert cli("pipeline", "publish").status == 1
    assert RunSpec.read(pointer_in(remote)) == first
    md5 = list_files(remote, first.data_hash)["segment/starter-news/text.txt"]
    storage.write_bytes(f"{remote}/files/md5/{md5[:2]}/{md5[2:]}", b"rot")
    said = cli("pipeline", "publish").err
    assert "Files sent: 1." in said and "no longer need punctuate/fetch" in said and "A schedule cannot follow" in said
    second = RunSpec.read(pointer_in(remote))
    assert (second.data_hash, second.store, second.tasks) == (recorded_version(workspace.root), remote, ["segment"])


@pytest.mark.parametrize(("last", "status"), [("SUCCEEDED", 0), ("FAILED", 1), ("CANCELED", 1)])
def test_submit_waits_through_a_lost_answer_and_exits_with_the_runs_status(server, remote, cli, last, status):
    cli("pipeline", "publish")
    server.states = ["PENDING", "RUNNING", None, "RUNNING", last]
    outcome = cli("pipeline", "submit", "--wait")
    [(run_id, run)] = server.stored["runs"].items()
    assert (outcome.status, outcome.out, server.states) == (status, f"{run_id}\n", [])
    assert run["runtime_config"]["parameters"] == {"pointer": pointer_in(remote)}
    assert run["runtime_config"]["pipeline_root"] == f"{remote}/judou/outputs"
    assert run["service_account"] == "trainer" and "Warning" not in outcome.err


def test_a_schedule_replaces_only_its_own_and_only_once_the_new_one_stands(server, cli):
    cli("pipeline", "publish")
    schedules = server.stored["recurringruns"]
    schedules["theirs"] = {"recurring_run_id": "theirs", "display_name": "reports"}
    assert cli("pipeline", "schedule", "0 3 * * *").status == 0
    server.stored["runs"]["training"] = {"run_id": "training", "recurring_run_id": list(schedules)[-1]}
    outcome = cli("pipeline", "schedule", "30 2 * * 7")
    assert [line[:3] + line[-10:] for line in outcome.out.splitlines()] == ["Sun 02:30 UTC"] * 3
    server.refuses = True
    assert "answered 400" in cli("pipeline", "schedule", "0 4 * * *").err
    _, ours = schedules.values()
    assert ours["trigger"]["cron_schedule"]["cron"] == "0 30 2 * * 0" and ours["no_catchup"]
    tasks = ours["pipeline_spec"]["pipeline_spec"]["components"]["comp-exit-handler-1"]["dag"]["tasks"]
    assert not tasks["resolve"]["cachingOptions"] and tasks["train-segmenter-segment"]["cachingOptions"]["enableCache"]
    assert cli("pipeline", "schedule", "--remove").status == 0 and list(schedules) == ["theirs"]
    assert list(server.stored["runs"]) == ["training"]


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("*/20 22-1 * * *", "0 0,20,40 0,1,22,23 * * *"),
        ("0 3 1 jan,jul *", "0 0 3 1 1,7 *"),
        ("5 4 * * fri-sun", "0 5 4 * * 0,5,6"),
    ],
)
def test_the_cron_is_sent_with_seconds_first_and_its_values_spelt_out(cron, expected):
    assert kfp_cron(cron) == expected


@pytest.mark.parametrize(
    "cron", ["0 0 3 * * *", "@daily", "61 * * * *", "0 0 30 2 *", "0 0 L * *", "0 0 15W * *", "0 0 * * 1#2", ""]
)
def test_a_cron_that_kfp_would_misread_is_refused(cron):
    with pytest.raises(JudouError, match="five plain fields"):
        kfp_cron(cron)


def test_a_clone_retrains_on_the_cluster_and_gets_the_report_as_text(
    server, remote, workspace, cli, monkeypatch, tmp_path
):
    shutil.rmtree(workspace.data / "punctuate")
    cli("pipeline", "publish")
    for folder in (workspace.data, workspace.root / ".dvc/cache"):
        shutil.rmtree(folder)
    workspace.store_setting("seed", 5)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    (tmp_path / "report").mkdir()
    (tmp_path / "report/report.md").write_text("is the champion\n![x](y)\n")

    def leave_a_report(kind, name):
        with monkeypatch.context() as patch:
            patch.setenv(LAUNCH_VARIABLE, name)
            Tracking().start(PIPELINE).log_folder(tmp_path / "report", "report")

    server.on_create, server.states = leave_a_report, ["SUCCEEDED", "FAILED"]
    assert [cli("pipeline", "retrain", "--summary", tmp_path / "summary.md").status for _ in range(2)] == [0, 1]
    summary = (tmp_path / "summary.md").read_text()
    assert "\n    is the champion\n    ![x](y)\n" in summary and "ended as FAILED" in summary
    assert RunSpec.read(pointer_in(remote)).settings.seed == 5


def test_retrain_leaves_a_long_run_going_and_the_next_does_not_overlap_it(server, cli):
    server.states = ["RUNNING"]
    outcome = cli("pipeline", "retrain", "--wait-minutes", 0)
    [first] = server.stored["runs"]
    assert outcome.status == 0 and f"The run {first} goes on" in outcome.err
    outcome = cli("pipeline", "retrain", "--wait-minutes", 0)
    assert outcome.status == 1 and f"{first} goes on" in outcome.err and len(server.stored["runs"]) == 1
    server.states = ["RUNNING", "FAILED", "SUCCEEDED"]
    assert cli("pipeline", "retrain").status == 0
    assert [run["state"] for run in server.stored["runs"].values()] == ["FAILED", "SUCCEEDED"]


def test_an_experiments_cell_has_a_pointer_of_its_own_and_its_scores_come_back(
    server, remote, workspace, cli, encoders, monkeypatch, tmp_path
):
    def run_the_pods(kind, name):
        if kind == "runs":
            monkeypatch.setenv(LAUNCH_VARIABLE, name)
            pointer = RunSpec.read(server.stored[kind][name]["runtime_config"]["parameters"]["pointer"])
            assert pointer.store == remote
            run_from_spec(workspace, pointer, tmp_path / "pods")

    server.on_create, server.states = run_the_pods, ["SUCCEEDED"]
    monkeypatch.setattr(publishing, "is_local_folder", lambda _: False)  # these pods do see this machine's folders
    monkeypatch.setenv("MLFLOW_TRACKING_URI", workspace.tracking_uri)
    tiny.store_settings(workspace, encoders("bert"), "punctuator.int8_tolerance=null")
    (file := tmp_path / "one.yaml").write_text("model: punctuator\ncorpora: {starter-prose: {train: 900, dev: 300}}")
    for _ in range(2):
        outcome = cli("experiment", file, "--cluster")
        assert outcome.status == 0 and re.search(r"\| starter-prose/dev +\| default", outcome.out)
    assert len(server.stored["runs"]) == 1 and not storage.exists(pointer_in(remote))
    assert cli("models", "list", "--json").out.strip() == "[]"


def test_a_retried_pod_closes_the_run_of_the_one_before(workspace, monkeypatch):
    monkeypatch.setenv(LAUNCH_VARIABLE, "a-kfp-run")
    tracking = Tracking(workspace.tracking_uri)
    runs = [tracking.start(name) for name in ("train", "other", "train")]
    assert [tracking.client.get_run(run.id).info.status for run in runs] == ["KILLED", "RUNNING", "RUNNING"]


def test_a_runner_with_no_server_reports_scores_and_promotes_nothing(workspace, cli, encoders, monkeypatch, tmp_path):
    def run_here(workspace, pointer, cache, register):
        return run_stages(workspace, pointer.settings, tmp_path / "run", pointer.tasks, register)["report"]

    monkeypatch.setattr(retrain, "run_from_spec", run_here)  # the same stages, less the start of a process for each
    shutil.rmtree(workspace.data / "segment")
    tiny.store_settings(workspace, encoders("bert"))
    assert cli("pipeline", "retrain", "--summary", tmp_path / "summary.md").status == 0
    summary = (tmp_path / "summary.md").read_text()
    assert "MLFLOW_TRACKING_URI is not set" in summary and "starter-prose/test" in summary
    assert cli("models", "list", "--json").out.strip() == "[]"
