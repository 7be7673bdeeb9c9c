"""A stand-in for KFP's backend on loopback. It checks each request by KFP's own API models; `pods` runs the jobs."""

import json
import re
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import kfp_server_api
from google.protobuf.json_format import ParseDict, ParseError
from kfp.kubernetes.kubernetes_executor_config_pb2 import KubernetesExecutorConfig
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineDeploymentConfig, PipelineSpec, PlatformSpec

TOKEN = "a-token"
KINDS = {
    "experiments": ("V2beta1Experiment", "experiment_id"),
    "runs": ("V2beta1Run", "run_id"),
    "recurringruns": ("V2beta1RecurringRun", "recurring_run_id"),
}
CRON_RANGES = [(0, 59), (0, 59), (0, 23), (1, 31), (1, 12), (0, 6)]


def check_model(body, name):
    model = getattr(kfp_server_api, name)
    types = {model.attribute_map[field]: kind for field, kind in model.openapi_types.items()}
    for key, value in body.items():
        kind = types[key]
        if hasattr(getattr(kfp_server_api, kind, None), "allowable_values"):
            assert value in getattr(kfp_server_api, kind).allowable_values
        elif hasattr(kfp_server_api, kind):
            check_model(value, kind)


def check_job(body):
    spec = ParseDict(body["pipeline_spec"]["pipeline_spec"], PipelineSpec())
    ParseDict(body["pipeline_spec"]["pipeline_spec"]["deploymentSpec"], PipelineDeploymentConfig())
    platform = body["pipeline_spec"]["platform_spec"]
    ParseDict(platform, PlatformSpec())
    for pod in platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"].values():
        ParseDict(pod, KubernetesExecutorConfig())
    declared = spec.root.input_definitions.parameters
    assert (
        {n for n in declared if not declared[n].is_optional}
        <= body["runtime_config"]["parameters"].keys()
        <= {*declared}
    )
    assert body["runtime_config"].get("pipeline_root"), "the outputs would fill KFP's own volume"
    if "trigger" in body:
        for field, (low, high) in zip(body["trigger"]["cron_schedule"]["cron"].split(), CRON_RANGES, strict=True):
            assert field == "*" or all(low <= int(value) <= high for value in field.split(","))


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url, server = urlsplit(self.path), self.server
        kind, _, name = re.sub("^/apis/v2beta1/", "", url.path).partition("/")
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "no token"}
        if kind == "healthz":
            return 200, {"multi_user": False}
        stored, query = server.stored[kind], parse_qs(url.query)
        if self.command == "POST":
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                check_model(body, KINDS[kind][0])
                if kind != "experiments":
                    assert body["experiment_id"] in server.stored["experiments"] and not server.refuses
                    check_job(body)
            except (AssertionError, KeyError, ValueError, ParseError) as error:
                return 400, {"message": repr(error)}
            body[KINDS[kind][1]] = name = str(uuid4())
            stored[name] = body
            body["created_at"] = datetime.now(UTC).isoformat()
            server.on_create(kind, name)
            return 200, body
        if self.command == "DELETE":
            del stored[name]
            if query.get("propagation_policy") != ["ORPHAN"]:  # a schedule owns its workflows
                server.stored["runs"] = {
                    k: v for k, v in server.stored["runs"].items() if v.get("recurring_run_id") != name
                }
            return 200, {}
        if name:
            if (state := server.states.pop(0) if server.states else stored[name]["state"]) is None:
                return 503, {}
            stored[name]["state"] = state
            return 200, stored[name]
        start = int(query.get("page_token", [0])[0])  # one to a page
        listed = list(stored.values())[:: -1 if query.get("sort_by") == ["created_at desc"] else 1]
        if "experiment_id" in query:
            listed = [each for each in listed if each.get("experiment_id") in query["experiment_id"]]
        page = {{"recurringruns": "recurringRuns"}.get(kind, kind): listed[start : start + 1]}
        return 200, page | ({"next_page_token": str(start + 1)} if start + 1 < len(listed) else {})

    def do_GET(self):
        status, body = self.answer()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


def run_from_the_pages(name, state, parameter="pointer"):
    """A run that a person has started outside judou's experiment."""
    run = {"run_id": name, "state": state, "created_at": "2030-01-02T03:04:05Z", "experiment_id": "default"}
    return run | {"runtime_config": {"parameters": {parameter: "s3://team/pointer.json"}}}


def start():
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.stored, server.states, server.refuses = {kind: {} for kind in KINDS}, [], False
    server.on_create = lambda kind, name: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server
