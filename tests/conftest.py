import os
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.pop("MLFLOW_TRACKING_URI", None)
os.environ |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}  # tiny encoders need no hub, and no second thread
os.environ.pop("KFP_HOST", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # each start in a test's own environment would compile MLflow again
os.environ.pop("JUDOU_NOTIFY_URL", None)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

import judou.cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """The folder of a tiny random encoder, by architecture."""
    import tiny

    return cache(lambda architecture: tiny.save_encoder(architecture, tmp_path_factory.mktemp(architecture)))


@pytest.fixture(scope="session")
def trained(tmp_path_factory, encoders):
    """A workspace with all champions, and each stage's output folder by its name."""
    import tiny
    from judou.workspace.setting_up import init_workspace
    from stage_chain import run_stages

    workspace = init_workspace(tmp_path_factory.mktemp("trained"))
    chosen = workspace.settings(assignments=tiny.assignments(encoders("bert"), encoders("xlm-roberta")))
    return workspace, run_stages(workspace, chosen, workspace.state / "outputs")


@pytest.fixture(scope="session")
def trained_bundles(trained):
    """The bundles of that workspace's champions."""
    stages = ("segment/export", "fast/distill", "punctuate/export", "fast_punctuate/train_fast_punctuator")
    return {stage.partition("/")[0]: trained[1][stage] / "bundle" for stage in stages}


@pytest.fixture(scope="session")
def released_folder():
    return Path(__file__).with_name("released")


@pytest.fixture(scope="session")
def bundles(released_folder):
    """Tiny bundles, which need neither torch nor a run."""
    names = {"segment": "segmenter", "fast": "segmenter-fast", "punctuate": "punctuator"}
    return {branch: released_folder / "bundles" / name for branch, name in names.items()}


@pytest.fixture(scope="session")
def segmenter(bundles):
    return judou.load(bundles["segment"])


@pytest.fixture(scope="session")
def fast(bundles):
    return judou.load(bundles["fast"])


@pytest.fixture(scope="session")
def builtin():
    return judou.load("builtin:segmenter")


@pytest.fixture(scope="session", params=["segmenter", "fast", "builtin"])
def any_segmenter(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def punctuator(bundles):
    return judou.load(bundles["punctuate"])


@pytest.fixture(scope="session")
def builtin_punctuator():
    return judou.load("builtin:punctuator")


@pytest.fixture
def trained_copy(trained, tmp_path, monkeypatch):
    """A copy of that workspace for a test to change, as the working directory."""
    from judou.workspace import Workspace

    root = shutil.copytree(trained[0].root, tmp_path / "copy", ignore=shutil.ignore_patterns("outputs"))
    monkeypatch.chdir(root)
    return Workspace(root)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A new workspace, as the working directory."""
    from judou.workspace.setting_up import init_workspace

    made = init_workspace(tmp_path / "work space")
    monkeypatch.chdir(made.root)
    return made


@pytest.fixture
def texts(monkeypatch):
    """The messages that the webhook gets."""
    from services import webhook

    with webhook() as (url, texts):
        monkeypatch.setenv("JUDOU_NOTIFY_URL", url)
        yield texts


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("JUDOU_TEST_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")
    if not folder.is_dir():
        pytest.skip("third-party corpora are not in the project; JUDOU_TEST_CORPORA names their folder")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process. An exception that would be a traceback fails the test."""
    from judou.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["judou", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run
