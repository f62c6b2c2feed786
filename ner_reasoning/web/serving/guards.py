"""Checks a request before it costs the model anything."""

import asyncio
import base64
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Optional, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from ner_reasoning.corpus.formats.records import parse_json
from ner_reasoning.text.errors import DataError

T = TypeVar("T")

# A larger body is read on another thread, so that the loop goes on answering.
_QUICK_BYTES = 20_000
# A client that stalls must not keep the server from stopping.
_BODY_SECONDS = 60
# Label Studio gives up after 100 s of silence, and many proxies after 60 s.
KEEP_ALIVE_SECONDS = 20.0


def require_token(request: Request, token: Optional[str]) -> None:
    """Takes a bearer token or, for Label Studio, the password of basic authentication."""
    if token is None:
        return
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    given = value.encode("latin-1").strip() if scheme.lower() in ("bearer", "basic") else b""
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            given = b""
    if not hmac.compare_digest(given, token.encode()):
        cause = "the token is missing or wrong: send `Authorization: Bearer TOKEN`"
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


async def read_json(request: Request, max_bytes: int, interpret: Callable[[Any], T]) -> T:
    """Gives what `interpret` makes of the body."""
    too_large = HTTPException(413, f"the body has over {max_bytes:,} bytes; send less at a time")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()

    async def receive() -> None:
        async for chunk in request.stream():
            body.extend(chunk)
            if len(body) > max_bytes:
                raise too_large

    try:
        await asyncio.wait_for(receive(), _BODY_SECONDS)
    except asyncio.TimeoutError:
        raise HTTPException(408, f"the body took over {_BODY_SECONDS} s to arrive") from None
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None

    def read() -> T:
        try:
            value = parse_json(body.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise HTTPException(400, f"the body is not UTF-8, from byte {error.start}") from None
        except DataError as error:
            raise HTTPException(400, str(error)) from None
        return interpret(value)

    return read() if len(body) < _QUICK_BYTES else await run_in_threadpool(read)


async def while_connected(request: Request, work: Awaitable[T]) -> T:
    """Awaits the work, and cancels it if the client goes. The body must be read first."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise HTTPException(400, "the client has gone")
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def kept_alive(request: Request, work: Awaitable[str]) -> Response:
    """Answers with the JSON that the work gives. If that takes long, spaces go out before it."""
    working = asyncio.ensure_future(work)

    async def is_done() -> bool:
        await asyncio.wait([working], timeout=KEEP_ALIVE_SECONDS)
        return working.done()

    async def body() -> AsyncIterator[str]:
        try:
            while not working.done():
                yield " "
                await is_done()
            yield working.result()
        finally:
            working.cancel()

    try:
        if await while_connected(request, is_done()):
            return Response(working.result(), media_type="application/json")
    except BaseException:
        working.cancel()
        raise
    return StreamingResponse(body(), media_type="application/json")
