"""How much work the server takes on."""

from dataclasses import dataclass

SHORT_REQUEST = 1000  # characters
STOP_SECONDS = 30  # for which a stopping server lets requests finish


@dataclass(frozen=True)
class Limits:
    """What is past these is refused."""

    body_bytes: int = 1 << 20  # also of a stream's message
    batch: int = 1000  # texts in a request
    queue: int = 64  # requests that wait in one lane
    streams: int = 64  # that are open at once
