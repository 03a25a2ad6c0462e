"""A proxy on loopback in front of the test engine, to add TLS, record requests and inject faults."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from elastic_transport import HttpHeaders

from aboutness.engine.connection import dumps

DROP = "drop the connection"


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: dict
    body: bytes


class Proxy(ThreadingHTTPServer):
    """`intercept(request)` returns None to pass a request on, `DROP`, or a status and a body."""

    def __init__(self, engine, intercept, prefix):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.engine, self.intercept, self.prefix = engine, intercept, prefix
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}{prefix}"

    def handle_error(self, request, client_address):
        """A client that hangs up is part of these tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, target.path, dict(parse_qsl(target.query)), headers, body)
        self.server.requests.append(request)
        answer = self.server.intercept(request) or self.pass_on(request)
        if answer == DROP:
            self.close_connection = True
            return
        status, reply = answer
        reply = reply if isinstance(reply, bytes) else dumps(reply)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay

    def pass_on(self, request):
        if not self.path.startswith(self.server.prefix):
            return 404, b"<html>Not found</html>"
        headers = HttpHeaders(
            {name: value for name, value in request.headers.items() if name == "content-type"}
        )
        target = self.path.removeprefix(self.server.prefix)
        node = self.server.engine._pool._nodes.get()
        meta, reply = node.perform_request(request.method, target, request.body, headers)
        return meta.status, reply

    def log_message(self, *args):
        pass


@contextmanager
def proxying(engine, intercept=lambda request: None, *, tls=None, prefix=""):
    """A running proxy, with its `url` and the `requests` that it has seen. `tls` is a server's context."""
    with Proxy(engine, intercept, prefix) as proxy:
        if tls:
            proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
            proxy.url = proxy.url.replace("http:", "https:")
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def in_turn(*answers):
    """Intercepts the first requests with these answers, and passes the rest on."""
    left = iter(answers)
    return lambda request: next(left, None)


@contextmanager
def dead_url():
    """The URL of a port that we hold and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
