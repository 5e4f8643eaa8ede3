"""The one gate for pages, routes, images and the websocket."""

import hashlib
import secrets
from html import escape
from ipaddress import ip_address

from filelock import FileLock
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from labeller.files import replacing
from labeller.paths import home

HOSTS = ("127.0.0.1", "localhost", "[::1]")
YEAR = 365 * 24 * 3600

# The browser itself then refuses to load from, or send to, any other address.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        "frame-ancestors 'none'; form-action 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

NOT_SIGNED_IN = (
    "This browser is not signed in. Open the link that Labeller printed in the terminal where it "
    'was started. To see the link again, run "labeller" in a terminal.'
)


def owner_secret() -> str:
    """Made once and kept, so that a browser stays signed in when the app restarts."""
    path = home("app") / "secret"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text().strip():
            with replacing(path) as draft:
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(32))
        return path.read_text().strip()


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._secret = owner_secret()
        # Cookies ignore ports. A name of its own keeps another home's app from overwriting it.
        self._cookie = f"labeller-{hashlib.sha256(self._secret.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        response = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if response and scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await (response or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "").lower()
        if not (request.client and _is_loopback(request.client.host)):
            return _refusal(request, 403, "Labeller answers only on the computer where it runs.")
        if host.rstrip("0123456789").removesuffix(":") not in HOSTS and host not in HOSTS:
            return _refusal(request, 403, "Labeller answers only as 127.0.0.1 or localhost.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(request, 403, "Labeller does not answer other web sites.")
        if self._is_secret(request.query_params.get("token")):
            response = RedirectResponse(request.url.remove_query_params("token"), 303)
            response.set_cookie(self._cookie, self._secret, YEAR, httponly=True, samesite="lax")
            return response
        if self._is_secret(request.cookies.get(self._cookie)):
            return None
        return _refusal(request, 401, NOT_SIGNED_IN)

    def _is_secret(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), self._secret.encode())


def _is_loopback(address: str) -> bool:
    return ip_address(address.removeprefix("::ffff:")).is_loopback


def _refusal(request: HTTPConnection, status: int, message: str) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"error": message}, status)
    page = (
        '<!doctype html><meta name="color-scheme" content="light dark">'
        '<meta name="viewport" content="width=device-width"><title>Labeller</title>'
        '<body style="font:18px/1.5 system-ui;max-width:32rem;margin:20vh auto;padding:1rem">'
        f"<h1>Labeller is private</h1><p>{escape(message)}</p>"
    )
    return HTMLResponse(page, status)
