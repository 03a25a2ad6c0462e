"""TLS and each kind of credentials, through a proxy that stands in for a secured engine."""

import pickle
import ssl
from base64 import b64encode

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from proxy import dead_url, proxying

from aboutness.cli.main import COMMANDS
from aboutness.engine.connection import Engine
from aboutness.engine.status import status
from aboutness.errors import EngineError, InputError

HEALTH = "/_cluster/health"
PASSWORD = "s3cr@t/:é"
KEY = b64encode(b"key-id:s3cr3t").decode()
ACCEPTED = (f"ApiKey {KEY}", "Basic " + b64encode(f"reader:{PASSWORD}".encode()).decode())


@pytest.fixture(autouse=True)
def no_credentials_of_the_developer(monkeypatch):
    for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE", "CLIENT_CERT", "CLIENT_KEY", "AWS_REGION"):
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


def test_an_authority_without_key_usage_is_trusted(engine, authority, tmp_path, monkeypatch):
    """Elasticsearch made such CAs until April 2025."""
    new = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    old = x509.CertificateBuilder(
        new.issuer,
        new.subject,
        new.public_key(),
        new.serial_number,
        new.not_valid_before_utc,
        new.not_valid_after_utc,
        [extension for extension in new.extensions if extension.oid != x509.KeyUsage.oid],
    ).sign(key, hashes.SHA256())
    (tmp_path / "ca.crt").write_bytes(old.public_bytes(serialization.Encoding.PEM))
    server, usual = serving(authority, "127.0.0.1"), ssl.create_default_context

    def as_in_python_3_13(*args, **options):
        context = usual(*args, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    with proxying(engine, tls=server) as proxy:
        assert "status" in Engine(proxy.url, ca_file=tmp_path / "ca.crt").request("GET", HEALTH)


@pytest.fixture(scope="module")
def mutual(engine, authority):
    context = serving(authority, "127.0.0.1")
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    with proxying(engine, tls=context) as proxy:
        yield proxy


def client_files(authority, folder):
    issued = authority.issue_cert("client.invalid")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    locking = serialization.BestAvailableEncryption(b"s3cr3t")
    contents = {
        "cert": issued.cert_chain_pems[0].bytes(),
        "key": issued.private_key_pem.bytes(),
        "both": issued.private_key_and_cert_chain_pem.bytes(),
        "locked": key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, locking),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return [str(folder / name) for name in contents]


def test_a_client_certificate(mutual, authority, ca_file, tmp_path, run, new_name, monkeypatch):
    cert, key, both, locked = client_files(authority, tmp_path)
    client = Engine(mutual.url, ca_file=ca_file, client_cert=both)
    assert "status" in client.request("GET", HEALTH)
    assert "status" in pickle.loads(pickle.dumps(client)).request("GET", HEALTH)

    (tmp_path / "one.jsonl").write_text('{"text": "One document."}')
    options = ["--url", mutual.url, "--ca-file", ca_file, "--client-cert", cert, "--client-key", key]
    run("load", new_name(), tmp_path / "one.jsonl", *options, code=0)

    for unusable in (None, locked):
        with pytest.raises(InputError, match="ABOUTNESS_CLIENT_KEY_PASSWORD"):
            Engine(mutual.url, ca_file=ca_file, client_cert=cert, client_key=unusable)
    for name, value in {"CERT": cert, "KEY": locked, "KEY_PASSWORD": "s3cr3t"}.items():
        monkeypatch.setenv(f"ABOUTNESS_CLIENT_{name}", value)
    client = Engine(mutual.url, ca_file=ca_file)
    assert "status" in client.request("GET", HEALTH)
    assert "s3cr3t" not in repr(vars(client))


def test_a_missing_or_unknown_client_certificate_is_pointed_out(mutual, ca_file, tmp_path):
    for certificate in (None, client_files(trustme.CA(), tmp_path)[2]):
        with pytest.raises(EngineError, match="--client-cert"):
            Engine(mutual.url, ca_file=ca_file, client_cert=certificate).request("GET", HEALTH)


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
        {"url": "https://engine.invalid", "client_key": __file__},
        {"url": "https://engine.invalid", "client_cert": "-----BEGIN PRIVATE KEY-----\ns3cr3t"},
        {"url": "https://engine.invalid", "api_key": "s3cr3t", "aws_region": "eu-west-1"},
    ],
)
def test_bad_arguments_are_refused_without_quoting_secrets(given):
    with pytest.raises(InputError) as raised:
        Engine(**given)
    assert "s3cr3t" not in str(raised.value)


MISPLACED = "https://reader:s3cr3t@engine.invalid:9200/news"


@pytest.mark.parametrize("url", [MISPLACED, "reader:s3cr3t@engine.invalid:9200"])
def test_a_url_in_place_of_the_index_is_neither_shown_nor_sent(engine, run, url, tmp_path):
    more = {"load": [__file__], "import": [__file__], "export": [tmp_path / "saved"]}
    more["correct"] = ["id", "--add-keyphrase", "phrase"]
    with proxying(engine) as proxy:
        for command in COMMANDS.keys() - {"demo", "extract", "local"}:
            result = run(command, url, *more.get(command, ()), "--url", proxy.url)
            assert "--url" in result.output and "s3cr3t" not in result.output, command
        with pytest.raises(InputError, match="--url") as raised:
            status(Engine(proxy.url), url)
    assert "s3cr3t" not in str(raised.value)
    assert not proxy.requests


@pytest.mark.parametrize(
    "arguments",
    [
        [MISPLACED, "status"],
        ["status", "news", MISPLACED],
        ["status", MISPLACED, "news"],
        ["enrich", "news", "--into", MISPLACED],
        ["enrich", "news", "--workers", MISPLACED],
        ["load", "news", MISPLACED],
        ["extract", MISPLACED],
        ["demo", MISPLACED],
    ],
)
def test_a_url_anywhere_else_is_not_shown(run, arguments):
    result = run(*arguments)
    assert result.exit_code and "s3cr3t" not in result.output
