"""The routes that run a model.

They are plain Starlette routes, since FastAPI's handling of parameters costs more than the fast segmenter does.
`openapi.py` describes them.
"""

from fastapi import FastAPI, Request, Response

from judou.serving.invocations import Invocation
from judou.serving.limits import Limits
from judou.serving.middleware import count_under
from judou.serving.open_inference import MODEL_PATH, VERSION_PATH, Inference
from judou.serving.refusals import Refusal
from judou.serving.served import ServedModels


def add_inference_routes(app: FastAPI, models: ServedModels, limits: Limits) -> None:
    """The protocols differ only in how a request is read and its reply written."""
    first = next(iter(models))

    async def answer(request: Request, kind: type[Inference | Invocation], name: str) -> Response:
        model = models[name]
        count_under(request.scope, model.name)
        body = await _body_of(request, limits.body_bytes)
        version = model.version(request.path_params.get("version"))
        asked = kind.read(body, request.headers, version, limits.batch)
        if len(asked.texts) > limits.batch:
            raise Refusal(413, f"The request has more than {limits.batch:,} texts (--max-batch). Split it.")
        predict = version.predictor.with_options(asked.options)
        version.watch.offer(asked.texts)
        return await model.run(
            version, asked.texts, lambda: asked.reply(version, predict(asked.texts)), request.is_disconnected
        )

    async def infer(request: Request) -> Response:
        return await answer(request, Inference, request.path_params["name"])

    async def invocations(request: Request) -> Response:
        return await answer(request, Invocation, request.query_params.get("model", first))

    app.add_route(f"{MODEL_PATH}/infer", infer, ["POST"])
    app.add_route("/invocations", invocations, ["POST"])
    app.add_route(f"{VERSION_PATH}/infer", infer, ["POST"])


async def _body_of(request: Request, limit: int) -> bytes:
    """Starlette's own limit would reply in plain text, and not say what the limit is."""
    if request.headers.get("content-encoding", "identity") != "identity":
        raise Refusal(415, "The body is compressed. Send it as it is.")
    body, size = bytearray(), int(request.headers.get("content-length", 0))
    if size <= limit:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                break
    if max(size, len(body)) > limit:
        raise Refusal(413, f"The body has more than {limit:,} bytes (--max-body). Split it.")
    return bytes(body)
