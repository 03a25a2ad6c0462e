"""An enriched index with every facet, and a running service, for the tests of search."""

import re
import threading
from contextlib import closing, contextmanager

from elasticsearch import Elasticsearch
from opensearchpy import OpenSearch
from playwright.sync_api import expect
from proxy import proxying
from samples import news

from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin.service.server import listen, server_for

MARKUP = "<img src=x onerror=\"document.title=1\"> & <b>'quoted'</b>"
READER, EDITOR = "for-reading", "for-editing"


def searchable(engine, make_index, more=()):
    """The name of an index of the sample news, enriched, classified and clustered."""
    index = make_index([*news(), *more])
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels")
    cluster(engine, index, 4, workers=1)
    refresh(engine, index)
    return index


def editable(engine, make_index, stories):
    """An enriched and classified index, with something to review: each tenth story has no label."""
    index = make_index([story | {"labels": []} if n % 10 == 9 else story for n, story in enumerate(stories)])
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels")
    classify(engine, index, workers=1)
    refresh(engine, index)
    return index


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def stored(engine, index):
    """Every source by id, to count facets from without an aggregation."""
    return {hit["_id"]: hit["_source"] for hit in scan(engine, index)}


@contextmanager
def serving(app):
    """The URL of the application, served on a free loopback port."""
    server = server_for(app)
    with listen("127.0.0.1", 0) as (listener, url):
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def official_client(engine):
    """Elasticsearch's client, made to work with either engine."""

    def as_plain_json(sent):
        """It uses media types of its own, which OpenSearch refuses."""
        if kind := sent.headers.get("content-type"):
            sent.headers["content-type"] = kind.replace("vnd.elasticsearch+", "").partition(";")[0]

    with proxying(engine, as_plain_json) as proxy, Elasticsearch(proxy.url) as client:
        client._verified_elasticsearch = True
        yield client


def opensearch_client(engine):
    return closing(OpenSearch(engine.url))


def expect_total(page, total):
    expect(page.locator("h1")).to_have_text(re.compile(rf"^{total:,} documents?\b"))
