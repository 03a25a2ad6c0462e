"""What every request must pass before it reaches a route, and the headers that every response gets."""

import asyncio
from hmac import compare_digest
from ipaddress import ip_address
from re import fullmatch
from time import monotonic

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...errors import InputError, UnsafeError
from ...mappings.limits import REQUEST_BYTES

URL_BYTES = 8192

STALL_SECONDS = 10.0
"""The time for a request's headers, and the longest pause in its body."""

LEAST_BYTES_A_SECOND = 1000

PRIVATE = ("/api/", "/metrics")
EDITING = "/api/edit"
_CHALLENGE = {"www-authenticate": "Bearer"}
_TOO_LARGE = f"A request may hold {REQUEST_BYTES:,} bytes. Send fewer documents at a time."
_TOO_SLOW = "The body stopped arriving. Send it whole, with its true Content-Length."
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_tokens(token: str | None, editor_token: str | None = None) -> None:
    for name, given in ("ABOUTNESS_TOKEN", token), ("ABOUTNESS_EDITOR_TOKEN", editor_token):
        if given and not fullmatch("[!-~]+", given):
            raise InputError(f"{name} travels in a header. Use ASCII characters, and no spaces.")
    if editor_token and editor_token == token:
        raise UnsafeError(
            "ABOUTNESS_EDITOR_TOKEN is the same as ABOUTNESS_TOKEN, so every reader could edit. "
            "Give editors a secret of their own."
        )


def has_token(headers: Headers, *tokens: str | None) -> bool:
    """Whether the request has any of them."""
    scheme, _, given = headers.get("authorization", "").partition(" ")
    matches = (compare_digest(given.encode(), token.encode()) for token in tokens if token)
    return scheme.lower() == "bearer" and any(matches)


def require_editor(headers: Headers, editor_token: str, reader_token: str | None) -> None:
    if _is_from_another_site(headers):
        raise HTTPException(403, "Another site's page cannot edit. Use the service's own page.")
    if has_token(headers, reader_token):
        raise HTTPException(403, "That is the readers' token, which cannot edit. Send the editors'.")
    if not has_token(headers, editor_token):
        raise HTTPException(401, "Send the editors' token, as 'Authorization: Bearer TOKEN'.", _CHALLENGE)


def _is_from_another_site(headers: Headers) -> bool:
    """No page can set these headers. A browser sends the first only to localhost and over TLS."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, editor_token: str | None) -> None:
        self.app = app
        self.token = token
        self.editor_token = editor_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received, is_whole, started = 0, False, monotonic()

        async def receive_within_limit() -> Message:
            nonlocal received, is_whole
            if is_whole:  # What is awaited now is the client's leaving, which need not happen.
                return await receive()
            behind = monotonic() - started - received / LEAST_BYTES_A_SECOND
            try:
                async with asyncio.timeout(STALL_SECONDS - min(max(behind, 0), STALL_SECONDS)):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, _TOO_SLOW, {"connection": "close"}) from None
            is_whole = not message.get("more_body")
            received += len(message.get("body", b""))
            if received > REQUEST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        await (self._refusal(scope) or self.app)(scope, receive_within_limit, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        is_private = scope["path"].removeprefix(scope.get("root_path", "")).startswith(PRIVATE)
        if not self.token:
            # A web page elsewhere can point its own name at 127.0.0.1, but cannot change this header.
            name, _, port = headers.get("host", "").rpartition(":")
            if not is_loopback(name if port.isdigit() else headers.get("host", "")):
                return _refuse(403, "Only localhost is served. To use another name, set ABOUTNESS_TOKEN.")
        elif is_private and not has_token(headers, self.token, self.editor_token):
            return _refuse(401, "Send the service's token, as 'Authorization: Bearer TOKEN'.")
        if len(scope["path"]) + len(scope["query_string"]) > URL_BYTES:
            return _refuse(414, f"A URL may hold {URL_BYTES:,} bytes. Select fewer values.")
        if (length := headers.get("content-length", "")).isdecimal() and float(length) > REQUEST_BYTES:
            return _refuse(413, _TOO_LARGE)
        return None


def _refuse(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, _CHALLENGE if status == 401 else None)
