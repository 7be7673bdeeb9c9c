from uuid import uuid4

import pytest

import kfp_server
from judou_pipelines.cluster import backend


@pytest.fixture
def remote():
    return f"memory://{uuid4().hex}"


@pytest.fixture
def server(workspace, remote, monkeypatch):
    server = kfp_server.start()
    cluster = {"host": f"http://127.0.0.1:{server.server_port}", "image": "judou@sha256:0", "remote": remote}
    workspace.store_setting("cluster", cluster | {"tracking_uri": "http://mlflow:5000", "service_account": "trainer"})
    monkeypatch.setenv("KFP_TOKEN", kfp_server.TOKEN)
    monkeypatch.setattr(backend, "_POLL_SECONDS", 0)
    yield server
    server.shutdown()
    server.server_close()
