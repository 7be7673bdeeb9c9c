"""Load for a server on 127.0.0.1, through bare sockets: an HTTP library would cost more than the server does."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from itertools import cycle
from time import perf_counter
from typing import Any

CONNECTIONS = 8

_LENGTH = re.compile(rb"(?i)content-length: *(\d+)")


@dataclass
class Load:
    """Each connection sends its next body as soon as it has a reply."""

    port: int
    path: str
    bodies: list[Any]
    is_right: Callable[[int, Any], bool]  # of a body's index and its reply
    latencies: list[float] = field(default_factory=list)
    seconds: float = 0
    failed: int = 0
    wrong: int = 0
    last: Any = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Send requests for as long as the block runs. A broken connection is an error."""
        requests, done = cycle(enumerate(list(map(self._request, self.bodies)))), False

        async def ask() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            with closing(writer):
                while not done:
                    (index, request), sent = next(requests), perf_counter()
                    writer.write(request)
                    head = await reader.readuntil(b"\r\n\r\n")
                    body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
                    self.latencies.append(perf_counter() - sent)
                    self._judge(index, head, body)

        started = perf_counter()
        async with asyncio.TaskGroup() as group:
            for _ in range(CONNECTIONS):
                group.create_task(ask())
            yield
            done = True
        self.seconds += perf_counter() - started

    def _request(self, body: Any) -> bytes:
        content = json.dumps(body, ensure_ascii=False).encode()
        head = f"POST {self.path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nContent-Type: application/json\r\n"
        return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content

    def _judge(self, index: int, head: bytes, body: bytes) -> None:
        if head.startswith(b"HTTP/1.1 200"):
            self.last = json.loads(body)
            self.wrong += not self.is_right(index, self.last)
        else:
            self.failed += 1
