"""The error that a client is sent."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import ValidationError
from starlette.responses import JSONResponse

_LONGEST_MESSAGE = 500


class Refusal(Exception):
    """A request that is not answered, with its status and cause.

    The message may quote the request, so it is never logged. This is no JudouError, whose masking would tell a client
    when it has guessed the registry's password.
    """

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status)
        self.status, self.message, self.headers = status, message[:_LONGEST_MESSAGE], headers

    def response(self) -> JSONResponse:
        """The reply, in the Open Inference Protocol's form."""
        return JSONResponse({"error": self.message}, self.status, self.headers)


def busy(message: str) -> Refusal:
    """A refusal that the client should try again after."""
    return Refusal(429, f"{message} Try again shortly.", {"Retry-After": "1"})


@contextmanager
def validating(what: str) -> Iterator[None]:
    """Turn pydantic's first complaint into status 400."""
    try:
        yield
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        raise Refusal(400, f"{what} is wrong{f' at `{place}`' if place else ''}: {first['msg']}.") from None
