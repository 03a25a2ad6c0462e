"""Every kind of request that the product sends, checked against the official Elasticsearch client.

A proxy answers as Elasticsearch 9.2 does, so the product takes the paths that it would take there.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from lacking import NEEDS
from official import ENDPOINTS, Unknown, check_request
from proxy import Request, proxying
from samples import news

from aboutness.engine.connection import Engine, dumps, path
from aboutness.engine.rest.scan import scan
from aboutness.ingest.watch.watcher import Watcher
from aboutness.plugin.service.app import create_app


def posing_as_elasticsearch(engine):
    """Puts in OpenSearch's words the few requests on which the two differ."""
    translating = "opensearch_version" in str(engine.request("GET", "/_nodes/plugins"))

    def intercept(request):
        if not translating:
            # Elastic's minimal server has no processors.
            return (200, {}) if request.path.startswith("/_ingest/") else None
        if request.path.endswith("/index.mapping.exclude_source_vectors"):
            return 200, {"index": {"defaults": {"index.mapping.exclude_source_vectors": "false"}}}
        if request.path == "/_pit":
            closing = {"pit_id": [json.loads(request.body)["id"]]}
            return 200, engine.request("DELETE", "/_search/point_in_time", closing)
        if request.path.endswith("/_pit"):
            target = request.path.replace("/_pit", "/_search/point_in_time")
            return 200, {"id": engine.request("POST", target, params=request.params)["pit_id"]}
        if b"index.mapping.exclude_source_vectors" in request.body:
            body = json.loads(request.body)
            del body["settings"]["index.mapping.exclude_source_vectors"]
            return 200, engine.request(request.method, request.path, body)
        if request.path.endswith("/_search") and b"exclude_vectors" in request.body:
            body = json.loads(request.body) | {"_source": True}
            return 200, engine.request_bytes("POST", request.path, body, params=request.params)

    return intercept


def use_every_command(run, engine, index, copy, file):
    run("load", index, file, "--shards=2")
    run("load", index, file, "--replace")
    run("preview", index)
    template = {"aliases": {f"{copy}-all": {}}, "settings": {"default_pipeline": "_none"}}
    engine.request("PUT", path("_index_template", copy), {"index_patterns": [copy], "template": template})
    run("enrich", index, "--into", copy, "--workers=1")
    engine.request("DELETE", path(index, "_doc", "news-0"), params={"refresh": True})
    run("enrich", copy, "--workers=1")
    run("remove", copy, "--yes")
    run("enrich", index, "--in-place", "--label-field=labels", "--workers=1")
    run("train", index, "--concept=oil=crude oil", "--example=sport=news-5")
    run("train", index, "--label-field=labels", "--query=NOT id:news-1")
    run("classify", index, "--workers=1")
    query = json.loads(run("classify", index, "--as-query=energy").stdout)
    run("cluster", index, "-k3", "--workers=1")
    run("facets", index, "oil prices", "--label=energy", "--min-coherence=0.1")
    for command in ("concepts", "pipeline", "status", "terms", "vocabulary"):
        run(command, index)
    return query


def watch_one_change(engine, index):
    watcher = Watcher(engine, index, workers=1)
    document, deadline = path(index, "_doc", "late"), time.monotonic() + 60
    engine.request("PUT", document, news(1)[0])
    with ThreadPoolExecutor() as threads:
        running = threads.submit(watcher.run)
        try:
            while "about" not in engine.request("GET", document)["_source"] and not running.done():
                assert time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            watcher.stop()
        running.result()


def use_the_service(engine, index):
    routes = (
        "search?q=oil&keyphrase=oil+prices",
        "concepts",
        "suggest?q=oi",
        "similar?id=news-1",
        "overview",
    )
    with TestClient(create_app(engine, index), base_url="http://localhost") as client:
        for route in ("/health", *(f"/api/{route}" for route in routes)):
            client.get(route).raise_for_status()


@pytest.fixture(scope="module")
def recorded(engine, run, new_name, tmp_path_factory):
    index, file = new_name(), tmp_path_factory.mktemp("files") / "news.jsonl"
    file.write_text("\n".join(map(json.dumps, news(120))))
    with proxying(engine, posing_as_elasticsearch(engine)) as proxy:

        def run_by_proxy(*args):
            return run(*args, env={"ABOUTNESS_URL": proxy.url}, code=0)

        class_query = use_every_command(run_by_proxy, engine, index, new_name(), file)
        assert len(list(scan(Engine(proxy.url), index, class_query, page=5))) > 5
        watch_one_change(Engine(proxy.url), index)
        use_the_service(Engine(proxy.url), index)
        run_by_proxy("remove", index, "--yes")
    return proxy.requests


def test_the_official_client_knows_every_request(recorded):
    known, unknown = set(), set()
    for request in recorded:
        try:
            known.add(check_request(request))
        except Unknown as error:
            unknown.add(f"{request.method} {request.path.rpartition('/')[2]}: {error}")
    assert not unknown, "\n".join(unknown)
    assert known == set(ENDPOINTS.values())


def test_the_tests_that_an_engine_may_skip_exist():
    code = "".join(file.read_text(encoding="utf-8") for file in Path(__file__).parents[1].rglob("test_*.py"))
    assert [
        name for names in NEEDS.values() for name in names if f"def {name.split('[')[0]}(" not in code
    ] == []


def test_requests_ask_for_no_particular_version(recorded):
    assert {request.headers["accept"] for request in recorded} == {"application/json"}
    kinds = {request.headers["content-type"] for request in recorded if request.body}
    assert kinds == {"application/json", "application/x-ndjson"}


@pytest.mark.parametrize(
    ("target", "params", "body"),
    [
        ("POST /news/_search/point_in_time", {}, {}),
        ("POST /news/_search", {"cancel_after_time_interval": "1s"}, {}),
        ("GET /news/_mapping", {"expand_wildcards": "every"}, {}),
        ("POST /news/_search", {}, {"derived": {}}),
        ("POST /news/_search", {}, {"query": {"bool": {"filter": [{"hybrid": {}}]}}}),
        ("POST /news/_search", {}, {"query": {"range": {"n": {"above": 1}}}}),
        ("POST /news/_search", {}, {"query": {"match": {"text": {"query": "oil", "operator": "xor"}}}}),
        (
            "POST /news/_search",
            {},
            {"aggs": {"a": {"filter": {"match_all": {}}, "aggs": {"b": {"terms": {"sise": 1}}}}}},
        ),
        (
            "PUT /news",
            {},
            {"mappings": {"properties": {"a": {"properties": {"b": {"type": "flat_object"}}}}}},
        ),
        ("POST /news/_bulk", {}, {"delete": {"_id": "1", "_routin": "a"}}),
    ],
)
def test_the_check_refuses_what_elasticsearch_would(target, params, body):
    with pytest.raises(Unknown):
        check_request(Request(*target.split(), params, {}, dumps(body)))
