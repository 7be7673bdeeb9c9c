"""Puts the routes, the pages and the middleware together."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from judou.serving.inference_routes import add_inference_routes
from judou.serving.limits import Limits
from judou.serving.middleware import Observe, RequireToken
from judou.serving.openapi import REFUSED, complete_document
from judou.serving.refusals import Refusal
from judou.serving.served import ServedModels
from judou.serving.status_routes import HEALTH_PATHS, add_status_routes
from judou.serving.streams import add_stream_route

_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_SWAGGER_FILES = "/docs/static"
_PUBLIC = {*HEALTH_PATHS, *_PAGE, "/docs", "/openapi.json"}


def build_app(models: ServedModels, limits: Limits, token: bytes | None) -> FastAPI:
    """The ASGI application. It takes no lifespan events."""
    app = FastAPIOffline(
        title="judou",
        version=version("judou"),
        description="A punctuator also has a WebSocket, at `/v2/models/{name}/stream`.",
        redoc_url=None,
        static_url=_SWAGGER_FILES,
        swagger_ui_parameters={"validatorUrl": None},  # a site that would be sent the document's address
        responses=REFUSED,
        exception_handlers={Refusal: _refused, HTTPException: _not_routed},
        telemetry={"tracing": False, "metrics": False, "logs": False},  # its logs could hold users' text
    )
    add_inference_routes(app, models, limits)
    add_status_routes(app, models)
    add_stream_route(app, models, limits)
    for path, (name, media_type) in _PAGE.items():
        app.get(path, include_in_schema=False)(_page_file(name, media_type))
    complete_document(app.openapi(), bool(token))  # FastAPI keeps that dict, and serves it
    if token:
        app.add_middleware(RequireToken, token=token, is_public=_is_public)
    app.add_middleware(Observe)
    return app


def _is_public(path: str) -> bool:
    """Probes send no token, and a browser must load a page before it can ask for one."""
    return path in _PUBLIC or path.startswith(f"{_SWAGGER_FILES}/")


def _page_file(name: str, media_type: str) -> Callable[[], Awaitable[Response]]:
    content = (Path(__file__).with_name("page") / name).read_bytes()

    async def page_file() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

    return page_file


async def _refused(_: HTTPConnection, refusal: Refusal) -> Response:
    return refusal.response()


async def _not_routed(_: HTTPConnection, error: HTTPException) -> Response:
    return Refusal(error.status_code, f"{error.detail}. /docs lists the routes.", error.headers).response()
