import pytest
import yaml

from judou.stages.planning import STAGES

IMAGE = "registry.example/judou:1"


@pytest.fixture
def spec(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # no workspace
    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image", IMAGE).status == 0
    return yaml.safe_load((tmp_path / "spec.yaml").read_text())


def test_every_stage_runs_in_the_image_and_installs_nothing(spec):
    containers = [executor["container"] for executor in spec["deploymentSpec"]["executors"].values()]
    assert len(containers) == sum(map(len, STAGES.values())) + 5
    assert all(each["image"] == IMAGE and "pip install" not in " ".join(each["command"]) for each in containers)


def test_only_resolve_register_and_report_are_never_cached(spec):
    uncached = {name for name, task in spec["root"]["dag"]["tasks"].items() if not task["cachingOptions"]}
    assert uncached == {"resolve", "register-segment", "register-fast", "register-punctuate", "report"}


def test_a_cached_stage_takes_only_its_own_plan(spec):
    for name, task in spec["root"]["dag"]["tasks"].items():
        if task["cachingOptions"]:
            stage, _, kind = name.rpartition("-")
            [parameter] = task["inputs"]["parameters"].values()
            assert parameter["taskOutputParameter"]["outputParameterKey"] == f"{kind}_{stage.replace('-', '_')}"


def test_resolves_outputs_are_declared_in_the_order_that_it_returns_them():
    from judou_components.functions import resolve

    expected = ["run", *(f"{task}_{stage}" for task, stages in STAGES.items() for stage in stages)]
    assert list(resolve.__annotations__["return"]._fields) == expected
