"""A URI's password is never shown or stored."""

import subprocess
import sys

import pytest

from judou.errors import without_passwords
from judou.registry.tracking import Tracking
from services import free_port


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("at http://lan:hush@host:5000/a.", "at http://…@host:5000/a."),
        ("'postgresql://lan:hu/sh@x#@db/mlflow' failed", "'postgresql://…@db/mlflow' failed"),
        ("https://token@host", "https://…@host"),
        ("postgresql://db/a?user=lan&password=hush&b=1", "postgresql://db/a?user=lan&password=…&b=1"),
        ('s3://lan:hush@team/a: bad bucket "lan:hush@team"', 's3://…@team/a: bad bucket "lan:…@team"'),
        ("x://lan:hu/sh@host: the port 'hu' is no number", "x://…@host: the port '…' is no number"),
        ("models:/segmenter@champion, http://host:5000/a and lan@example.org", None),
    ],
)
def test_only_the_password_is_masked(text, masked):
    assert without_passwords(text) == (masked or text)


@pytest.mark.parametrize("uri", ["http://lan:hu sh@127.0.0.1:1", "lan:hush@127.0.0.1:1"])
def test_the_tracking_uris_password_is_masked_however_it_is_written(monkeypatch, uri):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    masked = without_passwords(f"Cannot use {uri}.")
    assert masked.endswith("…@127.0.0.1:1.") and "hu" not in masked


def test_ui_names_a_server_without_its_password(cli, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://lan:hush@127.0.0.1:1")
    assert cli("ui").out == "http://…@127.0.0.1:1\n"


@pytest.mark.parametrize("scheme", ["s3", "unknown"])
def test_a_failed_publish_shows_no_password(workspace, cli, monkeypatch, scheme):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    with (workspace.root / ".dvc/config").open("a") as config:
        config.write(f"    remote = team\n['remote \"team\"']\n    url = {scheme}://lan:hush@127.0.0.1/dvc\n")
    outcome = cli("pipeline", "publish")
    assert outcome.status == 1 and "hush" not in outcome.err + outcome.out


@pytest.mark.parametrize("scheme", ["postgresql", "postgresql+psycopg2", "postgresql+unknown"])
def test_a_database_with_no_driver_gets_a_message(cli, monkeypatch, scheme):
    for driver in ("psycopg", "psycopg2"):
        monkeypatch.setitem(sys.modules, driver, None)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"{scheme}://lan:hush@127.0.0.1:{free_port()}/mlflow")
    outcome = cli("models", "list")
    assert outcome.status == 1 and "no database driver" in outcome.err and "hush" not in outcome.err


def test_params_and_tags_are_masked(workspace):
    tracking = Tracking(workspace.tracking_uri)
    run = tracking.start("stage")
    run.log_params({"store": "sftp://lan:hush@host"})
    run.set_tags({"store": "sftp://lan:hush@host"})
    data = tracking.client.get_run(run.id).data
    assert data.params["store"] == data.tags["store"] == "sftp://…@host"


def test_a_librarys_log_and_a_traceback_are_masked():
    code = (
        "import logging, sys, judou.logs\njudou.logs.mask_passwords_in_logs()\n"
        "logging.error('at %s', sys.argv[1], exc_info=OSError(sys.argv[1]))\nraise KeyError(sys.argv[1])"
    )
    shown = subprocess.run([sys.executable, "-c", code, "http://lan:hush@host"], capture_output=True, text=True).stderr
    assert shown.count("http://…@host") == 3 and "hush" not in shown
