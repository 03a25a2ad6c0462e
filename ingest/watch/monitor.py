"""A watcher's health check and Prometheus metrics."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from wsgiref.simple_server import WSGIRequestHandler
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from prometheus_client import CollectorRegistry, ProcessCollector, make_wsgi_app, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ...errors import InputError
from .following import WatchStats

_COUNTERS = {
    "read": "Documents read.",
    "written": "Documents whose fields were written.",
    "skipped": "Documents that could not be given fields.",
    "deleted": "Documents deleted from the copy.",
    "refits": "Refits that the watcher has made.",
    "failures": "Failures that the watcher waited out.",
}
_IDLE_SECONDS = 10


class _Handler(WSGIRequestHandler):
    """It logs nothing, and a client that falls silent does not keep its thread."""

    timeout = _IDLE_SECONDS

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Metrics(Collector):
    def __init__(self, stats: WatchStats) -> None:
        self.stats = stats

    def collect(self) -> Iterator[Metric]:
        stats = self.stats
        for name, text in _COUNTERS.items():
            yield CounterMetricFamily(f"aboutness_watch_{name}", text, getattr(stats, name))
        for name, text, value in (
            ("up", "0 while it is waiting out a failure.", not stats.is_failing),
            ("lag", "Changes seen and not yet dealt with.", stats.lag),
            ("drift", "The share of new text's words that the model does not know.", stats.drift),
            ("last_round_timestamp_seconds", "When it last finished a round.", stats.last_round),
        ):
            yield GaugeMetricFamily(f"aboutness_watch_{name}", text, float(value))


@contextmanager
def monitoring(stats: WatchStats, port: int = 0, host: str = "127.0.0.1") -> Iterator[str]:
    """Serves /health and /metrics, and gives their base URL. Port 0 is any free one."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Metrics(stats))
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port.") from None
    server.RequestHandlerClass = _Handler
    server.set_app(_routes(stats, make_wsgi_app(registry)))
    with server:
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


def _routes(stats: WatchStats, metrics: WSGIApplication) -> WSGIApplication:
    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            return metrics(request, respond)
        if request["PATH_INFO"] != "/health":
            respond("404 Not Found", [("content-type", "text/plain")])
            return [b"There are /health and /metrics."]
        # A first enrichment can take hours, and a supervisor must not restart it.
        state = "unavailable" if stats.is_failing else "ok" if stats.is_ready else "starting"
        status = "503 Service Unavailable" if stats.is_failing else "200 OK"
        respond(status, [("content-type", "application/json")])
        return [orjson.dumps({"status": state})]

    return answer
