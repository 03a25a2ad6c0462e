"""Sending one request to whichever of an engine's URLs answers."""

import threading
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import urllib3
from elastic_transport import (
    BaseNode,
    HttpHeaders,
    NodeConfig,
    NodePool,
    NodeSelector,
    TransportError,
    Urllib3HttpNode,
)

from ...errors import EngineError
from .address import DEFAULT_PORTS, Address
from .aws import Signer
from .errors import is_node_fault, refusal, unreachable

_CONNECTIONS_PER_NODE = 32


class _UntilItFails(NodeSelector):
    """A node that is given another chance joins the end of the list.

    Taking turns would send requests back to a hung node, and each would wait out the whole time-out.
    The pool shuffles its nodes, so workers still spread over them.
    """

    def select(self, nodes: Sequence[BaseNode]) -> BaseNode:
        return nodes[0]


class FailoverPool:
    """The transport's pool of nodes, without its parsing of replies: a source must reach us untouched."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._signer = Signer(address.aws_region) if address.aws_region else None
        self._urls = {_node_config(url, address): url for url in address.urls}
        self._nodes = NodePool(list(self._urls), Urllib3HttpNode, node_selector_class=_UntilItFails)
        self._lock = threading.Lock()

    def send(
        self, method: str, target: str, body: bytes | None, headers: HttpHeaders, timeout: urllib3.Timeout
    ) -> bytes:
        """The body of a successful reply. A node that fails is rested, and the next is asked at once."""
        failures: list[EngineError] = []
        for _ in self._urls:
            with self._lock:
                node = self._nodes.get()
            try:
                reply = self._ask(node, method, target, body, headers, timeout)
            except EngineError as error:
                if len(self._urls) == 1 or not is_node_fault(error):
                    raise
                failures.append(error)
                with self._lock:
                    self._nodes.mark_dead(node)
            else:
                with self._lock:
                    self._nodes.mark_live(node)
                return reply
        # An answer says more than a silence, and a fault that may pass is worth waiting for.
        error = max(failures, key=lambda error: (error.status, error.kind != "tls"))
        raise EngineError(f"None of the {len(failures)} URLs works. {error}", error.status, error.kind)

    def _ask(
        self, node: BaseNode, method: str, target: str, body: bytes | None, headers: HttpHeaders, timeout: Any
    ) -> bytes:
        url = self._urls[node.config]
        if self._signer:
            headers = HttpHeaders({**headers, **self._signer.headers(method, url + target, body)})
        try:
            meta, reply = node.perform_request(method, target, body, headers, timeout)
        except TransportError as error:
            raise unreachable(url, error) from None
        if meta.status < 300:
            return reply
        raise refusal(self._address, url, f"{method} {target.partition('?')[0]}", meta.status, reply)


def _node_config(url: str, address: Address) -> NodeConfig:
    parts = urlsplit(url)
    headers = {"accept": "application/json", "user-agent": "aboutness"}
    if address.authorization:
        headers["authorization"] = address.authorization
    return NodeConfig(
        parts.scheme,
        parts.hostname or "",
        parts.port or DEFAULT_PORTS[parts.scheme],
        path_prefix=parts.path,
        headers=headers,
        ssl_context=address.tls.context() if parts.scheme == "https" else None,
        connections_per_node=_CONNECTIONS_PER_NODE,
    )
