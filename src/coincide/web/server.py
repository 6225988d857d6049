"""The routes, and the loopback server that answers them. It writes nothing to disk and logs no request."""

import contextlib
import errno
import socket
from collections.abc import AsyncIterator, Callable

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from coincide import report
from coincide.messages import Refusal, mention
from coincide.web import actions, limits, pages
from coincide.web.catalog import WORKSHEETS
from coincide.web.guards import guarded
from coincide.web.replies import refused
from coincide.web.workers import Worker

USUAL_PORT = 8642


def _start(request: Request) -> Response:
    return HTMLResponse(pages.start())


def _suggestion(request: Request) -> Response:
    return HTMLResponse(pages.suggestion(request.query_params))


def _worksheet(request: Request) -> Response:
    """The example and an opened record have addresses of their own, so that neither overwrites the user's work."""
    command, variant = request.path_params["command"], request.path_params.get("variant")
    if command not in WORKSHEETS or variant not in (None, "example", "record"):
        raise HTTPException(404)
    return HTMLResponse(pages.worksheet(command, example=variant == "example"))


def _record(request: Request) -> Response:
    return HTMLResponse(pages.record())


def _report_styles(request: Request) -> Response:
    return Response(report.STYLESHEET.read_bytes(), media_type="text/css")


def _not_found(request: Request, error: Exception) -> Response:
    return HTMLResponse(pages.not_found(), 404)


async def _body(request: Request) -> bytes | None:
    """The whole request in memory, or None if it is too large. The excess is read, or a browser would see no reply."""
    body = bytearray()
    with contextlib.suppress(ClientDisconnect):
        async for chunk in request.stream():
            if len(body) <= limits.MOST_BODY:
                body += chunk
    return bytes(body) if len(body) <= limits.MOST_BODY else None


async def _act(request: Request) -> Response:
    name = request.path_params["action"]
    if name not in actions.ACTIONS:
        raise HTTPException(404)
    body = await _body(request)
    if body is None:
        return Response(**refused(Refusal(limits.TOO_LARGE), status=413)._asdict())
    worker = request.state.drawing if name in actions.DRAWING else request.state.numbers
    try:
        reply = await run_in_threadpool(worker.run, actions.act, name, body)
    except Refusal as refusal:
        reply = refused(refusal)
    return Response(**reply._asdict())


@contextlib.asynccontextmanager
async def _workers(app: Starlette) -> AsyncIterator[dict[str, Worker]]:
    """Charts and reports have a process of their own, so that the numbers never wait for them."""
    with (
        contextlib.closing(Worker(actions.warm_numbers, limits.MOST_SECONDS)) as numbers,
        contextlib.closing(Worker(actions.warm_drawing, limits.MOST_SECONDS)) as drawing,
    ):
        yield {"numbers": numbers, "drawing": drawing}


def create_app() -> ASGIApp:
    """The whole page as an ASGI application."""
    routes = [
        Route("/", _start),
        Route("/suggestion", _suggestion),
        Route("/worksheet/{command}", _worksheet),
        Route("/worksheet/{command}/{variant}", _worksheet),
        Route("/record", _record),
        Route("/do/{action}", _act, methods=["POST"]),
        Route("/static/report.css", _report_styles),
        Mount("/static", StaticFiles(packages=[("coincide.web", "static")])),
    ]
    return guarded(Starlette(routes=routes, lifespan=_workers, exception_handlers={404: _not_found}))


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        why = "another program is using it" if error.errno == errno.EADDRINUSE else "it is not open to this user"
        raise Refusal(
            f"Cannot listen on port {port}: {why}. Choose another " + mention("port") + ", or leave it out."
        ) from None


def serve(port: int | None, announce: Callable[[str], None]) -> None:
    """Listen on loopback, give the address to `announce`, and answer until interrupted."""
    with _listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        # asyncio turns Nagle's 40 ms delay off only for sockets that it makes itself
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(
            create_app(), log_level="critical", access_log=False, ws="none", timeout_graceful_shutdown=1
        )
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
