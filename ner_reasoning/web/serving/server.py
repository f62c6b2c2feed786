"""Runs the app, from the first socket to the last answer."""

import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, Optional

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.workers import DEAD_WORKER, usable_cores
from ner_reasoning.text.errors import DataError
from ner_reasoning.web.serving.app import Service
from ner_reasoning.web.serving.connections import Connection, max_connections
from ner_reasoning.web.serving.origins import OriginGuard, checked_origin, is_loopback
from ner_reasoning.web.serving.scheduler import Scheduler

_BACKLOG = 2048
# asyncio accepts this many in one step, before any idle connection can make room for them.
_ACCEPTED_AT_ONCE = 8


def serve(
    tagger: Tagger,
    version: str,
    *,
    host: str,
    port: int,
    workers: Optional[int],
    token: Optional[str],
    no_token: bool,
    allow_origin: Sequence[str],
    max_body: int,
    max_queue: int,
    max_shutdown: int,
) -> None:
    """Serves until SIGTERM or Ctrl-C, and then answers what was accepted, for a bounded time."""
    origins = list(map(checked_origin, allow_origin))
    workers = workers or usable_cores(tagger)
    scheduler = Scheduler(tagger, workers, max_queue)
    with closing(scheduler), _listen(host, port, may_be_open=bool(token or no_token)) as listener:
        address, port = listener.getsockname()[:2]
        app: ASGIApp = Service(tagger, scheduler, version, token, max_body).app()
        app = CORSMiddleware(app, origins, allow_methods=["GET", "POST"], allow_headers=["*"])
        app = OriginGuard(app, origins, is_loopback(address))
        Connection.max_count = max_connections(workers + 1)
        server = _Server(app, max_shutdown)
        scheduler.on_dead_worker = server.give_up
        shown = f"[{address}]" if ":" in address else address
        print(f"Serving {version} at http://{shown}:{port}", file=sys.stderr, flush=True)
        server.run([listener])
    if server.has_lost_a_worker:
        raise DataError(DEAD_WORKER)


def serve_on_loopback(app: ASGIApp, port: int, announce: Callable[[str], None]) -> None:
    """Serves an app to this machine alone, and to no other site's pages, until it is stopped."""
    with _listen("127.0.0.1", port, may_be_open=False) as listener:
        server = _Server(OriginGuard(app, [], is_local=True), shutdown_seconds=1)
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}")
        server.run([listener])


class _Server(uvicorn.Server):
    has_lost_a_worker = False

    def __init__(self, app: ASGIApp, shutdown_seconds: int) -> None:
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http=Connection,
            ws="none",
            backlog=_ACCEPTED_AT_ONCE,
            timeout_graceful_shutdown=shutdown_seconds,
            log_config=None,
            access_log=False,
        )
        super().__init__(config)
        # uvicorn raises the signal again once it has finished.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.stop)

    async def startup(self, sockets: Optional[list[socket.socket]] = None) -> None:
        await super().startup(sockets)
        for listener in sockets or []:  # asyncio has cut the system's queue to its own step.
            listener.listen(_BACKLOG)

    def stop(self, *_: Any) -> None:
        self.should_exit = True

    def give_up(self) -> None:
        """A new worker would inherit the clients' sockets, so whoever started us must restart."""
        self.has_lost_a_worker = True
        self.stop()


def _listen(host: str, port: int, may_be_open: bool) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host or "0.0.0.0", None, family)[0][4][0]
        if not (may_be_open or is_loopback(str(address))):
            raise DataError(
                f"on {address}, anyone who can reach the port could use the model. Give --token,"
                " or --no-token if that is meant"
            )
        listener = socket.create_server((address, port), family=family, backlog=_BACKLOG)
    except (OSError, OverflowError) as error:
        raise DataError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
