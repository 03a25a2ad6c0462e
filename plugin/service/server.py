"""Runs the service on a port."""

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from re import fullmatch

import uvicorn
from starlette.types import ASGIApp

from ...errors import InputError, UnsafeError
from .access import is_loopback

SHUTDOWN_SECONDS = 5


@contextmanager
def listen(host: str, port: int, token: str | None = None) -> Iterator[tuple[socket.socket, str]]:
    """A listening socket and its URL. Requests queue from now on, so the URL can be given out at once."""
    if not token and not is_loopback(host):
        raise UnsafeError(
            f"On {host}, other machines could read the index. Set ABOUTNESS_TOKEN to a secret they must send."
        )
    if token and not fullmatch("[!-~]+", token):
        raise InputError("ABOUTNESS_TOKEN travels in a header. Use ASCII characters, and no spaces.")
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


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM, after which the requests under way are finished."""
    # Once it has stopped, the server raises the signal again, which would end the process as a failure.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
