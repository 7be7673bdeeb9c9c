"""A team's set-up on loopback: MLflow on PostgreSQL and S3, and DVC's remote in the same store."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import boto3
import httpx
import pytest
from ruamel.yaml import YAML

import kfp_server
import tiny
from judou import load, storage
from judou.data.dvc_store import hash_of, recorded_version
from judou.workspace.adding import Addition, add_corpus
from kfp_server import run_from_the_pages
from pods import Pods
from services import Service, answers, free_port, mlflow_server

KEYS = {"AWS_ACCESS_KEY_ID": "a-key", "AWS_SECRET_ACCESS_KEY": "a-secret", "AWS_DEFAULT_REGION": "us-east-1"}
OUTSIDE = "mlflow.team.example"  # only ever a header


@pytest.fixture(scope="module")
def s3(tools, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("s3"), free_port()
    command = [tools / "weed", "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    command += ["-s3.ip.bind=127.0.0.1", f"-s3.port={port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
    command += ["-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0", "-master.telemetry=false"]
    command += [f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
    url = f"http://127.0.0.1:{port}"
    with Service(command, folder / "log", lambda: answers(url), env=os.environ | KEYS, cwd=folder):
        boto3.client("s3", endpoint_url=url, aws_access_key_id="a-key", aws_secret_access_key="a-secret").create_bucket(
            Bucket="team"
        )
        yield KEYS | {"AWS_ENDPOINT_URL": url}


@pytest.fixture(scope="module")
def postgres(tools):
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        tools.run(
            "initdb", "--username=mlflow", "--auth=trust", "--encoding=UTF8", "--no-sync", "db", user=user, cwd=folder
        )
        command = [tools / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        ready = [tools / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
        with Service(command, Path(folder, "log"), lambda: not subprocess.call(ready), user=user, cwd=folder):
            tools.run("createdb", "-h", "127.0.0.1", "-p", port, "-U", "mlflow", "mlflow")
            yield f"127.0.0.1:{port}"


@pytest.fixture(scope="module")
def tracking_uri(s3, postgres, checkout, tmp_path_factory):
    """The server has the manifest's own arguments, but for the addresses."""
    _, deployment = YAML(typ="safe").load_all((checkout / "infra/kubernetes/base/mlflow.yaml").read_text())
    arguments = [
        each.replace("postgres:5432", postgres)
        .replace("$(ARTIFACTS)", "s3://team/mlflow")
        .replace("$(OUTSIDE_HOST)", OUTSIDE)
        for each in deployment["spec"]["template"]["spec"]["containers"][0]["args"]
        if not each.startswith(("--host", "--port", "--workers"))
    ]
    port = free_port()
    with mlflow_server(port, tmp_path_factory.mktemp("mlflow") / "log", *arguments, env=s3):
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize(("origin", "status"), [(f"https://{OUTSIDE}", 200), ("https://other.example", 403)])
def test_mlflows_pages_work_behind_the_ingress(tracking_uri, origin, status):
    address, headers = f"{tracking_uri}/ajax-api/2.0/mlflow/experiments/search", {"Host": OUTSIDE, "Origin": origin}
    assert httpx.post(address, json={"max_results": 1}, headers=headers, trust_env=False).status_code == status


def test_publish_run_from_the_pointer_add_a_correction_and_update_in_a_clone(
    s3, tracking_uri, workspace, encoders, tmp_path, texts
):
    def run(module, *arguments, cwd=workspace.root, env=s3 | {"MLFLOW_TRACKING_URI": tracking_uri}):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shutil.rmtree(workspace.data / "segment")
    tiny.store_settings(workspace, encoders("bert"), "cluster.remote=s3://team/dvc")
    pointer, hashes = (
        run("judou", "pipeline", "publish", "--model=punctuator").strip(),
        [recorded_version(workspace.root)],
    )
    (empty := tmp_path / "empty").mkdir()
    assert "punctuator version 1 (new) is the champion" in run("judou", "run", "--pointer", pointer, cwd=empty)

    (tmp_path / "fixes.txt").write_text("hôm nay {trời; mưa} tôi ở nhà")
    add_corpus(workspace, Addition("fixes", "punctuate", {}, corrections=tmp_path / "fixes.txt"))
    workspace.store_setting("update", True)
    assert run("judou", "pipeline", "publish").strip() == pointer
    hashes.append(recorded_version(workspace.root))
    # What a runner checks out: no data, no cache and no registry.
    clone = shutil.copytree(
        workspace.root, tmp_path / "clone", ignore=shutil.ignore_patterns("data", "cache", ".judou")
    )
    run("judou", "pipeline", "retrain", "--summary", tmp_path / "summary.md", cwd=clone)
    summary = (tmp_path / "summary.md").read_text()
    assert (
        "punctuator version 2 (new)" in summary and "the gate's F1" in summary and "not in the DVC store" not in summary
    )

    assert [re.findall(r"version \d is \w+", text) for text in texts] == [
        ["version 1 is promoted"],
        ["version 2 is promoted"],
    ]
    assert all(Path(text.rpartition("The report is ")[2]).exists() for text in texts) and "mưa" not in str(texts)

    # A client with no S3 keys can still list and load.
    keyless = {"cwd": empty, "env": {"MLFLOW_TRACKING_URI": tracking_uri}}
    versions = json.loads(run("judou", "models", "list", "--json", **keyless))
    assert [each["tags"]["data_hash"] for each in versions] == hashes and hashes[0] != hashes[1]
    assert "challenger" in versions[1]["aliases"]
    (tmp_path / "speech.txt").write_text("hôm nay trời mưa tôi ở nhà")
    assert "trời; mưa " in run("judou", "punctuate", tmp_path / "speech.txt", **keyless)

    run("dvc", "remote", "add", "--default", "team", "s3://team/dvc", cwd=clone)
    run("dvc", "pull", cwd=clone)
    assert hash_of(clone / "data") == hashes[1]


def test_a_clusters_runs_notify_and_its_bucket_is_pruned_under_kfps_cache(
    s3, tracking_uri, workspace, encoders, cli, monkeypatch, texts, request
):
    pods = Pods(server := kfp_server.start())
    request.addfinalizer(server.shutdown)
    for name, value in (s3 | {"MLFLOW_TRACKING_URI": tracking_uri, "KFP_TOKEN": kfp_server.TOKEN}).items():
        monkeypatch.setenv(name, value)
    shutil.rmtree(workspace.data / "segment")
    cluster = [f"host=http://127.0.0.1:{server.server_port}", "image=judou", f"tracking_uri={tracking_uri}"]
    tiny.store_settings(workspace, encoders("bert"), *(f"cluster.{each}" for each in [*cluster, "remote=s3://team/k"]))
    train = "fast_punctuate/train_fast_punctuator"

    def trains(seed):
        cli(
            "pipeline",
            "publish",
            "--model=punctuator-fast",
            f"--set=seed={seed}",
            f"--set=gate.floor.fast_punctuate={100 * (seed > 1)}",
        )
        assert (outcome := cli("pipeline", "submit", "--wait")).status == 0, outcome.err
        return train in pods.ran

    def stored():
        return storage.sizes_in("s3://team/k/judou/outputs")

    assert all(map(trains, (1, 2, 3)))
    assert [re.findall(r"version \d is \w+", text)[0][13:] for text in texts] == ["promoted", "rejected", "rejected"]
    storage.write_bytes("s3://team/k/judou/checkpoints/abandoned/last.pt", b"weights")
    before = stored()
    server.stored["runs"]["going"] = run_from_the_pages("going", "RUNNING")
    assert "nothing is deleted" in cli("clean", "--remote", "--versions").err and stored() == before
    del server.stored["runs"]["going"]

    models = storage.sizes_in("s3://team/mlflow")
    assert cli("clean", "--remote", "--versions").status == 0
    assert sum(name.endswith("stage.json") and "train_fast" in name for name in stored()) == 2
    assert not storage.sizes_in("s3://team/k/judou/checkpoints")
    assert len(storage.sizes_in("s3://team/mlflow")) < len(models)
    versions = json.loads(cli("models", "list", "--json").out)
    assert [each["version"] for each in versions if each["name"] == "punctuator-fast"] == [1, 3]
    assert load("models:/punctuator-fast@champion").restore("xin chào")
    assert not trains(1) and trains(2) and not trains(2)  # the second was pruned, and the cache knows


def test_checkpoints_in_the_store_outlive_the_process(s3, monkeypatch):
    import torch

    from judou.training.checkpoints import Checkpoints, TrainState

    def pod():
        model = torch.nn.Linear(3, 2)
        return model, Checkpoints("s3://team/judou/checkpoints/key", model, torch.optim.AdamW(model.parameters()))

    for name, value in s3.items():
        monkeypatch.setenv(name, value)
    (first, written), (second, read) = pod(), pod()
    assert read.resume() == TrainState()
    written.save_best(3)
    written.save_last(TrainState(5, 3, 1.0))
    assert read.resume() == TrainState(5, 3, 1.0) and torch.equal(first.weight, second.weight)
    storage.remove_folder("s3://team/judou/checkpoints/key")
    read.finish(TrainState(5, 3, 1.0))  # as when a twin run has ended first
    storage.remove_folder("s3://team/judou/checkpoints/key")
    assert not storage.exists("s3://team/judou/checkpoints/key/last.pt")
