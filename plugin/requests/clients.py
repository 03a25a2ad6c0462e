"""Lets an application's own Elasticsearch or OpenSearch client stand in for our `Engine`."""

from inspect import iscoroutinefunction
from typing import Any

from elastic_transport import HttpHeaders

from ...engine.connection import Engine, dumps
from ...errors import EngineError, InputError


class _ClientEngine(Engine):
    """Sends through the client, so its credentials, TLS settings, time-outs and retries are what apply."""

    def __init__(self, send: Any) -> None:
        self._perform = send
        self._reached = True
        self.patience = 0

    @property
    def url(self) -> str:
        return "your client's engine"

    def _send(self, method: str, target: str, data: bytes | None, headers: HttpHeaders) -> bytes:
        try:
            reply = self._perform(
                method, target, body=data, headers={"accept": "application/json", **headers}
            )
        except Exception as error:  # The two clients' errors have no other base in common.
            status = getattr(error, "status_code", 0)
            kind = str(getattr(error, "error", ""))
            message = f"{method} {target.partition('?')[0]} failed on your client: {error}"
            raise EngineError(message, status if isinstance(status, int) else 0, kind) from error
        return dumps(getattr(reply, "body", reply))


def as_engine(client: Any) -> Engine:
    if isinstance(client, Engine):
        return client
    # Elasticsearch's client adds the credentials above its transport, and OpenSearch's inside it.
    sender = client if hasattr(client, "perform_request") else getattr(client, "transport", None)
    send = getattr(sender, "perform_request", None)
    if send is None or iscoroutinefunction(send):
        raise InputError(
            f"A {type(client).__name__} cannot be used here. Give an Engine, or a synchronous "
            "Elasticsearch or OpenSearch client. With any other, send what Facets.apply() returns yourself."
        )
    return _ClientEngine(send)
