"""`semantic_text`, which no engine that the tests can fetch has. A proxy plays its documented part."""

import json
import re
from contextlib import contextmanager

import pytest
from enriching import abouts, few, put, written_again
from proxy import DROP, proxying

from aboutness.engine.connection import Engine, dumps
from aboutness.engine.read.pager import Pager
from aboutness.engine.read.shards import resolve
from aboutness.engine.read.vectors import whole_source
from aboutness.errors import EngineError, UnsafeError
from aboutness.ingest.enrich import enrich
from aboutness.plugin.collection import Collection

# The engine holds a field in the first form, and the proxy shows it in the second.
STAND_IN, SEMANTIC = b'"type":"text","norms":false', b'"type":"semantic_text"'
TEXT = json.loads(b"{%b}" % STAND_IN)
EMBEDDINGS = b'"_inference_fields":{"text":{"inference":{}}},'
EXCLUDE, LEGACY = "index.mapping.exclude_source_vectors", "index.mapping.semantic_text.use_legacy_format"


class Inference:
    """Counts the documents that the engine would have sent to its model."""

    def __init__(self, engine, version):
        self.engine, self.version = engine, version
        self.inferred = 0
        self.created = {}

    def __call__(self, request):
        body, params, has_embeddings = request.body.replace(SEMANTIC, STAND_IN), dict(request.params), False
        if (setting := request.path.rpartition("/")[2]) in (EXCLUDE, LEGACY):
            known = setting == LEGACY or self.version == "9.2"
            return 200, {"index": {"settings": {}, "defaults": {setting: "false"} if known else {}}}
        if request.path.startswith("/aboutness-"):
            return None
        if request.path.endswith("/_bulk"):
            self.inferred += len(re.findall(rb'^{"(?:create|index)"', body, re.M)) - body.count(EMBEDDINGS)
            body = body.replace(EMBEDDINGS, b"")
        elif body:
            body = json.loads(body)
            if "settings" in body:
                self.created = {name: body["settings"].pop(name, None) for name in (EXCLUDE, LEGACY)}
            has_embeddings = body.pop("fields", None) == ["_inference_fields"] and self.version == "9.1"
            if body.get("_source") == {"exclude_vectors": False}:
                has_embeddings, body["_source"] = self.version == "9.2", True
        has_embeddings |= params.pop("_source_exclude_vectors", None) == "false"
        status, reply = self._send(request, body or None, params)
        if has_embeddings:
            reply = reply.replace(b'"_source":{', b'"_source":{' + EMBEDDINGS)
        if self.version == "8.17":
            reply = re.sub(rb'("index.version.created":)"\d+"', rb'\1"8521000"', reply)
        return status, reply.replace(STAND_IN, SEMANTIC)

    def _send(self, request, body, params):
        try:
            return 200, self.engine.request_bytes(request.method, request.path, body, params=params)
        except EngineError as error:
            return error.status, dumps({"error": {"type": error.kind, "reason": str(error)}})


@contextmanager
def semantic(engine, version):
    with proxying(engine, Inference(engine, version)) as proxy:
        yield Engine(proxy.url), proxy


@pytest.mark.parametrize("version", ["9.1", "9.2"])
def test_a_copy_infers_nothing_again(engine, make_index, new_name, version):
    index, copy, lost = make_index(few(), {"properties": {"text": TEXT}}), new_name(), []
    with semantic(engine, version) as (client, proxy):
        inference = proxy.intercept

        def lose_a_reply(request):
            reply = inference(request)
            if request.path == f"/{copy}/_bulk" and not lost:
                lost.append(reply)
                return DROP
            return reply

        proxy.intercept = lose_a_reply
        enrich(client, index, into=copy, workers=1)
        assert lost and written_again(client, copy) == 0
        put(engine, index, "new", {"text": "Drought has cut the wheat harvest."})
        assert enrich(client, copy, workers=1).written == 1
    assert inference.inferred == 0
    assert len(abouts(engine, copy)) == 25


@pytest.mark.parametrize("version", ["9.1", "9.2"])
def test_a_document_that_is_read_again_has_its_embeddings(engine, make_index, version):
    index = make_index(few(3), {"properties": {"text": TEXT}})
    with semantic(engine, version) as (client, _):
        pager = Pager(client, whole_source(client, resolve(client, index)))
        (hit,) = pager.get(index, [("news-1", None), ("deleted", None)])
    assert EMBEDDINGS in hit.raw


def test_the_search_box_matches_it(engine, make_index):
    index = make_index(few(), {"properties": {"text": TEXT}})
    put(engine, index, "wanted", {"title": "Weather", "text": "It rained hard yesterday."})
    with semantic(engine, "9.2") as (client, proxy):
        enrich(client, index, in_place=True, workers=1)
        proxy.requests.clear()
        assert [hit.id for hit in Collection(client, index).search("rained").hits] == ["wanted"]
    (sent,) = (request.body for request in proxy.requests if b"rained" in request.body)
    assert b'{"match":{"text":{"query":"rained"}}}' in sent and b'"fields":["title^2"]' in sent


def test_the_format_before_8_18_is_read_and_copied(engine, make_index, new_name):
    wrapped = {id: story | {"text": {"text": story["text"], "inference": {}}} for id, story in few().items()}
    plain, index = make_index(few()), make_index(wrapped, {"properties": {"text": {"enabled": False}}})
    for each in (plain, index):
        enrich(engine, each, in_place=True, workers=1, title_field="title", text_fields=["text"])
    assert abouts(engine, index) == abouts(engine, plain)

    with semantic(engine, "8.17") as (client, proxy):
        enrich(client, make_index(few(), {"properties": {"text": TEXT}}), into=new_name(), workers=1)
    assert proxy.intercept.created[LEGACY] is True


def test_in_that_format_a_target_of_copy_to_is_refused_in_place(engine, make_index):
    index = make_index(
        few(), {"properties": {"text": {"type": "text", "copy_to": "meaning"}, "meaning": TEXT}}
    )
    with semantic(engine, "8.17") as (client, _), pytest.raises(UnsafeError, match=r"semantic_text.+--into"):
        enrich(client, index, in_place=True, workers=1)
    with semantic(engine, "9.1") as (client, _):
        assert enrich(client, index, in_place=True, workers=1).written == 24
