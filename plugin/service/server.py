"""Runs the service on a port."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from ...engine.local.accounts import socket_owner
from ...errors import InputError, UnsafeError
from . import access

SHUTDOWN_SECONDS = 5

# A search gives up the interpreter at every read, and by default waits 5 ms for it while text is analysed.
THREAD_SWITCH_SECONDS = 0.0005

_OTHER_ACCOUNT = (
    "This service is only for the account that started it. To admit others, such as a proxy, "
    "run `aboutness serve` with ABOUTNESS_TOKEN set to a secret that they send."
)


class _TimedProtocol(H11Protocol):
    """Hangs up on a client that does not finish its headers, for which uvicorn would wait for ever."""

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._await_request()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        last = self.cycle
        self._timer = self.loop.call_later(
            access.STALL_SECONDS, lambda: self.cycle is last and self.transport.close()
        )


def _protocol_for(accounts: frozenset[int]) -> type[_TimedProtocol]:
    class PrivateProtocol(_TimedProtocol):
        """Asks the connection who is there, since a request's `client` follows X-Forwarded-For."""

        def connection_made(self, transport: asyncio.Transport) -> None:
            super().connection_made(transport)
            peer, own = transport.get_extra_info("peername"), transport.get_extra_info("sockname")
            if not (peer and own and socket_owner(peer, own) in accounts):
                self.app = _health_alone(self.app)

    return PrivateProtocol


def _health_alone(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        answering = app if scope["path"] == "/health" else JSONResponse({"detail": _OTHER_ACCOUNT}, 403)
        await answering(scope, receive, send)

    return answer


@contextmanager
def listen(host: str, port: int, token: str | None = None) -> Iterator[tuple[socket.socket, str]]:
    """A listening socket and its URL. Requests queue from now on, so the URL can be given out at once."""
    if not token and not access.is_loopback(host):
        raise UnsafeError(
            f"On {host}, other machines could read the index. Set ABOUTNESS_TOKEN to a secret they must send."
        )
    access.check_tokens(token)
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"Cannot listen on {name}:{port}: {cause}. Give another --port or --host.") from None
    with listener:
        # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield listener, f"http://{name}:{listener.getsockname()[1]}"


def server_for(app: ASGIApp, accounts: frozenset[int] | None = None) -> uvicorn.Server:
    """With `accounts`, programs on this machine that have none of those user ids get only `/health`."""
    config = uvicorn.Config(
        app,
        http=_TimedProtocol if accounts is None else _protocol_for(accounts),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket, accounts: frozenset[int] | None = None) -> None:
    """Until Ctrl-C or SIGTERM, after which the requests under way are finished."""
    # Once it has stopped, the server raises the signal again, which would end the process as a failure.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    # A full collection would otherwise go through every imported module, while all requests wait.
    gc.freeze()
    with suppress(KeyboardInterrupt):
        server_for(app, accounts).run([listener])
