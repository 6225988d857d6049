"""Only this page, in this computer's browser, may use the server; and the browser may keep and fetch nothing else."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _is_foreign(scope: Scope) -> bool:
    """Another site may link to the page, but may not post to it, nor reach it under a name of its own."""
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    posted_elsewhere = scope["method"] == "POST" and headers.get("sec-fetch-site", "same-origin") != "same-origin"
    return not _LOOPBACK.fullmatch(host) or headers.get("origin") not in (None, f"http://{host}") or posted_elsewhere


def guarded(app: ASGIApp) -> ASGIApp:
    """The application behind the Host and Origin checks, with `HEADERS` on every response."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refuse = PlainTextResponse("Coincide answers only its own page, at the address that it printed.", 403)
        await (refuse if scope["type"] == "http" and _is_foreign(scope) else app)(scope, receive, send_with_headers)

    return guard
