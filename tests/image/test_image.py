"""Builds the real Dockerfile with buildah, which needs no engine, on a base made by debootstrap."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from judou.data.dvc_store import copy_version
from judou.pipeline.selecting import current_run_spec

CHECKOUT = Path(__file__).parents[2]
ASK_THE_SERVER = """
import subprocess, requests
import judou.registry.versions, judou.runtime.segment.flat._kernel
server = subprocess.Popen("judou serve --port=0 --model=builtin:segmenter".split(), stderr=subprocess.PIPE, text=True)
try:
    session = requests.Session()
    session.trust_env = False
    url = server.stderr.readline().split()[-1]
    print(*session.post(f"{url}/invocations", json={"inputs": ["我们明天去图书馆"]}).json()["predictions"][0])
finally:
    server.terminate()
    server.wait()
"""


def share_pip_settings(base):
    """Behind a package mirror, the build must reach packages as this machine does. Returns the mounts that it needs."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = dict(re.findall(r"\.(cert|index-url|find-links)='(.*)'", listed))
    (base / "etc/pip.conf").write_text("\n".join(["[global]", *map(" = ".join, settings.items())]))
    return [f"--volume={path}:{path}:ro" for path in " ".join(settings.values()).split() if path.startswith("/")]


@pytest.fixture
def buildah(tmp_path):
    assert shutil.which("buildah") and shutil.which("debootstrap"), "install buildah and debootstrap"
    store = ["--root", tmp_path / "images", "--runroot", tmp_path / "run", "--storage-driver", "vfs"]

    def run(*arguments):
        command = ["buildah", *map(str, [*store, *arguments])]
        done = subprocess.run(command, env=os.environ | {"BUILDAH_ISOLATION": "chroot"}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout.strip()

    yield run
    shutil.rmtree(tmp_path / "images", ignore_errors=True)


@pytest.fixture
def container_of(buildah, tmp_path):
    """Builds a target of the Dockerfile, and gives a container of it."""
    packages = "--include=python3-venv,libpython3-dev,ca-certificates"  # the kernel needs the headers
    debootstrap = ["debootstrap", "--variant=minbase", packages, "bookworm", tmp_path / "base"]
    subprocess.run(debootstrap, check=True, stdout=subprocess.DEVNULL)
    mounts = share_pip_settings(tmp_path / "base")
    buildah("add", base := buildah("from", "scratch"), tmp_path / "base", "/")
    buildah("commit", "--rm", base, "base")
    recipe = ["--file", CHECKOUT / "infra/Dockerfile", "--build-arg", "BASE=localhost/base", "--pull-never"]

    def build(target):
        buildah("build", *recipe, *mounts, "--target", target, "--tag", "judou", CHECKOUT)
        return buildah("from", "--pull-never", "localhost/judou")

    return build


@pytest.fixture
def container(container_of):
    return container_of("stages")


def test_the_serving_image_answers_with_the_kernel_and_has_no_compiler(buildah, container_of):
    container = container_of("serve")
    assert buildah("run", container, "sh", "-c", "id -u; command -v gcc || true") == "10001"
    assert buildah("run", container, "python3", "-c", ASK_THE_SERVER) == "我们 明天 去 图书馆"


def test_compiled_components_run_in_the_image_as_another_user_than_root(workspace, cli, buildah, container, tmp_path):
    assert buildah("run", container, "id", "-u") == "10001"
    assert cli("pipeline", "compile", "-o", "spec.yaml", "--image", "judou").status == 0
    executors = next(YAML(typ="safe").load_all(Path("spec.yaml").read_text()))["deploymentSpec"]["executors"]
    pointer, shared = current_run_spec(workspace, workspace.settings()), tmp_path / "shared"
    copy_version(pointer.store, str(shared), pointer.data_hash)
    pointer.model_copy(update={"store": "/shared"}).write(str(shared / "pointer.json"))
    shared.chmod(0o777)

    def run(name, parameters):
        """As KFP's launcher calls it."""
        outputs = {"outputFile": f"/shared/{name}.json"}
        if name != "resolve":
            artifact = {"uri": f"/shared/{name}", "type": {"schemaTitle": "system.Dataset"}}
            outputs["artifacts"] = {"out": {"artifacts": [artifact]}}
        given = json.dumps({"inputs": {"parameterValues": parameters}, "outputs": outputs})
        spec = executors[f"exec-{name}"]["container"]
        command = [*spec["command"], *(given if each == "{{$}}" else each for each in spec["args"])]
        store = "MLFLOW_TRACKING_URI=sqlite:////shared/mlflow.db"
        buildah("run", "--volume", f"{shared}:/shared", "--env", store, container, "--", *command)
        return json.loads((shared / f"{name}.json").read_bytes())

    plans = run(
        "resolve",
        {"pointer": "/shared/pointer.json", "stages": [stage.name for stage in pointer.stages], "registers": True},
    )
    run("fetch-segment", {"plan": plans["parameterValues"]["segment_fetch"]})
    news = "segment/starter-news/text.txt"
    assert (shared / "fetch-segment" / news).read_bytes() == (workspace.data / news).read_bytes()
    buildah(
        "run",
        container,
        "python3",
        "-c",
        "import judou.pipeline.stages.train_segmenter, judou.pipeline.stages.export, s3fs",
    )
