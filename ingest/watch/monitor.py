"""A watcher's health check and Prometheus metrics."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import orjson
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ...errors import InputError
from .watcher import WatchStats

_COUNTERS = {
    "read": "Documents read.",
    "written": "Documents whose fields were written.",
    "skipped": "Documents that could not be given fields.",
    "deleted": "Documents deleted from the copy.",
    "failures": "Failures that the watcher waited out.",
}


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

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, kind, body = _answer(self.path.partition("?")[0], stats, registry)
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """A line for each probe would drown the watcher's own."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port.") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


def _answer(route: str, stats: WatchStats, registry: CollectorRegistry) -> tuple[int, str, bytes]:
    if route == "/metrics":
        return 200, CONTENT_TYPE_LATEST, generate_latest(registry)
    if route != "/health":
        return 404, "text/plain", b"There are /health and /metrics."
    # A first enrichment can take hours, and a supervisor must not restart it.
    state = "unavailable" if stats.is_failing else "ok" if stats.is_ready else "starting"
    return 503 if stats.is_failing else 200, "application/json", orjson.dumps({"status": state})
