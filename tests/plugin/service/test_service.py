"""The service over real HTTP: its routes, its guards, and the `serve` command."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from proxy import DROP, proxying
from samples import news
from searching import searchable, serving, stored
from strangers import STRANGER, among_accounts, request_as

from aboutness.cli.serve import application
from aboutness.engine.connection import Engine
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.mappings.limits import REQUEST_BYTES
from aboutness.plugin import Collection
from aboutness.plugin.service.app import create_app
from aboutness.plugin.stored import cached


@pytest.fixture(scope="module")
def index(engine, make_index):
    return searchable(engine, make_index)


@pytest.fixture(scope="module")
def service(engine, index):
    with serving(application(engine, index)) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def test_search_answers_as_the_library_does(service, engine, index):
    collection = Collection(engine, index)
    concept = collection.search("prices").facets["concept"][0].value
    selected = {"concept": concept, "label": ["energy", "finance"]}
    expected = collection.search("prices", selected, page=2, size=3)
    found = service.get("/api/search", params={"q": "prices", "page": 2, "size": 3, **selected}).json()
    assert found["total"] == expected.total > 3
    assert [hit["id"] for hit in found["hits"]] == [hit.id for hit in expected.hits]
    assert set(found["facets"]) == {"concept", "keyphrase", "label", "cluster", "language", "confidence"}


def test_blank_parameters_select_nothing(service):
    assert service.get("/api/search?q=&concept=").json()["total"] == 300


def test_the_routes_for_browsing(service):
    overview = service.get("/api/overview").json()
    assert overview["documents"] == 300 and overview["vocabulary"]["curve"]
    assert service.get("/api/concepts").json() == overview["concepts"] != []
    assert "oil prices" in [found["label"] for found in service.get("/api/suggest?q=oil").json()]
    assert len(service.get("/api/similar?id=news-1&size=2").json()["similar"]) == 2


def test_the_overview_does_not_count_a_common_word_under_a_rare_nouns_spelling(engine, make_index):
    texts = [
        f"Pitcher {n} went out to the stadium, and then they looked out for the coach." for n in range(40)
    ]
    texts += [f"The pitcher got two outs in inning {n}. Those outs were quick." for n in range(4)]
    enrich(engine, index := make_index([{"text": text} for text in texts]), in_place=True, workers=1)
    curve = {
        point["word"].lower(): point["count"] for point in Collection(engine, index).vocabulary()["curve"]
    }
    assert curve["stadium"] == 40 and curve.get("outs", 8) == 8


def test_enrich_gives_the_fields_that_were_written(service, engine, index):
    sources = list(stored(engine, index).values())[:20]
    written = [{key: value for key, value in s.pop("about").items() if value is not None} for s in sources]
    answers = service.post("/api/enrich", json=sources).json()
    assert [{k: v for k, v in answer["about"].items() if v is not None} for answer in answers] == written
    assert service.post("/api/enrich", json=sources[0]).json() == answers[0]
    assert service.post("/api/enrich", json=[]).json() == []


@pytest.mark.parametrize(
    "body", [b'{"title": []}', b'{"text": null}', b'{"text": "half \\ud83d pair"}', b'{"text": [1, {}]}']
)
@pytest.mark.parametrize("route", ["/api/enrich", "/api/classify"])
def test_odd_documents_get_an_answer(service, route, body):
    assert service.post(route, content=body).status_code == 200


def test_new_text_is_classified_with_scores_and_terms(service):
    text = "Oil prices rose as crude oil output fell, and offshore wind farms fed the power grid."
    best = service.post("/api/classify", json={"text": text}).json()["classes"][0]
    assert best["label"] == "energy" and 0 < best["score"] <= 1 and best["terms"]


def test_a_new_model_is_used_without_a_restart(engine, make_index, monkeypatch):
    monkeypatch.setattr(cached, "VERSION_SECONDS", 0)
    index, story = make_index(news(60)), news()[1]
    enrich(engine, index, in_place=True, workers=1)
    with serving(application(engine, index)) as url, httpx.Client(base_url=url, timeout=60) as client:
        assert len(client.post("/api/enrich", json=story).json()["about"]["keyphrases"]) > 2
        refused = client.post("/api/classify", json=story)
        assert refused.status_code == 400 and "train" in refused.json()["detail"]
        enrich(engine, index, top=2, workers=1)
        train(engine, index, "labels")
        assert len(client.post("/api/enrich", json=story).json()["about"]["keyphrases"]) == 2
        assert client.post("/api/classify", json=story).json()["classes"][0]["label"] == "energy"


@pytest.mark.parametrize(
    ("target", "status"),
    [
        ("search?page=0", 422),
        ("search?page=1001", 400),
        ("search?size=many", 422),
        ("search?min_coherence=nan", 422),
        ("search?min_coherence=0.9&max_coherence=0.1", 400),
        ("search?q=" + "a" * 301, 422),
        ("search?" + "label=a&" * 31, 422),
        ("search?concept=" + "a+>+" * 300, 400),
        ("search?concept=" + "a" * 9000, 414),
        ("suggest?size=1000", 422),
        ("similar", 422),
        ("similar?id=absent", 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_url_is_refused_with_a_reason(service, target, status):
    reply = service.get(f"/api/{target}")
    assert reply.status_code == status and reply.json()["detail"]


@pytest.mark.parametrize("text", ["\0", "%ff", "ß İ ǅ", "😀", "<>&@#~\\", "a" * 100, "ǅ" * 100, "* OR *:*"])
def test_any_text_can_be_searched_and_completed(service, text):
    assert service.get("/api/search", params={"q": text}).json()["total"] == 0
    assert service.get("/api/suggest", params={"q": text}).json() == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (lambda: b"", 400),
        (lambda: b"\xff{", 400),
        (lambda: b"[" * 100_000, 400),
        (lambda: b'["text"]', 422),
        (lambda: b'{"headline": "Not one of its fields"}', 422),
        (lambda: b"[{}]", 422),
        (lambda: b'{"a":' * 200 + b"1" + b"}" * 200, 422),
        (lambda: json.dumps([{}] * 1001).encode(), 413),
        (lambda: b" " * (REQUEST_BYTES + 1), 413),
        (lambda: iter([b" " * REQUEST_BYTES, b"{}"]), 413),
    ],
)
def test_a_malformed_or_oversized_body_is_refused_with_a_reason(service, body, status):
    reply = service.post("/api/enrich", content=body())
    assert reply.status_code == status and reply.json()["detail"]


def test_without_a_token_only_loopback_names_are_served(service):
    hosts = {"localhost:8000": 200, "[::1]:8000": 200, "127.0.0.1": 200, "localhost.example.org:8000": 403}
    assert {host: service.get("/api/search", headers={"host": host}).status_code for host in hosts} == hosts


def test_a_token_guards_the_data_and_not_the_page(engine, index):
    with serving(create_app(engine, index, token="s3cret")) as url, httpx.Client(base_url=url) as client:
        for route in "/api/search", "/api/overview", "/metrics":
            assert client.get(route).status_code == 401
            assert client.get(route, headers={"authorization": "Bearer wrong"}).status_code == 401
            right = {"authorization": "Bearer s3cret", "host": "search.example.org"}
            assert client.get(route, headers=right).status_code == 200
        assert [client.get(route).status_code for route in ("/", "/health")] == [200, 200]


def test_it_only_reads_and_says_when_the_engine_is_down(engine, index):
    answer = None
    with (
        proxying(engine, lambda request: answer) as proxy,
        serving(application(Engine(proxy.url), index)) as url,
        httpx.Client(base_url=url, timeout=60) as client,
    ):
        routes = "/api/search?q=oil", "/api/concepts", "/api/similar?id=news-1", "/health"
        assert client.post("/api/enrich", json=news()[0]).status_code == 200
        for answer, status in (None, 200), (DROP, 503), ((503, {}), 503), (None, 200):  # noqa: B007
            assert [client.get(route).status_code for route in routes] == [status] * len(routes)
        sent = {(r.method, r.path.rpartition("/")[2]) for r in proxy.requests if r.method != "GET"}
        assert sent == {("POST", "_search"), ("POST", "_mget")}


def test_twenty_clients_at_once_get_the_same_answer(engine, index):
    with serving(create_app(engine, index)) as url, httpx.Client(timeout=60) as client:
        with ThreadPoolExecutor(20) as clients:
            replies = list(clients.map(client.get, [f"{url}/api/search?q=oil"] * 60))
        metrics = client.get(f"{url}/metrics").text
    assert all(reply.json()["facets"] == replies[0].json()["facets"] for reply in replies)
    assert 'aboutness_requests_total{route="/api/search",status="200"}' in metrics


def test_the_api_is_described_and_every_reply_has_a_policy(service):
    paths = service.get("/openapi.json").json()["paths"]
    assert {"/api/search", "/api/concepts", "/api/suggest", "/api/enrich", "/api/classify"} <= set(paths)
    for route in "/", "/docs", "/page/main.js", "/api/search", "/absent":
        assert service.get(route).headers["content-security-policy"].startswith("default-src 'self'")


def test_the_description_has_the_token_the_replies_and_the_errors(engine, make_index):
    index = make_index([{"headline": story["title"], "body": story["text"]} for story in news(12)])
    enrich(engine, index, in_place=True, workers=1)
    with serving(application(engine, index, "s3cret")) as url:
        assert "headline" not in httpx.get(f"{url}/openapi.json").text
        with httpx.Client(base_url=url, headers={"authorization": "Bearer s3cret"}, timeout=60) as client:
            described = client.get("/openapi.json").json()
            route = described["paths"]["/api/enrich"]["post"]
            example = route["requestBody"]["content"]["application/json"]["example"]
            assert set(example) == {"headline", "body"}
            assert client.post("/api/enrich", json=example).json()["about"]["keyphrases"]
            assert "headline, body" in client.post("/api/enrich", json={"text": "Oil"}).json()["detail"]
    assert route["security"] == [{"token": []}] and "Enriched" in str(route["responses"]["200"])
    errors = described["paths"]["/api/search"]["get"]["responses"]
    assert all("/Problem" in str(errors[status]) for status in ("400", "401", "422", "503"))
    assert "HTTPValidationError" not in str(described)


def test_the_command_serves_logs_json_and_stops_on_sigterm(engine_url, index):
    command = [sys.executable, "-m", "aboutness", "serve", index, "--port=0", "--log-json"]
    environment = os.environ | {"ABOUTNESS_URL": engine_url, "ABOUTNESS_TOKEN": "s3cret"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            reply = httpx.get(
                f"{url}/api/search?q=oil", headers={"authorization": "Bearer s3cret"}, timeout=60
            )
        finally:
            process.send_signal(signal.SIGTERM)
        logged = process.communicate(timeout=60)[1]
    assert url.startswith("http://127.0.0.1:") and reply.json()["total"]
    assert process.returncode == 0
    assert ("/api/search", 200) in [
        (e.get("route"), e.get("status")) for e in map(json.loads, logged.splitlines())
    ]
    assert "s3cret" not in logged and "oil" not in logged


@among_accounts
@pytest.mark.parametrize(("token", "admitted", "refused"), [("", 403, 403), ("s3cret", 200, 401)])
def test_another_account_needs_a_token_for_all_but_health(engine_url, index, token, admitted, refused):
    command = [sys.executable, "-m", "aboutness", "serve", index, "--port=0"]
    environment = os.environ | {"ABOUTNESS_URL": engine_url, "ABOUTNESS_TOKEN": token}
    bearer = {"authorization": "Bearer s3cret"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert request_as(STRANGER, "GET", f"{url}/health")[0] == 200
            for route in "/api/search", "/api/concepts", "/metrics":
                assert request_as(0, "GET", url + route, bearer)[0] == 200
                assert request_as(STRANGER, "GET", url + route, bearer)[0] == admitted
                status, text = request_as(STRANGER, "GET", url + route)
                assert status == refused
                assert "token" in text.lower()
        finally:
            process.terminate()


def test_the_command_says_why_it_cannot_start(run, index, service, make_index):
    assert "ABOUTNESS_TOKEN" in run("serve", index, "--host=0.0.0.0", "--port=0", code=1).stderr
    assert "another --port" in run("serve", index, "--port", service.base_url.port, code=1).stderr
    assert "not enriched" in run("serve", make_index(news(1)), "--port=0", code=1).stderr
