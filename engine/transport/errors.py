"""Turns a failed request into a short message with the next step."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import orjson
from elastic_transport import ConnectionTimeout, TlsError, TransportError

from ...errors import EngineError
from ...mappings import ROOT, Json
from .address import SERVERLESS, Address

_TRANSIENT_STATUSES = {0, 429, 502, 503, 504}
# These come with a status that usually passes, but waiting does not cure them.
_LASTING = {(0, "tls"), (429, "cluster_block_exception"), (503, "too_many_buckets_exception")}
_NEXT_STEPS = {
    403: "Use credentials with that privilege, or lift the block.",
    413: "Raise http.max_content_length, or the limit of the proxy in front of the engine.",
    429: "Free some disk, or run this again when the engine is less busy.",
    **dict.fromkeys((502, 503, 504), "Check the cluster's health, then run this again."),
}
_REASON_CHARACTERS = 500


def is_transient(error: EngineError) -> bool:
    """Whether the same request may succeed later."""
    return error.status in _TRANSIENT_STATUSES and (error.status, error.kind) not in _LASTING


def partial_results(message: str) -> EngineError:
    """The error for a reply that succeeded, and yet lacks something."""
    return EngineError(message, 200, "partial_results")


def is_partial(error: EngineError) -> bool:
    """Whether the engine answered, but only in part, as it does while a node fails or a shard moves."""
    return error.status in (200, 500)


def is_node_fault(error: EngineError) -> bool:
    """Whether another node of the cluster may do better."""
    return error.status == 0 or (error.status >= 500 and is_transient(error))


@contextmanager
def tolerating(*failures: int | str) -> Iterator[None]:
    """Like `suppress`, for the engine's errors of these statuses or kinds."""
    try:
        yield
    except EngineError as error:
        if error.status not in failures and error.kind not in failures:
            raise


def unreachable(url: str, error: TransportError) -> EngineError:
    detail = str(error.message)
    # A connection that is dropped in the middle of TLS is a dropped connection like any other.
    if isinstance(error, TlsError) and "EOF" not in detail:
        return EngineError(_tls_message(url, detail.partition(" (_ssl")[0].rstrip(".")), kind="tls")
    if isinstance(error, ConnectionTimeout):
        return EngineError(f"{url} did not answer in time. Check the URL and the engine.", kind="timeout")
    hung_up = "Connection aborted" in detail and url.startswith("http:")
    step = "If it uses TLS, write https://." if hung_up else "Check the URL, and that the engine is running."
    # In TLS 1.3 a server may hang up before the client has read why.
    if url.startswith("https:") and re.search("EOF|Connection aborted", detail):
        step = "It hung up. If it wants a client certificate, give --client-cert and --client-key."
    return EngineError(f"Cannot reach the engine at {url}. {step}", kind="unreachable")


def _tls_message(url: str, detail: str) -> str:
    if "verify failed" in detail or "match" in detail:
        return (
            f"The TLS certificate of {url} cannot be trusted: {detail.rpartition('verify failed: ')[2]}. "
            "Give its CA with --ca-file, and use a host name that the certificate lists."
        )
    if re.search(
        "certificate required|bad certificate|unknown ca|certificate unknown|certificate expired", detail
    ):
        return f"{url} wants a client certificate that it trusts. Give --client-cert and --client-key."
    return f"TLS with {url} failed: {detail}. If the engine has no TLS, use http://."


def not_an_engine(url: str, status: int) -> EngineError:
    return EngineError(
        f"{url} did not answer as Elasticsearch or OpenSearch does (HTTP {status}). "
        "Check that the URL is the engine's own, not a dashboard's.",
        status,
    )


def refusal(address: Address, url: str, request: str, status: int, reply: bytes) -> EngineError:
    """The error for a reply with a failing status. Its `kind` is the type that the engine gave it."""
    cause = _cause(reply)
    kind, reason = cause.get("type", ""), str(cause.get("reason") or "")
    if status < 400:
        return not_an_engine(url, status)
    if "not available when running in serverless mode" in reason:
        # Not its own status, which callers take for a missing privilege that they can do without.
        return EngineError(SERVERLESS, HTTPStatus.NOT_IMPLEMENTED, "serverless")
    if status == 401:
        problem = "refused the credentials" if address.has_credentials else "asks for credentials"
        message = f"{url} {problem}. Give a valid --api-key, or --user and --password."
    elif kind == "index_not_found_exception":
        name = cause.get("index") or cause.get("resource.id")
        message = f"There is no index '{name}' at {url}. Check its name and the URL."
    elif "fielddata=true" in reason and f"[{ROOT}." in reason:
        # The engine's own advice would give facets of single words.
        message = f"The index maps '{ROOT}' as text, which cannot be counted. Run `aboutness status` on it."
    else:
        reason = reason and f": {reason[:_REASON_CHARACTERS].rstrip('.')}"
        message = f"{url} refused {request} (HTTP {status}){reason}. {_NEXT_STEPS.get(status, '')}"
    return EngineError(message.rstrip(), status, kind)


def _cause(reply: bytes) -> Json:
    """The error in a reply. A failed search wraps the one that says what went wrong."""
    try:
        body = orjson.loads(reply)
        # AWS words its own refusals, and after the first line quotes the request with its session token.
        error = body.get("error") or (body.get("message") or body["Message"]).partition("\n")[0]
    except (ValueError, KeyError, AttributeError):
        return {}
    if not isinstance(error, dict):
        return {"reason": error}
    if error.get("type") == "search_phase_execution_exception":
        error = next(iter(error.get("root_cause") or ()), None) or error.get("caused_by") or error
    reasons = dict.fromkeys(_reasons(error))
    return error | {"reason": ": ".join(reasons)}


def _reasons(error: Json) -> Iterator[str]:
    if error.get("reason"):
        yield str(error["reason"])
    if isinstance(error.get("caused_by"), dict):
        yield from _reasons(error["caused_by"])
