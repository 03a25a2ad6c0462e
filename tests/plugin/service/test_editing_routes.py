"""The routes that edit: who may use them, what they change, and what stays out of reach behind an alias."""

import time

import httpx
import pytest
from samples import news
from searching import EDITOR, READER, bearer, editable, serving

from aboutness.cli.serve import application
from aboutness.engine.connection import path
from aboutness.engine.rest.scan import scan
from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.store import Store
from aboutness.engine.transport.errors import tolerating
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Collection
from aboutness.plugin.service import create_app

SECRET = "zorblax"


@pytest.fixture(scope="module")
def index(engine, make_index):
    text = "The Zorblax Merger Plan needs a zorblax reactor. Lawyers studied the zorblax reactor in case {}."
    theirs = [
        {
            "id": f"theirs-{n}",
            "title": "Zorblax takeover",
            "text": text.format(n),
            "labels": [SECRET] * (n > 3),
        }
        for n in range(20)
    ]
    return editable(engine, make_index, [*({**story, "tenant": "ours"} for story in news(120)), *theirs])


@pytest.fixture(scope="module")
def log(engine, index):
    return EditLog(Store(engine, index))


def client_of(engine, name):
    with (
        serving(application(engine, name, READER, EDITOR)) as url,
        httpx.Client(base_url=f"{url}/api/edit/", headers=bearer(EDITOR), timeout=120) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client(engine, index):
    yield from client_of(engine, index)


@pytest.fixture(scope="module")
def tenant(engine, index, new_name):
    engine.request(
        "PUT", path(index, "_alias", alias := new_name()), {"filter": {"term": {"tenant": "ours"}}}
    )
    yield from client_of(engine, alias)


def once(client, route, is_ready):
    while not is_ready(found := client.get(route).raise_for_status().json()):
        time.sleep(0.2)
    return found


def queue_of(client):
    queue = once(client, "review", lambda queue: queue["items"] is not None or queue["failure"])
    assert not queue["failure"]
    return queue


def judge(client, id, field, value, is_added, base=None, **more):
    base = client.get("status").json()["revision"] if base is None else base
    verdict = {"field": field, "value": value, "is_added": is_added}
    return client.post("document", json={"id": id, "base": base, "verdicts": [verdict], **more})


def test_nothing_writes_without_an_editors_token(engine, index):
    described = create_app(engine, index, token=READER).openapi()["paths"]
    assert not [route for route in described if "edit" in route]


@pytest.mark.parametrize(
    ("token", "cause"), [(READER, "every reader could edit"), ("two words", "no spaces")]
)
def test_a_bad_editors_token_is_refused_and_not_shown(run, index, token, cause):
    env = {"ABOUTNESS_TOKEN": READER, "ABOUTNESS_EDITOR_TOKEN": token}
    output = run("serve", index, "--port=0", env=env, code=1).output
    assert cause in output and token not in output


def test_only_an_editor_on_our_own_page_reaches_any_of_the_routes(client, log):
    described = client.get(client.base_url.join("/openapi.json")).json()["paths"]
    routes = [
        (method, route) for route, methods in described.items() for method in methods if "/edit/" in route
    ]
    senders = [
        (401, {"authorization": ""}),
        (401, bearer("wrong")),
        (403, bearer(READER)),
        (403, {"origin": "https://elsewhere.example"}),
        (403, {"origin": "null"}),
        (403, {"sec-fetch-site": "same-site"}),
    ]
    before, body = log.revision(), {"base": log.revision(), "edits": [{"op": "pin", "levels": 1}]}
    assert len(routes) >= 10
    for method, route in routes:
        for status, headers in senders:
            reply = client.request(method, client.base_url.join(route), headers=headers, json=body)
            assert reply.status_code == status and "access-control-allow-origin" not in reply.headers
    assert log.revision() == before
    own = str(client.base_url.join("/")).rstrip("/")
    assert client.get("status", headers={"origin": own}).is_success and client.get("../search").is_success


def test_an_edit_is_previewed_applied_defended_and_undone(engine, client, index, log):
    def tops():
        once(client, "status", lambda status: not status["rewriting"]["is_running"])
        return {value.label: value.count for value in Collection(engine, index).tree()}

    outline, before = client.get("tree").json(), tops()
    top, base = outline["concepts"][0], outline["revision"]
    rename = {"op": "rename", "concept": top["id"], "label": "miscellany"}
    (change,) = client.post("preview", json={"edits": [rename]}).json()["changes"]
    assert change["documents"] == before[top["label"]] and log.revision() == base
    revision = client.post("tree", json={"edits": [rename], "base": base, "author": "first"}).json()[
        "revision"
    ]
    late = client.post("tree", json={"edits": [rename | {"label": "sundries"}], "base": base})
    assert late.status_code == 409 and "first" in late.json()["detail"]
    assert tops()["miscellany"] == before[top["label"]]
    entry = client.get("history").json()["entries"][0]
    assert (entry["revision"], entry["author"]) == (revision, "first") and "miscellany" in entry["note"]
    assert client.post("undo", json={"revision": revision, "base": base}).status_code == 409
    client.post("undo", json={"revision": revision, "base": revision}).raise_for_status()
    assert tops() == before


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"edits": [{"op": "rename", "concept": "none", "label": "a"}]}, 400),
        ({"edits": [{"op": "correct", "id": "news-1"}]}, 400),
        ({"edits": [{"op": "pin", "levels": "many"}]}, 400),
        ({"edits": [{"op": "pin", "levels": 1}], "base": None}, 422),
        ({"edits": [{"op": "pin", "levels": 1}], "author": "a\x1b[2J"}, 422),
    ],
)
def test_a_bad_edit_changes_nothing(client, log, body, status):
    before = log.revision()
    assert client.post("tree", json={"base": before} | body).status_code == status
    assert log.revision() == before


def test_a_document_is_corrected_at_once_and_not_over_another_editors_head(engine, client, index):
    shown = client.get("document", params={"id": "news-1"}).json()
    phrase, base = shown["values"]["keyphrases"][0]["value"], shown["revision"]
    values = judge(client, "news-1", "keyphrases", phrase, False, base).json()["values"]["keyphrases"]
    assert values[-1] == {"value": phrase, "is_added": False, "score": None}
    assert phrase not in Collection(engine, index).similar("news-1").document.keyphrases
    assert judge(client, "news-1", "keyphrases", phrase, True, base).status_code == 409
    assert judge(client, "news-2", "keyphrases", "another matter", True, base).is_success
    judge(client, "news-1", "keyphrases", phrase, None).raise_for_status()
    assert client.get("document", params={"id": "news-1"}).json()["values"] == shown["values"]


def test_a_document_that_shares_its_id_must_be_named_exactly(engine, make_index):
    enrich(engine, index := make_index(news(12), settings={"number_of_shards": 2}), in_place=True, workers=1)
    for routing in "abcdefgh":
        params = {"routing": routing, "op_type": "create", "refresh": True}
        with tolerating(409):
            engine.request("PUT", path(index, "_doc", "news-1"), {"text": "Its namesake."}, params=params)
    for client in client_of(engine, index):
        assert "Several documents" in judge(client, "news-1", "keyphrases", "quokka", True).json()["detail"]
        judge(client, "news-1", "keyphrases", "quokka", True, routing="").raise_for_status()
    hits = scan(engine, index, {"term": {"about.keyphrases": "quokka"}})
    assert [(hit["_id"], hit.get("_routing")) for hit in hits] == [("news-1", None)]


def test_a_settled_item_leaves_the_queue_until_that_is_undone(client):
    queue = queue_of(client)
    item = queue["items"][0]
    revision = judge(client, item["id"], "labels", "sport", True, queue["revision"]).json()["revision"]
    assert queue_of(client)["items"] == queue["items"][1:]
    client.post("undo", json={"revision": revision, "base": revision}).raise_for_status()
    assert queue_of(client)["items"] == queue["items"]


def test_behind_an_alias_an_editor_sees_and_corrects_only_its_documents(client, tenant, log):
    theirs = judge(client, "theirs-9", "keyphrases", f"{SECRET} deal", True).json()["revision"]
    concept = next(
        one for one in client.get("document?id=news-3").json()["choices"]["concepts"] if SECRET in one.lower()
    )
    refused = [
        (404, tenant.get("document?id=theirs-9")),
        (404, judge(tenant, "theirs-9", "keyphrases", "anything", True)),
        (404, tenant.post("undo", json={"revision": theirs, "base": theirs})),
        (400, judge(tenant, "news-3", "concepts", concept, True)),
        (400, judge(tenant, "news-3", "labels", SECRET, True, new_classes=True)),
        (403, tenant.get("tree")),
        (403, tenant.get("merges")),
        (403, tenant.post("tree", json={"base": theirs, "edits": [{"op": "pin", "levels": 1}]})),
    ]
    assert [reply.status_code for _, reply in refused] == [status for status, _ in refused]
    assert log.revision() == theirs
    ours = judge(tenant, "news-3", "labels", "sport", True).json()["revision"]
    assert queue_of(client)["items"] and queue_of(tenant)["items"]
    for route in "document?id=news-3", "history", "review":
        assert SECRET in client.get(route).text.lower() and SECRET not in tenant.get(route).text.lower()
    assert tenant.get("history").json()["entries"][0]["revision"] == ours
    assert tenant.post("undo", json={"revision": ours, "base": ours}).is_success
