"""Runs that end early, through the real `kfp.local`."""

import signal
import subprocess
import sys

import psutil

from judou.registry.tracking import Tracking


def statuses(workspace):
    client = Tracking(workspace.tracking_uri).client
    runs = client.search_runs([client.get_experiment_by_name("judou").experiment_id])
    return {run.info.run_name: run.info.status for run in runs}


def test_invalid_data_stops_the_run_before_any_training(workspace, cli):
    (workspace.data / "punctuate/starter-prose/talk.txt").write_text("\n这不是越南语。\n", "utf-8")
    outcome = cli("run")
    assert outcome.status == 1
    assert "data/punctuate/starter-prose/talk.txt, line 2: the text is not Vietnamese" in outcome.err
    assert "Traceback" not in outcome.err and "log.txt" in outcome.err
    ended = statuses(workspace)
    assert ended["pipeline"] == ended["punctuate/validate"] == "FAILED"
    assert not [name for name in ended if "train" in name]


def test_sigterm_leaves_no_process_and_no_open_run(workspace):
    command = [sys.executable, "-m", "judou", "run", "--task", "segment"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as launcher:
        assert any("segment/fetch: done" in line for line in launcher.stderr)
        children = psutil.Process(launcher.pid).children(recursive=True)
        launcher.send_signal(signal.SIGTERM)
        assert launcher.wait(60) == 128 + signal.SIGTERM
    _, alive = psutil.wait_procs(children, timeout=10)
    assert children and not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
    ended = statuses(workspace)
    assert ended["pipeline"] == "KILLED" and "RUNNING" not in ended.values()
