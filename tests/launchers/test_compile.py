import shutil
import sys

import pytest
from ruamel.yaml import YAML

from judou.models import MODELS
from judou.pipeline.graph import select_stages
from judou.settings.resolving import resolve_settings
from judou.tasks import TASKS

IMAGE = "registry.example/judou:1"


def tasks_of(spec):
    return spec["components"]["comp-exit-handler-1"]["dag"]["tasks"]


@pytest.fixture
def spec(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # no workspace
    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image", IMAGE).status == 0
    return next(YAML(typ="safe").load_all((tmp_path / "spec.yaml").read_text()))


def test_every_stage_runs_in_the_image_and_installs_nothing(spec):
    containers = [executor["container"] for executor in spec["deploymentSpec"]["executors"].values()]
    assert len(containers) == len(select_stages(resolve_settings({}), TASKS)) + 3
    assert all(each["image"] == IMAGE and "pip install" not in " ".join(each["command"]) for each in containers)


def test_only_resolve_register_and_report_are_never_cached(spec):
    uncached = {name for name, task in tasks_of(spec).items() if not task["cachingOptions"]}
    assert uncached == {"resolve", "report", *(f"register-{branch.replace('_', '-')}" for branch in MODELS)}


def test_a_cached_stage_takes_only_its_own_plan(spec):
    for stage in (each for each in select_stages(resolve_settings({}), TASKS) if each.cached):
        task = tasks_of(spec)[f"{stage.function}-{stage.model.branch}".replace("_", "-")]
        [parameter] = task["inputs"]["parameters"].values()
        assert parameter["taskOutputParameter"]["outputParameterKey"] == stage.name.replace("/", "_")


@pytest.mark.parametrize("by_option", [True, False])
def test_a_spec_has_only_the_task_that_runs_will_have(workspace, cli, by_option):
    if not by_option:
        shutil.rmtree(workspace.data / "segment")
    assert (
        cli("pipeline", "compile", "-o", "spec.yaml", "--image", IMAGE, *["--task=punctuate"] * by_option).status == 0
    )
    tasks = tasks_of(next(YAML(typ="safe").load_all((workspace.root / "spec.yaml").read_text())))
    assert {name.rpartition("-")[2] for name in tasks} == {"resolve", "punctuate", "report"}


def test_a_stage_that_is_switched_off_is_not_in_the_spec(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image", IMAGE, "--gpu", "--set=mrt.keep=nll").status == 0
    spec, _ = YAML(typ="safe").load_all(tmp_path / "spec.yaml")
    on_gpu = {
        name
        for name, each in spec["deploymentSpec"]["executors"].items()
        if "accelerator" in each["container"]["resources"]
    }
    assert on_gpu == {
        "exec-train-segmenter-segment",
        "exec-label-fast",
        "exec-distill-fast",
        "exec-train-punctuator-punctuate",
        "exec-train-fast-punctuator-fast-punctuate",
    }


@pytest.mark.parametrize("gpu", [True, False])
def test_only_the_heavy_stages_go_to_the_pool_and_all_get_resources_and_secrets(workspace, cli, gpu):
    cluster = {"selector": "pool=t4", "toleration": "gpus", "secrets": ["keys/A", "keys/B", "more/C"], "image": IMAGE}
    cluster |= {"remote": "s3://team/data", "tracking_uri": "http://mlflow:5000", "encoder_volume": "encoders"}
    workspace.store_setting("cluster", cluster)
    assert cli("pipeline", "compile", "-o", "spec.yaml", *["--gpu"] * gpu).status == 0
    text = (workspace.root / "spec.yaml").read_text()
    spec, platform = YAML(typ="safe").load_all(text)
    pods = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    heavy = {"train-segmenter-segment", "train-predictor-segment", "score-spans-segment", "finetune-mrt-segment"}
    heavy |= {"label-fast", "distill-fast", "train-punctuator-punctuate", "train-fast-punctuator-fast-punctuate"}
    assert heavy < tasks_of(spec).keys()
    for name, task in tasks_of(spec).items():
        container, pod = spec["deploymentSpec"]["executors"][f"exec-{name}"]["container"], pods[f"exec-{name}"]
        resources, on_pool = container["resources"], gpu and name in heavy
        assert {f"resource{kind}{bound}" for kind in ("Cpu", "Memory") for bound in ("Request", "Limit")} <= {
            *resources
        }
        assert resources.get("accelerator", {}).get("resourceType") == ("nvidia.com/gpu" if on_pool else None)
        assert pod.get("nodeSelector") == ({"labels": {"pool": "t4"}} if on_pool else None)
        assert [each["key"] for each in pod.get("tolerations", ())] == ["gpus"] * on_pool
        assert task.get("retryPolicy", {}).get("maxRetryCount") == (3 if name in heavy else None)
        assert name not in heavy or {"604800s", "POLICY_ALWAYS"} <= set(task["retryPolicy"].values())
        assert ({"name": "JUDOU_NEEDS_GPU", "value": "1"} in container["env"]) == on_pool
        assert [key["envVar"] for secret in pod["secretAsEnv"] for key in secret["keyToEnv"]] == ["A", "B", "C"]
        assert int(pod["activeDeadlineSeconds"]) == 3600 * (24 if name in heavy else 6)
        assert pod["pvcMount"][0]["mountPath"] == "/encoders"
        assert {"name": "MLFLOW_TRACKING_URI", "value": "http://mlflow:5000"} in container["env"]
    assert (
        spec["root"]["inputDefinitions"]["parameters"]["pointer"]["defaultValue"] == "s3://team/data/judou/pointer.json"
    )
    assert spec["defaultPipelineRoot"] == "s3://team/data/judou/outputs"
    assert str(workspace.root.parent) not in text and sys.prefix not in text


def test_the_exit_handler_runs_however_the_rest_ends_and_alone_gets_the_webhook(workspace, cli):
    workspace.store_setting("notify.url", "https://hooks.example/s3cr3t")
    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image", IMAGE).status == 0
    spec, platform = YAML(typ="safe").load_all(text := (workspace.root / "spec.yaml").read_text())
    top, pods = spec["root"]["dag"]["tasks"], platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
    assert platform["platforms"]["kubernetes"]["pipelineConfig"]["activeDeadlineSeconds"] == 120 * 3600
    assert top.keys() == {"exit-handler-1", "finish"} and not top["finish"]["cachingOptions"]
    assert top["finish"]["triggerPolicy"]["strategy"] == "ALL_UPSTREAM_TASKS_COMPLETED"
    assert [name for name, pod in pods.items() if "JUDOU_NOTIFY_URL" in str(pod)] == ["exec-finish"]
    assert pods["exec-finish"]["secretAsEnv"][-1]["optional"] and "s3cr3t" not in text
    assert pods["exec-finish"]["fieldPathAsEnv"] == pods["exec-resolve"]["fieldPathAsEnv"]
