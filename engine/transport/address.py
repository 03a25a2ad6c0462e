"""Where an engine is and how to prove who we are, from arguments or the environment."""

import os
import ssl
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from elastic_transport.client_utils import basic_auth_to_header, parse_cloud_id

from ...errors import EngineError, InputError


@dataclass(frozen=True)
class Address:
    url: str
    """Holds no credentials, so it can be shown."""
    authorization: str | None = field(default=None, repr=False)
    ca_file: str | None = None


def find_address(
    url: str | None = None,
    api_key: str | None = None,
    user: str | None = None,
    password: str | None = None,
    cloud_id: str | None = None,
    ca_file: str | os.PathLike[str] | None = None,
) -> Address:
    """What the arguments leave open comes from the ABOUTNESS_* variables, and then from the local node."""
    if not (url or cloud_id):
        url, cloud_id = _variable("URL"), _variable("CLOUD_ID")
    if url and cloud_id:
        raise InputError("Both a URL and an Elastic Cloud id name the engine. Give only one.")
    url = _cloud_url(cloud_id) if cloud_id else url
    if not url:
        return Address(_local_url())
    url, url_user, url_password = _split(url)
    user, password = user or url_user, password or url_password
    if not (api_key or user):
        api_key, user = _variable("API_KEY"), _variable("USER")
    authorization = _authorization(api_key, user, password or _variable("PASSWORD"))
    ca_file = ca_file or _variable("CA_FILE")
    return Address(url, authorization, _checked_ca(ca_file) if ca_file and url.startswith("https") else None)


def is_named(url: str | None, cloud_id: str | None) -> bool:
    """Whether these arguments or the environment name an engine, so that it is not the local node."""
    return bool(url or cloud_id or _variable("URL") or _variable("CLOUD_ID"))


def _variable(name: str) -> str | None:
    return os.environ.get(f"ABOUTNESS_{name}") or None


def _local_url() -> str:
    from ..local.node import Node

    if url := Node.default().url:
        return url
    raise EngineError(
        "No engine is named, and the local one is not running. "
        "Give --url or set ABOUTNESS_URL, or run `aboutness local start`."
    )


def _cloud_url(cloud_id: str) -> str:
    try:
        address = parse_cloud_id(cloud_id).es_address
    except ValueError:
        address = None
    if not address:
        raise InputError("The Elastic Cloud id is not valid. Copy it whole from the deployment's page.")
    return f"https://{address[0]}:{address[1]}"


def _split(url: str) -> tuple[str, str, str]:
    """The URL without its user and password, and those two."""
    try:
        parts = urlsplit(url.strip())
        # An @ after the host means that a / in the password was not escaped.
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        valid = valid and not (parts.query or parts.fragment or "@" in parts.path)
    except ValueError:
        parts, valid = urlsplit(""), False
    if not valid:
        # The URL is not quoted back: a broken one may hold a password anywhere.
        raise InputError(
            "The engine's URL is not valid. Write it like http://localhost:9200 or https://host/prefix, "
            "and percent-encode any password in it."
        )
    bare = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    return bare, unquote(parts.username or ""), unquote(parts.password or "")


def _authorization(api_key: str | None, user: str | None, password: str | None) -> str | None:
    if api_key and user:
        raise InputError("Both an API key and a user are given. Give only one.")
    if api_key:
        api_key = api_key.strip()
        if not (api_key.isascii() and api_key.isprintable()):
            raise InputError("The API key holds characters that no key has. Copy its `encoded` form again.")
        if ":" in api_key:
            key_id, _, secret = api_key.partition(":")
            api_key = basic_auth_to_header((key_id, secret)).removeprefix("Basic ")
        return f"ApiKey {api_key}"
    if user and not password:
        raise InputError("A user is given without a password. Set ABOUTNESS_PASSWORD or give --password.")
    return basic_auth_to_header((user, password)) if user and password else None


def _checked_ca(ca_file: str | os.PathLike[str]) -> str:
    try:
        ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise InputError(
            f"Cannot use {ca_file} as the CA file: {error.strerror}. Give a certificate in PEM format."
        ) from None
    return os.path.abspath(ca_file)
