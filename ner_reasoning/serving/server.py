"""Running the app, from the first socket to the last answer."""

import logging
import signal
import socket
import sys
from contextlib import closing
from ipaddress import ip_address
from typing import Any, Optional

import uvicorn

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.serving.app import Service
from ner_reasoning.serving.lanes import Lanes
from ner_reasoning.tagging.tagger import Tagger
from ner_reasoning.tagging.workers import DEAD_WORKER

logger = logging.getLogger(__name__)


def serve(
    tagger: Tagger,
    version: str,
    *,
    host: str,
    port: int,
    workers: Optional[int],
    token: Optional[str],
    max_body: int,
    max_queue: int,
) -> None:
    """Until SIGTERM or Ctrl-C, after which it still answers what it has accepted."""
    lanes = Lanes(tagger, workers or tagger.backend.threads, max_queue)
    with closing(lanes), _listen(host, port) as listener:
        app = Service(tagger, lanes, version, token, max_body).app()
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        deaths: list[bool] = []

        def stop(*_: Any) -> None:
            server.should_exit = True

        def give_up() -> None:
            # A new worker would inherit the clients' sockets, so whoever started us must do that.
            deaths.append(True)
            stop()

        lanes.on_dead_worker = give_up
        # uvicorn raises the signal again once it has finished.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        address, port = listener.getsockname()[:2]
        if token is None and not ip_address(address).is_loopback:
            logger.warning("with no --token, anyone who can reach this port can use the model")
        shown = f"[{address}]" if ":" in address else address
        print(f"Serving {version} at http://{shown}:{port}", file=sys.stderr, flush=True)
        server.run([listener])
    if deaths:
        raise DataError(DEAD_WORKER)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise DataError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
