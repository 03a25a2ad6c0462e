"""Where an engine is and how to prove who we are, from arguments or the environment."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from elastic_transport.client_utils import basic_auth_to_header, parse_cloud_id

from ...errors import EngineError, InputError
from .tls import Tls

File = str | os.PathLike[str] | None

SERVERLESS = (
    "aboutness does not work with Elastic Serverless or Amazon OpenSearch Serverless: it reads an index "
    "shard by shard, and they hide their shards. Use a hosted deployment or domain, or a cluster of your own."
)
# A password may hold a comma too.
_BETWEEN_URLS = re.compile(r"\s*,\s*(?=https?://)", re.IGNORECASE)
DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    urls: tuple[str, ...]
    """Nodes of one cluster. They hold no credentials, so they can be shown."""
    authorization: str | None = field(default=None, repr=False)
    tls: Tls = field(default_factory=Tls)
    aws_region: str | None = None

    @property
    def has_credentials(self) -> bool:
        return bool(self.authorization or self.aws_region or self.tls.client_cert)


def find_address(
    url: str | Sequence[str] | None = None,
    *,
    api_key: str | None = None,
    user: str | None = None,
    password: str | None = None,
    cloud_id: str | None = None,
    ca_file: File = None,
    client_cert: File = None,
    client_key: File = None,
    aws_region: str | None = None,
) -> Address:
    """What the arguments leave open comes from the ABOUTNESS_* variables, and then from the local node."""
    if not (url or cloud_id):
        url, cloud_id = _variable("URL"), _variable("CLOUD_ID")
    if url and cloud_id:
        raise InputError("Both a URL and an Elastic Cloud id name the engine. Give only one.")
    url = _cloud_url(cloud_id) if cloud_id else url
    if not url:
        return Address((_local_url(),))
    urls, url_user, url_password = _split_all(_BETWEEN_URLS.split(url) if isinstance(url, str) else url)
    user, password = user or url_user, password or url_password
    if not (api_key or user or aws_region):
        api_key, user, aws_region = map(_variable, ("API_KEY", "USER", "AWS_REGION"))
    if sum(map(bool, (api_key, user, aws_region))) > 1:
        raise InputError("More than one of an API key, a user and an AWS region is given. Give only one.")
    if aws_region and not re.fullmatch(r"[a-z0-9-]+", aws_region):
        raise InputError("The AWS region is not valid. Write it like eu-west-1.")
    authorization = _authorization(api_key, user, password or _variable("PASSWORD"))
    tls = _tls(ca_file, client_cert, client_key) if urls[0].startswith("https") else Tls()
    return Address(urls, authorization, tls, aws_region)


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


def _split_all(urls: Sequence[str]) -> tuple[tuple[str, ...], str, str]:
    """The distinct URLs, and the user and password that any of them holds, which serve for all."""
    parts = list(map(_split, urls))
    bare = tuple(dict.fromkeys(url for url, _, _ in parts))
    logins = {(user, password) for _, user, password in parts if user or password}
    # Credentials that are meant for TLS must not travel without it after a failover.
    if len(logins) > 1 or len({url.partition(":")[0] for url in bare}) > 1:
        raise InputError("The URLs differ in their scheme or credentials. Give the same to every one.")
    user, password = logins.pop() if logins else ("", "")
    return bare, user, password


def _split(url: str) -> tuple[str, str, str]:
    """The URL without its user and password, and those two."""
    try:
        parts = urlsplit(url.strip())
        # An @ after the host means that a / in the password was not escaped.
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        valid = valid and not (parts.query or parts.fragment or "@" in parts.path)
        valid = valid and not re.search(r"[,\s]", parts.netloc.rpartition("@")[2])
    except ValueError:
        parts, valid = urlsplit(""), False
    if not valid:
        # The URL is not quoted back: a broken one may hold a password anywhere.
        raise InputError(
            "The engine's URL is not valid. Write it like http://localhost:9200 or https://host/prefix, "
            "percent-encode any password in it, and put commas between several."
        )
    if (parts.hostname or "").endswith(".aoss.amazonaws.com"):
        raise InputError(SERVERLESS)
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")
    bare = f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
    return bare, unquote(parts.username or ""), unquote(parts.password or "")


def _authorization(api_key: str | None, user: str | None, password: str | None) -> str | None:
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


def _tls(ca_file: File, client_cert: File, client_key: File) -> Tls:
    client_cert, client_key = client_cert or _variable("CLIENT_CERT"), client_key or _variable("CLIENT_KEY")
    if client_key and not client_cert:
        raise InputError("A client key is given without its certificate. Give --client-cert too.")
    files = (ca_file or _variable("CA_FILE"), client_cert, client_key)
    ca, cert, key = (os.path.abspath(file) if file else None for file in files)
    tls = Tls(ca, cert, key, _variable("CLIENT_KEY_PASSWORD") or "")
    if any(files):
        tls.context()
    return tls
