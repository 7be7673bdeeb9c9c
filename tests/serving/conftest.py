"""One registry and one real server for all these tests. The server can import only what the extra `serve` installs."""

import os
import re
import shutil
import sys
import tomllib
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from prometheus_client.parser import text_string_to_metric_families

import judou
from judou.builtin import builtin_folder
from judou.registry.parents import builtin_parent, tags_of
from judou.registry.tracking import Tracking
from judou.registry.versions import BUNDLE_IN_MODEL, CHAMPION, Registry
from judou.workspace import sqlite_uri
from services import Service

TOKEN = "a-token-for-tests"
LIMITS = ["--max-body", 50_000, "--max-batch", 20, "--max-streams", 2]


def required_by(requirements, found):
    for requirement in map(Requirement, requirements):
        if requirement.name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[requirement.name] = distribution(requirement.name)
            required_by(found[requirement.name].requires or (), found)
    return found


@dataclass
class Server:
    service: Service
    log: Path
    address: str
    token: str = TOKEN

    def client(self, token=TOKEN):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"http://{self.address}", headers=headers, trust_env=False, verify=False)

    def metric(self, name, **labels):
        with self.client() as client:
            families = text_string_to_metric_families(client.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Starts `judou serve` on links to the extra's packages, since a real install would take half a minute."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    packages = required_by(project["dependencies"] + project["optional-dependencies"]["serve"], {}).values()
    tops = {each.locate_file(file.parts[0]) for each in packages for file in each.files if file.parts[0] != ".."}
    tops |= {Path(judou.__file__).parent, *distribution("numpy").locate_file("").glob("judou-*.dist-info")}
    started = []

    def start(*arguments, without="", **variables):
        folder = tmp_path_factory.mktemp("server")
        (site := folder / "site").mkdir()
        for top in (top for top in tops if top.name != without):
            (site / top.name).symlink_to(top)
        log, command = folder / "log", [sys.executable, "-S", "-m", "judou", "serve", "--port", 0, *arguments]
        env = os.environ | {"PYTHONPATH": str(site)} | variables
        started.append(Service(command, log, lambda: "Serving" in log.read_text(), env=env, cwd=folder).start())
        return Server(started[-1], log, re.search(r"at http://(\S+)", log.read_text())[1])

    yield start
    for service in started:
        service.stop()


class Store:
    """Versions of `segmenter-fast`: 1 is sound, 2 an update of the built-in model, 3 damaged, 4 a punctuator."""

    def __init__(self, folder, bundles):
        self.database, self.sources = folder / "mlflow.db", [builtin_folder("builtin:segmenter"), bundles["fast"]]
        self.sources += [bundles["fast"], bundles["punctuate"]]
        tracking = Tracking(sqlite_uri(self.database))
        self.registry, self.versions = Registry(tracking), {}
        for number, source in enumerate(self.sources, 1):
            bundle = shutil.copytree(source, folder / str(number) / BUNDLE_IN_MODEL)
            if number == 3:
                (bundle / "model.onnx").write_bytes(b"cut short")
            self.versions[number] = self.registry.add("segmenter-fast", folder / str(number), tracking.start("add"), {})
        for key, value in tags_of(builtin_parent("builtin:segmenter")).items():
            self.registry.set_tag(self.versions[2], key, value)
        self.promote(1)

    def promote(self, number):
        self.registry.set_alias(self.versions[number], CHAMPION)


@pytest.fixture(scope="session")
def store(tmp_path_factory, bundles):
    return Store(tmp_path_factory.mktemp("registry"), bundles)


@pytest.fixture(scope="session")
def server(start_server, store, bundles):
    references = ["builtin:segmenter", "models:/segmenter-fast@champion", "fixed=models:/segmenter-fast/1"]
    references += [f"large={bundles['segment']}", bundles["punctuate"]]
    arguments = [*(f"--model={reference}" for reference in references), "--poll", 0.2, *LIMITS]
    return start_server(*arguments, MLFLOW_TRACKING_URI=sqlite_uri(store.database), JUDOU_SERVE_TOKEN=TOKEN)


@pytest.fixture(scope="session")
def client(server):
    with server.client() as client:
        yield client
