"""`mlflow models serve`, from an environment that holds only the models' own requirements."""

import os
import socket
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx
import psutil
import pytest

import judou
from judou.models import MODELS

CHINESE = ["一共卖了23,650台，多了7.5%", "", " \t", "出发🚴‍♀️吧\n12", "007", "这个问题已经解决了" * 30]
VIETNAMESE = ["mai em đi học không", "", "GIÁ TĂNG 2,5%", "007", "hôm nay trời mưa " * 40]
BAD_REQUESTS = [
    {"inputs": [1.5]},
    {"inputs": ["a"], "params": {"unknown": True}},
    {"dataframe_split": {"columns": ["id", "text"], "data": [["a", "b"]]}},
]


@pytest.fixture(scope="module")
def programs(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("serving")
    venv.create(folder, symlinks=True)
    requirements = [f"--requirement={path}" for path in (trained[0].state / "artifacts").rglob("requirements.txt")]
    constraints = f"--constraint={Path(__file__).parents[2] / 'constraints.txt'}"
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, constraints, *requirements], check=True)
    return folder / "bin"


@contextmanager
def served(programs, tracking_uri, name):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [programs / "mlflow", "models", "serve", "-m", f"models:/{name}@champion", "--env-manager", "local"]
    variables = {"MLFLOW_TRACKING_URI": tracking_uri, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    server = psutil.Popen([*command, "-h", "127.0.0.1", "-p", str(port)], env=os.environ | variables, cwd=programs)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
            deadline = time.monotonic() + 180
            while server.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.ConnectError):
                    client.get("/ping").raise_for_status()
                    break
                time.sleep(0.2)
            yield client
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                process.kill()
        server.wait()


@pytest.mark.parametrize("library", ["torch", "judou"])
def test_the_environment_lacks(programs, library):
    attempt = subprocess.run([programs / "python", "-I", "-c", f"import {library}"], capture_output=True, text=True)
    assert "ModuleNotFoundError" in attempt.stderr


@pytest.mark.parametrize("branch", ["segment", "fast", "fast_punctuate"])  # one of each kind of bundle
def test_concurrent_requests_get_the_librarys_answers(programs, trained, trained_bundles, branch):
    model = judou.load(trained_bundles[branch])
    if branch == "fast_punctuate":
        texts, answer, params = VIETNAMESE, model.restore, {"capitalize": True, "final_mark": False}
        answer_with_params = partial(model.restore, **params)
    else:
        texts, answer, params = CHINESE, model.cut, {"criterion": model.criteria[-1]}
        answer_with_params = model.with_criterion(params["criterion"]).cut
    requests = [texts, *([text] for text in texts)] * 4
    with served(programs, trained[0].tracking_uri, MODELS[branch].name) as client, ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda inputs: client.post("/invocations", json={"inputs": inputs}).json(), requests))
        with_params = client.post("/invocations", json={"inputs": texts, "params": params}).json()
        refused = [client.post("/invocations", json=body).status_code for body in BAD_REQUESTS]
        table = client.post("/invocations", content="id,text\na,b\n", headers={"Content-Type": "text/csv"})
    assert replies == [{"predictions": list(map(answer, inputs))} for inputs in requests]
    assert with_params == {"predictions": list(map(answer_with_params, texts))}
    assert refused == [400] * len(BAD_REQUESTS)
    assert table.status_code == 400
