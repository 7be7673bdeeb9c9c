"""The routes for health, metadata and metrics. Each is `async`, so none waits for a thread."""

from importlib.metadata import version as installed_version
from typing import Any

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from judou.serving.open_inference import EXTENSIONS, MODEL_PATH, VERSION_PATH, model_metadata
from judou.serving.served import ServedModels

HEALTH_PATHS = ("/v2/health/live", "/v2/health/ready", "/ping", "/health")  # the last two are MLflow's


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

    @app.get(VERSION_PATH)
    @app.get(MODEL_PATH)
    async def metadata(name: str, version: str | None = None) -> dict[str, Any]:
        """The served version, and in `parameters` the model's options with their defaults."""
        return model_metadata(models[name].version(version))

    @app.get(f"{VERSION_PATH}/ready")
    @app.get(f"{MODEL_PATH}/ready")
    async def model_ready(name: str, version: str | None = None) -> dict[str, Any]:
        return {"name": models[name].version(version).name, "ready": True}

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
