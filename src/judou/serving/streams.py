"""The punctuator's stream, over a WebSocket."""

from contextlib import suppress
from functools import partial

from fastapi import FastAPI, WebSocket, WebSocketDisconnect, status
from pydantic import BaseModel, ConfigDict

from judou.runtime.punctuate.stream import Stream
from judou.serving import metrics
from judou.serving.limits import Limits
from judou.serving.refusals import Refusal, busy, validating
from judou.serving.served import ServedModel, ServedModels
from judou.serving.versions import LoadedVersion

_PASSAGE = 250  # characters of a stream that its watch gets together, since a message may be one word


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    capitalize: bool = False
    final_mark: bool = True


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = ""
    end: bool = False


def add_stream_route(app: FastAPI, models: ServedModels, limits: Limits) -> None:
    """A stream keeps the version that it began with."""
    sockets: set[int] = set()
    metrics.STREAMS.set_function(lambda: len(sockets))

    @app.websocket("/v2/models/{name}/stream")
    async def stream(socket: WebSocket, name: str) -> None:
        # Browsers let any site open a WebSocket to this machine.
        if "origin" in socket.headers and socket.headers["origin"].partition("://")[2] != socket.headers.get("host"):
            raise Refusal(403, "A page of another site may not open a stream.")
        model, version = models[name], models[name].current
        with validating("The query"):
            options = _Options.model_validate(dict(socket.query_params))
        opened = version.predictor.stream(options.capitalize, options.final_mark)
        if len(sockets) >= limits.streams:
            raise busy(f"The number of open streams is at its limit of {limits.streams} (--max-streams).")
        sockets.add(id(socket))
        try:
            with suppress(WebSocketDisconnect):
                await socket.accept()
                await _converse(socket, model, version, opened, limits.body_bytes)
        finally:
            sockets.remove(id(socket))


async def _converse(socket: WebSocket, model: ServedModel, version: LoadedVersion, stream: Stream, most: int) -> None:
    pending = 0  # it can grow without end, since white space and symbols make nothing final
    heard = ""
    while (event := await socket.receive())["type"] == "websocket.receive":
        try:
            with validating('The message, which should be like {"text": "some words"} or {"end": true},'):
                message = _Message.model_validate_json(event.get("text") or event.get("bytes") or "")
            if (size := pending + len(message.text)) > most:
                raise Refusal(413, f"More than {most:,} characters would be pending (--max-body).")
        except Refusal as refusal:
            await socket.send_json({"error": refusal.message})
            return await socket.close(status.WS_1008_POLICY_VIOLATION)
        heard = f"{heard} {message.text}"
        if len(heard) >= _PASSAGE or message.end:
            version.watch.offer([heard])
            heard = ""
        # A full queue refuses no message: a stream has only one there, and the streams are counted.
        lane = model.lane(size)
        async with lane.turn():
            reply = await lane.run(partial(_reply_to, message, stream))
        await socket.send_json(reply | version.label())
        if message.end:
            return await socket.close()
        pending = len(reply["pending"])


def _reply_to(message: _Message, stream: Stream) -> dict[str, str]:
    text = stream.feed(message.text)
    return {"text": text + stream.close(), "pending": ""} if message.end else {"text": text, "pending": stream.pending}
