"""Closes the connections that do nothing, which uvicorn does only after a request."""

import asyncio
import sys
from typing import Any, ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_IDLE_SECONDS = 10
# These serve the log, the page, and the connections that are just being accepted or closed.
_SPARE_FILES = 64
_FILES_OF_A_WORKER = 12


class Connection(HttpToolsProtocol):
    """A connection is idle while it has no request to be answered. It is closed once it has been
    idle for a while and has read nothing more of an answer, or when a new one needs its place.
    """

    max_count: ClassVar[int] = sys.maxsize
    _idle: ClassVar[dict["Connection", asyncio.TimerHandle]] = {}  # The oldest comes first.

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._rest()
        if len(self.connections) > self.max_count:
            next(iter(self._idle))._drop()

    def connection_lost(self, error: Any) -> None:
        self._wake()
        super().connection_lost(error)

    def on_headers_complete(self) -> None:
        self._wake()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._rest()

    def _rest(self) -> None:
        self._wake()
        unsent = self.transport.get_write_buffer_size()
        self._idle[self] = self.loop.call_later(_IDLE_SECONDS, self._expire, unsent)

    def _wake(self) -> None:
        if timer := self._idle.pop(self, None):
            timer.cancel()

    def _expire(self, unsent: int) -> None:
        left = self.transport.get_write_buffer_size()
        has_next_request = self.cycle is not None and not self.cycle.response_complete
        if 0 < left < unsent or (has_next_request and not left):
            self._rest()
        else:
            self._drop()

    def _drop(self) -> None:
        self._wake()
        self.transport.abort()


def max_connections(workers: int) -> int:
    """Gives as many as the limit on open files leaves room for."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if files == resource.RLIM_INFINITY:
        return sys.maxsize
    return max(files // 4, files - _SPARE_FILES - _FILES_OF_A_WORKER * workers)
