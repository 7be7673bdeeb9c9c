"""The HTTP routes. Each is `async`, so none waits for a thread."""

from importlib.metadata import version as installed_version
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from judou.serving.invocations import Invocation, InvocationRequest
from judou.serving.limits import Limits
from judou.serving.middleware import count_under
from judou.serving.open_inference import EXTENSIONS, Inference, InferenceRequest, model_metadata
from judou.serving.refusals import Refusal
from judou.serving.served import ServedModels

HEALTH_PATHS = ("/v2/health/live", "/v2/health/ready", "/ping", "/health")  # the last two are MLflow's

_MODEL, _VERSION = "/v2/models/{name}", "/v2/models/{name}/versions/{version}"
_SCHEMA = "#/components/schemas/{model}"


class ErrorReply(BaseModel):
    """Why a request was refused: 400 if it is wrong, 401, 404, 413 if it is too large, or 429 if the queue is full."""

    error: str


ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorReply, "description": "Refused"}}


def add_inference_routes(app: FastAPI, models: ServedModels, limits: Limits) -> None:
    """The routes read their own bodies, which may be binary, and must be measured as they arrive."""

    async def answer(request: Request, kind: type[Inference | Invocation], name: str, wanted: str | None) -> Response:
        model = models[name]
        count_under(request.scope, model.name)
        body = await _body_of(request, limits.body_bytes)
        version = model.version(wanted)
        asked = kind.read(body, request.headers, version, limits.batch)
        if len(asked.texts) > limits.batch:
            raise Refusal(413, f"The request has more than {limits.batch:,} texts (--max-batch). Split it.")
        predict = version.predictor.with_options(asked.options)
        return await model.run(
            version, asked.texts, lambda: asked.reply(version, predict(asked.texts)), request.is_disconnected
        )

    @app.post(f"{_MODEL}/infer", openapi_extra=_takes(InferenceRequest))
    async def infer(request: Request, name: str) -> Response:
        """The Open Inference Protocol. The output has one string for each text."""
        return await answer(request, Inference, name, None)

    @app.post("/invocations", openapi_extra=_takes(InvocationRequest))
    async def invocations(request: Request, model: str = next(iter(models))) -> Response:
        """MLflow's protocol. The reply has `predictions`, `model_name` and `model_version`."""
        return await answer(request, Invocation, model, None)

    @app.post(f"{_VERSION}/infer", openapi_extra=_takes(InferenceRequest))
    async def infer_with_version(request: Request, name: str, version: str) -> Response:
        """As `infer`, but 404 unless this version is the one that is served."""
        return await answer(request, Inference, name, version)


def add_status_routes(app: FastAPI, models: ServedModels) -> None:
    """The server is always ready: it listens only once its models are loaded, and a failed swap keeps them."""
    server = {"name": "judou", "version": installed_version("judou"), "extensions": EXTENSIONS}

    async def health() -> dict[str, bool]:
        return {"live": True, "ready": True}

    for path in HEALTH_PATHS:
        app.get(path)(health)

    @app.get("/v2")
    async def server_metadata() -> dict[str, Any]:
        return server

    @app.get("/v2/models")
    async def model_names() -> dict[str, list[str]]:
        return {"models": list(models)}

    @app.get(_VERSION)
    @app.get(_MODEL)
    async def metadata(name: str, version: str | None = None) -> dict[str, Any]:
        """The served version, and in `parameters` the model's options with their defaults."""
        return model_metadata(models[name].version(version))

    @app.get(f"{_VERSION}/ready")
    @app.get(f"{_MODEL}/ready")
    async def model_ready(name: str, version: str | None = None) -> dict[str, Any]:
        return {"name": models[name].version(version).name, "ready": True}

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def request_schemas() -> dict[str, Any]:
    """The schemas that the inference routes refer to, for the OpenAPI document."""
    bodies = [(InferenceRequest, "validation"), (InvocationRequest, "validation")]
    return dict(models_json_schema(bodies, ref_template=_SCHEMA)[1]["$defs"])  # type: ignore[arg-type]


def _takes(body: type[BaseModel]) -> dict[str, Any]:
    content = {"application/json": {"schema": {"$ref": _SCHEMA.format(model=body.__name__)}}}
    return {"requestBody": {"required": True, "content": content}}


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
