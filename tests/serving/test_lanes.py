"""The application in this process, with a model that stops where a test tells it to. So nothing here is timed."""

import asyncio
from threading import Event

import httpx
import pytest
from starlette.requests import ClientDisconnect

from judou.builtin import SEGMENTER, builtin_folder
from judou.evaluation.surveys import Surveyor
from judou.serving.app import build_app
from judou.serving.limits import SHORT_REQUEST, Limits
from judou.serving.predictors import Predictor
from judou.serving.served import ServedModel, ServedModels
from judou.serving.versions import LoadedVersion
from judou.serving.watching import Watch

LONG = "x" * (SHORT_REQUEST + 1)


class Held(Predictor):
    """Echoes. A long text waits to be released."""

    def __init__(self):
        self.output, self.defaults, self.released = "text", {}, Event()

    def _predict(self, options):
        def predict(texts):
            if texts[0].startswith("fail"):
                raise KeyError(texts[0])
            assert texts != [LONG] or self.released.wait(60)
            return texts

        return predict


@pytest.fixture
def model(builtin):
    watch = Watch(Surveyor(builtin, builtin_folder(SEGMENTER)), {})
    model = ServedModel(LoadedVersion("held", "1", held := Held(), is_instant=False, watch=watch), threads=1, queue=1)
    yield model
    held.released.set()


@pytest.fixture
def client(model):
    app = build_app(ServedModels(held=model), Limits(), None)
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")


def ask(client, text):
    return asyncio.ensure_future(client.post("/invocations", json={"inputs": [text]}))


def test_long_requests_fill_only_their_own_queue_and_keep_their_version_across_a_swap(client, model):
    async def scenario():
        held, long = model.current.predictor, [ask(client, LONG) for _ in range(3)]
        [refused], taken = await asyncio.wait(long, return_when=asyncio.FIRST_COMPLETED)
        assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (429, "1")
        assert 'judou_waiting_requests{lane="long",model="held"} 1.0' in (await client.get("/metrics")).text
        assert (await client.get("/v2/health/live")).is_success
        assert (await ask(client, "short")).json()["predictions"] == ["short"]
        model.swap(LoadedVersion("held", "2", Held(), is_instant=False, watch=model.current.watch))
        assert (await ask(client, "short")).json()["model_version"] == "2"
        assert not any(each.done() for each in taken)
        held.released.set()
        assert [(await each).json()["model_version"] for each in taken] == ["1", "1"]

    asyncio.run(scenario())


def test_no_work_is_done_for_a_client_that_has_left(model):
    async def has_left():
        return True

    with pytest.raises(ClientDisconnect):
        asyncio.run(model.run(model.current, ["a"], lambda: pytest.fail("the work was done"), has_left))


def test_a_failure_is_logged_without_the_text_and_frees_its_thread(client, caplog):
    async def scenario():
        return [await ask(client, text) for text in ("fail on private words", "next")]

    failed, after = asyncio.run(scenario())
    assert (failed.status_code, after.status_code) == (500, 200)
    assert "KeyError" in caplog.text and "in predict" in caplog.text and "private" not in caplog.text + failed.text
