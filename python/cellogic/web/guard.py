"""Lets a request in only if it comes from the user's own browser, by the link that was printed."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Vue compiles templates in the browser, which needs eval. Nothing may be fetched from, or sent to, another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'; form-action 'none'"
_HEADERS = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}


class Guard:
    """The token is the first part of every path. In a cookie, it would be sent to all other ports of this machine."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (refusal := self._refusal(scope)):
            app = PlainTextResponse(refusal, 403) if scope["type"] == "http" else WebSocketClose(1008)
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        if (host := headers.get("host")) not in self._hosts:
            return "cellogic answers only at 127.0.0.1 and localhost."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "cellogic does not answer other sites."
        given = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), self._token):
            return "Open the whole link that `cellogic serve` printed. It is new each time that the server starts."
        return ""
