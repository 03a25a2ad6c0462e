"""TLS and each kind of credentials, through a proxy that stands in for a secured engine."""

import ssl
from base64 import b64encode

import pytest
import trustme
from proxy import dead_url, proxying

from aboutness.engine.connection import Engine
from aboutness.errors import EngineError, InputError

HEALTH = "/_cluster/health"
PASSWORD = "s3cr@t/:é"
KEY = b64encode(b"key-id:s3cr3t").decode()
ACCEPTED = (f"ApiKey {KEY}", "Basic " + b64encode(f"reader:{PASSWORD}".encode()).decode())


@pytest.fixture(autouse=True)
def no_credentials_of_the_developer(monkeypatch):
    for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE"):
        monkeypatch.delenv(f"ABOUTNESS_{name}", raising=False)


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def ca_file(authority):
    with authority.cert_pem.tempfile() as file:
        yield file


def serving(authority, host):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


@pytest.fixture(scope="module")
def secured(engine, authority):
    def demand_credentials(request):
        if request.headers.get("authorization") not in ACCEPTED:
            return 401, {"error": {"type": "security_exception", "reason": "unable to authenticate"}}

    with proxying(engine, demand_credentials, tls=serving(authority, "127.0.0.1")) as proxy:
        yield proxy


@pytest.mark.parametrize(
    "credentials", [{"api_key": KEY}, {"api_key": "key-id:s3cr3t"}, {"user": "reader", "password": PASSWORD}]
)
def test_credentials_as_arguments_options_and_variables(
    secured, ca_file, credentials, run, new_name, tmp_path
):
    given = {"url": secured.url, "ca_file": ca_file} | credentials
    assert "status" in Engine(**given).request("GET", HEALTH)

    (tmp_path / "one.jsonl").write_text('{"text": "One document."}')
    options = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    variables = {f"ABOUTNESS_{name.upper()}": value for name, value in given.items()}
    for arguments, env in ((options, {}), ([], variables)):
        secured.requests.clear()
        result = run("load", new_name(), tmp_path, *arguments, env=env, code=0)
        assert secured.requests
        assert "s3cr" not in result.output


def test_credentials_in_the_url(secured, ca_file):
    engine = Engine(secured.url.replace("//", "//reader:s3cr%40t%2F%3A%C3%A9@"), ca_file=ca_file)
    assert "status" in engine.request("GET", HEALTH)
    assert engine.url == secured.url
    assert "s3cr" not in repr(engine) + repr(vars(engine))


def test_a_user_as_an_argument_takes_its_password_from_the_environment(secured, ca_file, monkeypatch):
    monkeypatch.setenv("ABOUTNESS_PASSWORD", PASSWORD)
    monkeypatch.setenv("ABOUTNESS_API_KEY", "another")
    assert "status" in Engine(secured.url, user="reader", ca_file=ca_file).request("GET", HEALTH)


def test_an_elastic_cloud_id(secured, ca_file):
    # The host is the deployment's id, a dot and the domain, which here add up to 127.0.0.1.
    cloud_id = "test:" + b64encode(f"0.1:{secured.server_port}$127.0$".encode()).decode()
    engine = Engine(cloud_id=cloud_id, api_key=KEY, ca_file=ca_file)
    assert engine.url == secured.url
    assert "status" in engine.request("GET", HEALTH)


def test_a_path_prefix(engine):
    with proxying(engine, prefix="/search/one") as proxy:
        assert "status" in Engine(proxy.url + "/").request("GET", HEALTH)
    assert proxy.requests[0].path == "/search/one" + HEALTH


@pytest.mark.parametrize(
    ("credentials", "message"),
    [({}, "asks for credentials"), ({"user": "reader", "password": "wr0ng"}, "refused the credentials")],
)
def test_missing_or_wrong_credentials(secured, ca_file, credentials, message):
    with pytest.raises(EngineError, match=message) as raised:
        Engine(secured.url, ca_file=ca_file, **credentials).request("GET", HEALTH)
    assert raised.value.status == 401
    assert "wr0ng" not in str(raised.value)


def test_an_unknown_authority_is_never_sent_the_credentials(secured):
    secured.requests.clear()
    with pytest.raises(EngineError, match=r"cannot be trusted: .+--ca-file"):
        Engine(secured.url, api_key=KEY).request("GET", HEALTH)
    assert not secured.requests


def test_a_certificate_for_another_host_is_refused(engine, authority, ca_file):
    with proxying(engine, tls=serving(authority, "other.invalid")) as proxy:
        with pytest.raises(EngineError, match="cannot be trusted"):
            Engine(proxy.url, ca_file=ca_file).request("GET", HEALTH)
        assert not proxy.requests


def test_the_wrong_scheme_is_pointed_out(engine, secured):
    with pytest.raises(EngineError, match="write https://"):
        Engine(secured.url.replace("https", "http")).request("GET", HEALTH)
    with proxying(engine) as plain, pytest.raises(EngineError, match="use http://"):
        Engine(plain.url.replace("http", "https")).request("GET", HEALTH)


def test_an_unreachable_url_is_shown_without_its_password():
    with dead_url() as url, pytest.raises(EngineError, match=url) as raised:
        Engine(url.replace("//", "//reader:s3cr3t@")).request("GET", HEALTH)
    assert "s3cr3t" not in str(raised.value)


@pytest.mark.parametrize(
    "given",
    [
        {"url": "reader:s3cr3t@engine.invalid:9200"},
        {"url": "http://reader:s3cr3t/x@engine.invalid"},
        {"url": "http://reader:123/s3cr3t@engine.invalid"},
        {"url": "http://reader:123#s3cr3t@engine.invalid"},
        {"url": "ftp://engine.invalid"},
        {"cloud_id": "s3cr3t"},
        {"url": "http://engine.invalid", "cloud_id": "s3cr3t"},
        {"url": "http://engine.invalid", "api_key": "s3cr3t\r\nhost: other"},
        {"url": "http://engine.invalid", "api_key": "s3cr3t", "user": "reader"},
        {"url": "http://engine.invalid", "user": "reader"},
        {"url": "https://engine.invalid", "ca_file": "no-such-file.pem"},
        {"url": "https://engine.invalid", "ca_file": __file__},
    ],
)
def test_bad_arguments_are_refused_without_quoting_secrets(given):
    with pytest.raises(InputError) as raised:
        Engine(**given)
    assert "s3cr3t" not in str(raised.value)
