"""The page and the OpenAPI page in Chromium, driven through its DevTools protocol."""

import json
import os
from itertools import count

import pytest
from websockets.sync.client import connect

import services
from services import Service, wait_until

MARKUP = "<img src=probe><b>bold</b>"
FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server", "--remote-debugging-port=0"]
FLAGS += ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions"]
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *["--no-sandbox"] * (os.geteuid() == 0)]


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self._session, self.fetched = socket, count(), {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Network.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=360, height=640, deviceScaleFactor=1, mobile=False)

    def call(self, method, **params):
        self._socket.send(
            json.dumps({"id": (own := next(self._ids)), "method": method, "params": params} | self._session)
        )
        while (message := json.loads(self._socket.recv(120))).get("id") != own:
            if message.get("method") == "Network.requestWillBeSent":
                self.fetched.append(message["params"]["request"]["url"])
        return message["result"]

    def value(self, script):
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True, includeCommandLineAPI=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def wait_for(self, script):
        wait_until(lambda: self.value(script), 60)

    def type(self, field, text):
        self.value(f"$('{field}').focus(); $('{field}').select()")
        self.call("Input.insertText", text=text)

    def run(self, model=None):
        """The status, and each piece of the answer with whether it is shaded."""
        self.value(f"$('#model').value = '{model}'" if model else "")
        self.value("$('button').click()")
        self.wait_for("!$('button').disabled")
        shaded = "getComputedStyle(each).backgroundColor != 'rgba(0, 0, 0, 0)'"
        pieces = self.value(f"$$('#answer p > *').map(each => [each.textContent, {shaded}])")
        return self.value("$('#status').textContent"), pieces


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    browser = services.browser()
    folder = tmp_path_factory.mktemp("browser")
    written, command = folder / "DevToolsActivePort", [browser, *FLAGS, f"--user-data-dir={folder}", "about:blank"]
    with (
        Service(command, folder / "log", lambda: written.exists() and "devtools" in written.read_text()),
        connect("ws://127.0.0.1:{}{}".format(*written.read_text().split()), proxy=None) as socket,
    ):
        yield Tab(socket)


@pytest.fixture(autouse=True)
def nothing_comes_from_elsewhere(tab, server):
    yield
    assert tab.fetched and all(url.startswith((f"http://{server.address}/", "data:")) for url in tab.fetched)
    assert not [url for url in tab.fetched if "probe" in url or server.token in url]


def test_a_person_gives_the_token_and_sees_words_and_marks_with_the_doubtful_shaded(tab, server, builtin, punctuator):
    tab.call("Page.navigate", url=f"http://{server.address}/")
    tab.wait_for("$('#status')?.textContent == 'This server needs its token.' && $('#token').offsetHeight")
    tab.type("#token", "wrong")
    assert tab.run() == ("That token is wrong.", [])

    lines = ["洞洞板装在玄关，两个人才抬得动。", MARKUP + "x" * 200]
    tab.type("#token", server.token)
    tab.type("#text", "\n\n".join(lines))
    status, pieces = tab.run()
    assert pieces == [[token.text, token.confidence < 0.9] for line in lines for token in builtin.tokenize(line)]
    assert status.startswith("segmenter, version ") and {shaded for _, shaded in pieces} == {True, False}
    assert tab.value("document.documentElement.scrollWidth <= 360")

    tab.type("#text", text := f"mai em đi học, không {MARKUP} nhé")
    marks = zip(text.split(), punctuator.label(text.split()), strict=True)
    assert tab.run("punctuator")[1] == [[word + mark.text, mark.confidence < 0.9] for word, mark in marks]
    assert tab.value("$$('img, b').length") == 0

    tab.type("#text", "a\n" * 21)
    assert tab.run() == ("The request has more than 20 texts (--max-batch). Split it.", [])


def test_the_openapi_page_shows_the_routes(tab, server):
    tab.call("Page.navigate", url=f"http://{server.address}/docs")
    tab.wait_for("document.body?.textContent.includes('InferenceRequest')")
    assert {"/invocations", "/v2/models/{name}/infer"} < set(tab.value("$$('[data-path]').map(e => e.dataset.path)"))
