import shutil

import judou
from judou.registry.tracking import LAUNCH_VARIABLE, Tracking
from judou.registry.versions import Registry
from judou.workspace import Workspace


def test_the_pyfuncs_hold_no_pickle_and_require_no_torch(trained):
    stored = list((trained[0].state / "artifacts").rglob("*"))
    assert not [path for path in stored if path.suffix == ".pkl"]
    requirements = [path.read_text() for path in stored if path.name == "requirements.txt"]
    assert len(requirements) == 4 and all("onnxruntime" in text and "torch" not in text for text in requirements)


def test_a_moved_workspace_keeps_its_models(trained_copy, tmp_path, monkeypatch, trained_bundles):
    segmenter = judou.load(trained_bundles["segment"])
    Tracking(trained_copy.tracking_uri)
    moved = Workspace(shutil.move(trained_copy.root, tmp_path / "模型 100% #1?"))
    monkeypatch.chdir(moved.root)
    assert judou.load("models:/segmenter@champion").cut("我们明天见") == segmenter.cut("我们明天见")
    registry = Registry(Tracking(moved.tracking_uri))
    with registry.bundle(registry.find("models:/punctuator/latest")) as folder:
        assert folder.is_relative_to(moved.root)


def test_the_environment_names_the_registry_outside_a_workspace(trained, tmp_path, monkeypatch, trained_bundles):
    punctuator = judou.load(trained_bundles["punctuate"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", trained[0].tracking_uri)
    assert judou.load("models:/punctuator/1").restore("em đi học") == punctuator.restore("em đi học")


def test_a_launcher_ends_only_its_own_open_runs(trained_copy, monkeypatch):
    tracking, runs = Tracking(trained_copy.tracking_uri), []
    for launch in ("mine", "theirs"):
        monkeypatch.setenv(LAUNCH_VARIABLE, launch)
        runs.append(tracking.start("stage"))
    tracking.end_open_runs("mine", "KILLED")
    assert [tracking.client.get_run(run.id).info.status for run in runs] == ["KILLED", "RUNNING"]
