"""The command, the token, the log, the metrics and the stop."""

import http.client
import json
import re
import signal
import socket
from contextlib import closing

import pytest

from judou import extras
from services import answers, wait_until

PUBLIC = {"/v2/health/live", "/v2/health/ready", "/ping", "/health"}


def test_every_route_but_health_needs_the_token(server, client):
    document = client.get("/openapi.json").json()
    routes = [(method, path) for path, methods in document["paths"].items() for method in methods]
    assert {("get", "/metrics"), ("post", "/invocations"), ("post", "/v2/models/{name}/infer")} < set(routes)
    for token in (None, server.token[:-1], server.token + "x"):
        with server.client(token) as stranger:
            for method, path in routes:
                reply = stranger.request(method, path.format(name="fixed", version=1))
                assert reply.status_code == (200 if path in PUBLIC else 401), path
    assert set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(document))) <= set(
        document["components"]["schemas"]
    )


def test_a_large_body_is_refused_before_it_has_been_sent(server, client):
    with closing(http.client.HTTPConnection(server.address, timeout=30)) as connection:
        connection.request("POST", "/invocations", headers={**client.headers, "Content-Length": str(10**12)})
        assert connection.getresponse().status == 413
    assert client.post("/invocations", content=(b" " * 10_000 for _ in range(6))).status_code == 413
    assert client.post("/invocations", content=b"", headers={"Content-Encoding": "gzip"}).status_code == 415


def test_requests_are_counted_and_their_text_reaches_neither_log_nor_metrics(server, client):
    def counts():
        labels = {"route": "invocations", "model": "segmenter"}
        by_status = [server.metric("judou_requests_total", status=status, **labels) for status in ("200", "400")]
        return [*by_status, server.metric("judou_request_duration_seconds_count", **labels)]

    before = counts()
    client.post("/invocations", json={"inputs": ["private"]})
    client.post("/invocations", json={"inputs": ["a"], "params": {"private": True}})
    client.post("/invocations?model=private", json={"inputs": ["a"]})
    client.get("/v2/models/private"), client.get("/private")
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [1, 1, 2]
    told = server.log.read_text() + client.get("/metrics").text
    assert "private" not in told and server.token not in told and "Traceback" not in told


def test_with_no_mlflow_it_serves_a_built_in_model_and_finishes_a_request_before_it_stops(start_server, tmp_path):
    (tmp_path / "token").write_text("from-a-file\n")
    (tmp_path / "words").write_text("开机\n")
    options = ["--token-file", tmp_path / "token", "--dict", tmp_path / "words", "--force-dict"]
    server = start_server("--model", "builtin:segmenter", *options, without="mlflow")
    assert server.address.startswith("127.0.0.1:")
    body = json.dumps({"inputs": ["他离开机场"]}).encode()
    with closing(http.client.HTTPConnection(server.address, timeout=30)) as connection:
        headers = {"Authorization": "Bearer from-a-file", "Content-Length": str(len(body))}
        connection.request("POST", "/invocations", body[:5], headers)
        with server.client(None) as stranger:
            assert stranger.get("/v2").status_code == 401
        server.service.process.send_signal(signal.SIGTERM)
        wait_until(lambda: not answers(f"http://{server.address}/ping"), 30)
        connection.send(body[5:])
        assert json.load(connection.getresponse())["predictions"] == [["他", "离", "开机", "场"]]
    assert server.service.process.wait(30) == 0


@pytest.fixture
def refusal(cli, monkeypatch):
    for name in ("HTTP_REQUEST_MAX_RETRIES", "HTTP_REQUEST_TIMEOUT", "ENABLE_ARTIFACTS_PROGRESS_BAR"):
        monkeypatch.setenv(f"MLFLOW_{name}", "1")  # or the command would set them for the tests that follow

    def run(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as taken:  # so that no server can start in this process
            outcome = cli("serve", "--port", taken.getsockname()[1], "--model", "builtin:segmenter", *arguments)
        assert outcome.status == 1
        return outcome.err

    return run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Cannot listen on 127.0.0.1"),
        (["--model", "models:/segmenter@champion"], "as in --model other=models:/segmenter@champion"),
        (["--model", "nowhere"], "is not a bundle"),
        (["--token-file", "nowhere"], "No such file"),
        (["--host", ""], "--host is empty"),
        (["--force-dict"], "Name one with --dict"),
    ],
)
def test_a_wrong_command_ends_with_its_cause(refusal, arguments, cause):
    assert cause in refusal(*arguments)


def test_an_empty_token_does_not_open_the_server(refusal, monkeypatch):
    monkeypatch.setenv("JUDOU_SERVE_TOKEN", " ")
    assert "not empty" in refusal()


def test_without_the_extra_it_says_what_to_install(refusal, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert "pip install '.[serve]'" in refusal()
