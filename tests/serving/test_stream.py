"""The punctuator's WebSocket."""

import json
from functools import partial
from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from judou.evaluation.surveys import BATCH
from services import wait_until

CHUNKS = ["mai em", "", "đi học không", *["hôm nay trời mưa to nên chúng tôi ở nhà"] * 12, "bạn có đến không"]


@pytest.fixture
def stream(server):
    def opened(path="punctuator/stream", token=server.token, **options):
        headers = {"Authorization": f"Bearer {token}"}
        return connect(f"ws://{server.address}/v2/models/{path}", additional_headers=headers, proxy=None, **options)

    yield opened
    wait_until(lambda: server.metric("judou_open_streams") == 0, 30)
    assert "ERROR" not in server.log.read_text()


def exchange(socket, **message):
    socket.send(json.dumps(message))
    return json.loads(socket.recv(30))


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(30)
    return closed.value.rcvd.code


def refusal(stream, *arguments, **options):
    with pytest.raises(InvalidStatus) as refused, stream(*arguments, **options):
        pass
    return refused.value.response.status_code, json.loads(refused.value.response.body)["error"]


@pytest.mark.parametrize("options", [{}, {"capitalize": True, "final_mark": False}])
def test_it_carries_the_librarys_stream(stream, client, punctuator, options):
    own, written = punctuator.stream(**options), ""
    label = {"model_name": "punctuator", "model_version": client.get("/v2/models/punctuator").json()["versions"][0]}
    with stream(f"punctuator/stream?{urlencode(options).lower()}") as socket:
        for chunk in CHUNKS[:-1]:
            reply = exchange(socket, text=chunk)
            assert reply == {"text": own.feed(chunk), "pending": own.pending} | label
            written += reply["text"]
        last = exchange(socket, text=CHUNKS[-1], end=True)
        assert (last["pending"], close_code(socket)) == ("", 1000)
    assert written + last["text"] == punctuator.restore(" ".join(CHUNKS), **options)


def test_a_wrong_or_large_message_ends_it(stream):
    with stream() as socket:
        assert "`words`" in exchange(socket, words="mai em")["error"] and close_code(socket) == 1008
    with stream() as socket:
        socket.send(json.dumps({"text": "a " * 30_000}))
        assert close_code(socket) == 1009
    with stream() as socket:
        exchange(socket, text="mai" + " " * 30_000)
        assert "would be pending" in exchange(socket, text=" " * 30_000)["error"] and close_code(socket) == 1008


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"token": "wrong"}, 401, "token"),
        ({"origin": "https://other.example"}, 403, "another site"),
        ({"path": "other/stream"}, 404, "There are"),
        ({"path": "segmenter/stream"}, 400, "Only a punctuator"),
        ({"path": "punctuator/stream?capitals=true"}, 400, "`capitals`"),
    ],
)
def test_a_wrong_handshake_is_told_its_cause(stream, options, status, cause):
    refused = refusal(stream, **options)
    assert refused[0] == status and cause in refused[1]


def test_streams_past_the_limit_get_429(stream, server):
    with stream(), stream(origin=f"http://{server.address}"):
        assert refusal(stream)[0] == 429 and server.metric("judou_open_streams") == 2


def test_its_words_count_towards_drift_though_they_come_one_at_a_time(stream, server):
    watched = partial(server.metric, "judou_drift_script_percent", model="punctuator", script="other")
    before = watched()
    with stream() as socket:
        for word in ["привет"] * 50:
            exchange(socket, text=word)
    with server.client() as client:  # these fill the batch
        text = "\n".join(f"có {number} quyển sách" for number in range(BATCH))
        client.post("/invocations?model=punctuator", json={"inputs": [text]}).raise_for_status()
    wait_until(lambda: watched() > before, 30)
