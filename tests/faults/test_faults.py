"""Real runs that are cut short. The tests share one workspace and go in order, so each run meets all earlier debris."""

import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import judou
import tiny
from judou.data.dvc_store import list_files, object_store, recorded_version
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.workspace import Workspace
from services import free_port, mlflow_server, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")


def heed_ctrl_c():
    """A shell's background job ignores it, and hands that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Site:
    """A workspace with a champion, whose store is behind a tracking server."""

    def __init__(self, root, encoder):
        self.workspace, port = Workspace(root), free_port()
        self.registry = Registry(Tracking(self.workspace.own_tracking_uri))
        self.server = mlflow_server(port, root.parent / "log", "--backend-store-uri", self.workspace.own_tracking_uri)
        self.env = os.environ | {
            "MLFLOW_TRACKING_URI": f"http://127.0.0.1:{port}",
            "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
        }
        long = ["punctuator.epochs=4", "punctuator.evaluations=24", "punctuator.dev_size=200"]
        self.run = ["run", "--model=punctuator", *(f"--set={each}" for each in [*tiny.assignments(encoder), *long])]
        self.step = 0

    def start(self, *arguments):
        command, pipes = (
            [sys.executable, "-m", "judou", *arguments],
            {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT},
        )
        return subprocess.Popen(
            command, cwd=self.workspace.root, env=self.env, text=True, preexec_fn=heed_ctrl_c, **pipes
        )

    def finish(self, *arguments, status=0):
        process = self.start(*arguments)
        output = process.communicate()[0]
        assert process.returncode == status and "Traceback" not in output, output
        return output

    def start_training(self):
        """Returns once a new checkpoint is written. Training must go on from where the last fault left it."""
        launcher, steps, output = self.start(*self.run), [], ""
        while len(steps) < 2:
            output += (line := launcher.stdout.readline())
            assert line, output
            steps += map(int, re.findall(r"(\d+)/\d+, dev", line))
        assert steps[0] > self.step
        self.step = steps[0]
        [stage] = [each for each in self.processes() if not each.children() and each.pid != launcher.pid]
        return launcher, stage

    def processes(self):
        """Those of any run here, whoever their parent is by now."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                found += [process] if process.cwd() == str(self.workspace.root) else []
        return found

    def query(self, sql):
        with closing(sqlite3.connect(self.workspace.state / "mlflow.db", timeout=30)) as database:
            return database.execute(sql).fetchall()

    def assert_sound(self):
        # A dying runner starts the process that closes its runs. One look can miss both; the next sees the second.
        wait_until(lambda: not self.processes() and not self.processes(), 60)
        assert not self.query("SELECT name FROM runs WHERE status = 'RUNNING'")
        self.assert_champion_loads()

    def assert_champion_loads(self):
        with self.registry.bundle(self.registry.champion("punctuator")) as folder:
            assert judou.load(folder).restore("em đi học").startswith("em")


@pytest.fixture(scope="module")
def site(trained, encoders, tmp_path_factory):
    root = tmp_path_factory.mktemp("faults") / "work"
    site = Site(shutil.copytree(trained[0].root, root, ignore=shutil.ignore_patterns("outputs")), encoders("bert"))
    with site.server:
        yield site


def test_an_encoder_that_cannot_be_downloaded(site):
    output = site.finish(*site.run, "--set=punctuator.encoder=nobody/nothing", status=1)
    assert "The stage resolve failed. Cannot load the encoder nobody/nothing" in output
    assert Path(re.search("The log is (.*)", output)[1]).is_file()
    site.assert_sound()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_a_signal_in_training(site, how):
    launcher, _ = site.start_training()
    launcher.send_signal(how)
    assert "Traceback" not in launcher.communicate()[0]
    assert launcher.returncode == (-how if how == signal.SIGKILL else 128 + how)
    site.assert_sound()


def test_a_second_run_at_once_and_then_a_killed_stage(site):
    launcher, stage = site.start_training()
    stage.suspend()
    for command in (site.run, ["clean"]):
        assert "Another `judou run` is at work" in site.finish(*command, status=1)
    stage.kill()
    assert "The stage punctuate/train_punctuator ended without giving a cause" in launcher.communicate()[0]
    site.assert_sound()


def test_a_failed_write(site):
    drafts = set(site.workspace.state.glob("checkpoints/*/*.tmp"))  # of the stages that were killed
    launcher, stage = site.start_training()
    stage.rlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
    output = launcher.communicate()[0]
    assert re.search(r"train_punctuator failed\..*checkpoints.*File too large.*\nThe log is", output), output
    assert set(site.workspace.state.glob("checkpoints/*/*.tmp")) == drafts
    site.assert_sound()


def test_a_tracking_server_that_goes_away(site):
    launcher, _ = site.start_training()
    site.server.stop()
    output = launcher.communicate()[0]
    site.server.start()
    assert launcher.returncode == 1
    assert "The MLflow store failed" in output and "The log is" in output and "Traceback" not in output
    assert not site.processes()
    site.assert_champion_loads()  # its open runs wait for the next launch


def test_a_kill_between_registering_and_aliasing(site):
    # A kill cannot be timed to the millisecond, so until it lands the store undoes each move of an alias.
    undo = "UPDATE registered_model_aliases SET version = old.version WHERE name = old.name AND alias = old.alias"
    site.query(f"CREATE TRIGGER held AFTER UPDATE ON registered_model_aliases BEGIN {undo}; END")
    launcher = site.start(*site.run)
    wait_until(lambda: site.query("SELECT 1 FROM model_versions WHERE name = 'punctuator' AND version = 2"), 300)
    launcher.kill()
    launcher.communicate()
    site.assert_sound()
    site.query("DROP TRIGGER held")
    second = site.registry.find("models:/punctuator/2")
    assert not second.aliases and "verdict" not in second.tags


def test_the_next_run_finishes_despite_a_corrupt_dvc_object_and_cached_output(site):
    root = site.workspace.root
    md5 = list_files(object_store(root), recorded_version(root))["punctuate/starter-prose/talk.txt"]
    (dvc_object := Path(object_store(root), "files/md5", md5[:2], md5[2:])).chmod(0o644)
    for path in (dvc_object, *site.workspace.state.glob("stages/*/export-*/out/bundle/model.onnx")):
        path.write_bytes(b"rot" + path.read_bytes()[3:])
    output = site.finish(*site.run)
    assert "is damaged, and is made again" in output and "train_punctuator: started" not in output
    _, second = site.registry.versions("punctuator")
    assert not list(site.workspace.state.glob("checkpoints/*"))
    assert "challenger" in second.aliases and second.tags["verdict"] in output
    site.assert_sound()


def test_clean_keeps_the_last_runs_outputs_and_frees_the_rest(site):
    state = site.workspace.state
    before = sorted(state.glob("stages/*/*/"))
    assert "Would free" in site.finish("clean", "--dry-run") and sorted(state.glob("stages/*/*/")) == before
    site.finish("clean")
    kept = sorted(folder.name.partition("-")[0] for folder in state.glob("stages/*/*/"))
    assert kept == [
        "evaluate",
        "evaluate",
        "export",
        "fetch",
        "train",
        "validate",
    ]  # the challenger's, and the repair's
    site.finish("clean", "--all")
    assert not list(state.glob("stages/*/*/"))
    site.assert_champion_loads()


def test_an_unbroken_run_from_the_version_gives_the_same_weights_and_leaves_the_files_alone(site):
    shutil.rmtree(site.workspace.data / "punctuate")
    site.workspace.store_setting("seed", 99)
    files = [site.workspace.settings_file, site.workspace.root / "data.dvc"]
    before = [path.read_bytes() for path in files], site.registry.versions("punctuator")
    output = site.finish("run", "--from-version", "punctuator/2")
    assert "train_punctuator: started" in output and "Warning: The code" not in output
    assert "The run gave the same weights as punctuator version 2." in output
    assert ([path.read_bytes() for path in files], site.registry.versions("punctuator")) == before
    assert not (site.workspace.data / "punctuate").exists()
