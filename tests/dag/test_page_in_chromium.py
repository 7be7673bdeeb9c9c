"""The page of the guide's run, and that of a failed validation, as a browser shows them."""

import html
import json
import os
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import services
from judou.data.validation.suites import Finding
from judou.data.validation.validator import InvalidData
from judou.pipeline.report.page import failure_page
from judou.registry.tracking import Tracking

# The page may run no script, so a frame around it does the measuring.
FRAMES = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><pre></pre>
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="360"></iframe>
<script>
onload = () => document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(
  ({contentDocument: page, contentWindow: view}) => ({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    fetched: view.performance.getEntriesByType("resource").map(entry => entry.name),
    foreign: page.querySelectorAll("script, img, hr, iframe, [src], [href]:not([href='data:,'])").length,
    sections: Object.fromEntries([...page.querySelectorAll("section")].map(each => [each.id, each.innerText])),
    flat: [...page.querySelectorAll("svg, mark")].filter(each => !each.getBoundingClientRect().height).length,
  })));
</script>"""
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def look_at(tmp_path):
    """The text of each section, once the page has passed the checks that every page must."""
    browser = services.browser()
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    def look(page):
        (tmp_path / "report.html").write_text(page)
        (tmp_path / "index.html").write_text(FRAMES)
        options = ["--headless", "--disable-gpu", "--no-first-run", f"--user-data-dir={tmp_path / 'profile'}", *OFFLINE]
        options += ["--no-sandbox"] * (os.geteuid() == 0)
        command = [browser, *options, "--dump-dom", f"http://127.0.0.1:{server.server_port}/"]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
        desktop, phone = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))
        for view in (desktop, phone):
            assert (view["overflow"], view["fetched"], view["foreign"], view["flat"]) == (0, [], 0, 0)
        assert set(requests) == {"/", "/report.html"}
        return desktop["sections"]

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield look
        server.shutdown()


def test_a_runs_page_has_its_parts_in_order_and_shows_markup_as_text(followed, look_at):
    workspace, output = followed
    page = Path(re.search("The report is (.*)", output)[1])
    assert Tracking(workspace.tracking_uri).text_of_launch(page.parent.name, "report/report.html") == page.read_text()
    sections = look_at(page.read_text())
    assert list(sections) == ["verdict", "data", "stages", "curves", "mrt", "scores", "confusion", "errors", "lineage"]
    assert sections["verdict"].count("promoted") == 4 and "passes the floor" in sections["verdict"]
    assert "<img src=probe>.txt" in sections["data"] and "'<img src=probe onerror" in sections["data"]
    assert "<hr>" in sections["errors"]
    assert "judou run --from-version punctuator/1" in sections["lineage"]


def test_a_failed_validations_page_shows_markup_as_text(look_at):
    findings = [Finding("error", "", "<script src=probe></script>"), Finding("warning", "", "<hr>" + "x" * 300)]
    sections = look_at(failure_page("segment", InvalidData(findings), {"data": "<img src=probe>"}))
    assert findings[0].message in sections["verdict"] and findings[1].message in sections["data"]
