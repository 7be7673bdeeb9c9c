"""What every request passes through. These are plain ASGI, since Starlette's BaseHTTPMiddleware costs a task."""

import hmac
import logging
import traceback
from collections.abc import Callable
from time import perf_counter

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judou.serving import metrics
from judou.serving.refusals import Refusal

_MODEL = "judou.model"
_CLIENT_LEFT = 499  # as nginx counts it

log = logging.getLogger(__name__)


def count_under(scope: Scope, model: str) -> None:
    """Name the model whose metrics the request counts in."""
    scope[_MODEL] = model


class Observe:
    """Counts and times requests, and logs a failure without its message, which may quote a user's text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = perf_counter(), 0

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except Exception as error:
            frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
            log.error("A request failed with %s, at:\n%s", type(error).__name__, frames)
            if scope["type"] == "http" and not status:
                await Refusal(500, "The server failed. Its log says where.").response()(scope, receive, noting_status)
        if scope["type"] == "http":
            labels = getattr(scope.get("endpoint"), "__name__", ""), scope.get(_MODEL, "")
            metrics.REQUESTS.labels(*labels, status).inc()
            metrics.LATENCY.labels(*labels).observe(perf_counter() - started)


class RequireToken:
    """Refuses a request or a WebSocket without the bearer token, unless its path is public."""

    def __init__(self, app: ASGIApp, token: bytes, is_public: Callable[[str], bool]) -> None:
        self._app, self._token, self._is_public = app, token, is_public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").encode("latin-1").partition(b" ")
        if (scheme.lower() == b"bearer" and hmac.compare_digest(given, self._token)) or self._is_public(scope["path"]):
            return await self._app(scope, receive, send)
        message = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
        await Refusal(401, message, {"WWW-Authenticate": "Bearer"}).response()(scope, receive, send)
