"""Keeps other web pages, which the user's browser will run for anyone, away from the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Optional
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ner_reasoning.text.errors import DataError


@dataclass
class OriginGuard:
    """Refuses a request from another site's page. On loopback it also refuses one
    that is addressed to another host, since a site can point its own name at 127.0.0.1.
    """

    app: ASGIApp
    allowed: Sequence[str]  # These are origins, or *.
    is_local: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        fault = self._fault(Headers(scope=scope)) if scope["type"] == "http" else None
        answer = JSONResponse({"error": fault}, 403) if fault else self.app
        await answer(scope, receive, send)

    def _fault(self, headers: Headers) -> Optional[str]:
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin")
        name = _host_name(f"//{host}")
        names = {_host_name(site) for site in self.allowed if site != "*"}
        if self.is_local and not (is_loopback(name) or name in names):
            return f"this server is not {host}; to call it so, serve with --allow-origin"
        if origin is None or "*" in self.allowed:
            return None
        if origin.lower() not in (f"http://{host}", f"https://{host}", *self.allowed):
            return f"a page of {origin} may not use this server, unless --allow-origin names it"
        return None


def checked_origin(text: str) -> str:
    """Gives the origin as a browser writes it."""
    origin = text.lower().rstrip("/")
    if origin != "*" and not (_host_name(origin) and origin.count("/") == 2 and "://" in origin):
        raise DataError(f"--allow-origin takes * or a site such as https://example.com, not {text}")
    return origin


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
