"""Request signing, through a proxy that checks each signature by AWS's published recipe."""

import hashlib
import hmac
import os
import pickle
import re
import sys
from functools import reduce
from urllib.parse import quote

import pytest
from proxy import proxying
from samples import news

from aboutness.engine.connection import Engine, path
from aboutness.errors import EngineError, InputError

HEALTH = "/_cluster/health"
REGION, KEY_ID, SECRET, TOKEN = "eu-west-1", "DUMMYKEYID", "dummy-s3cr3t", "dummy-t0ken"
AUTHORIZATION = rf"AWS4-HMAC-SHA256 Credential={KEY_ID}/(\d+/{REGION}/es/aws4_request), SignedHeaders=(\S+), "


@pytest.fixture(autouse=True)
def dummy_credentials(monkeypatch, tmp_path):
    """botocore must find nothing of the developer's, and ask no metadata service."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY_ID)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("AWS_SESSION_TOKEN", TOKEN)


def demand_a_signature(request):
    signed = re.match(AUTHORIZATION, request.headers.get("authorization", ""))
    if not signed:
        return 403, {"Message": "User: anonymous is not authorized to perform: es:ESHttpGet"}
    scope, names = signed.groups()
    canonical = [
        request.method,
        quote(request.path),
        "&".join(f"{name}={quote(value, safe='')}" for name, value in sorted(request.params.items())),
        "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";")),
        names,
        hashlib.sha256(request.body).hexdigest(),
    ]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    text = f"AWS4-HMAC-SHA256\n{request.headers['x-amz-date']}\n{scope}\n{digest}"
    steps = (part.encode() for part in (*scope.split("/"), text))
    signature = reduce(lambda key, part: hmac.digest(key, part, "sha256"), steps, f"AWS4{SECRET}".encode())
    if not request.headers["authorization"].endswith(f"Signature={signature.hex()}"):
        return 403, {"message": "The signature does not match.\n\n" + "\n".join(canonical)}


@pytest.fixture
def domain(engine):
    with proxying(engine, demand_a_signature) as proxy:
        yield proxy


def test_every_request_of_a_run_is_signed(domain, run, make_index):
    verdicts = []
    domain.intercept = lambda request: verdicts.append(demand_a_signature(request))
    env = {"ABOUTNESS_URL": domain.url, "ABOUTNESS_AWS_REGION": REGION}
    index = make_index(news(40))
    run("enrich", f"{index}*", "--in-place", "--workers=1", env=env, code=0)
    run("facets", f"{index}*", "oil prices", env=env, code=0)
    assert verdicts and not any(verdicts)
    assert {request.headers["x-amz-security-token"] for request in domain.requests} == {TOKEN}


def test_an_odd_path_is_signed_and_a_worker_finds_its_own_credentials(domain, make_index):
    document = path(make_index([]), "_doc", "a/b c*é")
    client = Engine(domain.url, aws_region=REGION)
    client.request("PUT", document, {"text": "é"}, params={"routing": "a b,c+"})
    assert SECRET.encode() not in pickle.dumps(client)
    assert pickle.loads(pickle.dumps(client)).request("GET", document, params={"routing": "a b,c+"})["found"]


def test_a_refusal_gives_its_reason_but_not_the_session_token(domain, monkeypatch):
    with pytest.raises(EngineError, match="anonymous is not authorized"):
        Engine(domain.url).request("GET", HEALTH)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wr0ng")
    with pytest.raises(EngineError, match="signature does not match") as raised:
        Engine(domain.url, aws_region=REGION).request("GET", HEALTH)
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize(
    "unset", [["AWS_SECRET_ACCESS_KEY"], ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]]
)
def test_missing_credentials_are_named(domain, monkeypatch, unset):
    for name in unset:
        monkeypatch.delenv(name)
    with pytest.raises(InputError, match="AWS_SECRET_ACCESS_KEY"):
        Engine(domain.url, aws_region=REGION).request("GET", HEALTH)
    assert not domain.requests


def test_without_the_extra_the_error_says_how_to_install_it(domain, monkeypatch):
    monkeypatch.setitem(sys.modules, "botocore.session", None)
    with pytest.raises(InputError, match=r"pip install .+\[aws\]"):
        Engine(domain.url, aws_region=REGION).request("GET", HEALTH)
