"""Clients that leave, stall or send much, and an engine that hangs."""

import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from urllib.parse import urlsplit

import httpx
import pytest
from proxy import DROP, proxying
from samples import news
from searching import serving

from aboutness.engine.connection import Engine
from aboutness.ingest.enrich import enrich
from aboutness.plugin.service import access, replies
from aboutness.plugin.service.analysers import SMALL_CHARACTERS, kept_current
from aboutness.plugin.service.app import create_app

HALF_A_BODY = b'POST /api/enrich HTTP/1.1\r\nhost: localhost\r\ncontent-length: 100\r\n\r\n{"text": "'


@pytest.fixture(scope="module")
def index(engine, make_index):
    enrich(engine, index := make_index(news(12)), in_place=True, workers=1)
    return index


@pytest.fixture
def app(engine, index):
    return create_app(engine, index, enrich=lambda documents: [{} for _ in documents])


@contextmanager
def sending(url, data):
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        connection.sendall(data)
        yield connection


def test_a_client_that_leaves_costs_one_log_line(app, caplog):
    caplog.set_level(logging.INFO, "aboutness.plugin")
    records, handler = [], logging.Handler()
    handler.emit = records.append
    loggers = [logging.getLogger(name) for name in ("aboutness.plugin", "uvicorn")]
    for logger in loggers:
        logger.addHandler(handler)
    try:
        with serving(app) as url, sending(url, HALF_A_BODY):
            httpx.get(f"{url}/page/icon.svg")  # By its answer, the first request has been read.
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
    assert not any(record.exc_info or record.levelno > logging.INFO for record in records)
    statuses = [record.fields["status"] for record in records if hasattr(record, "fields")]
    assert [status for status in statuses if status != 200] == [replies.CLIENT_LEFT]


@pytest.mark.parametrize(
    ("sent", "reply"),
    [
        (b"", b""),
        (b"GET / HTTP/1.1\r\nhost: loc", b""),
        (HALF_A_BODY, b"HTTP/1.1 408"),
        (b"GET / HTTP/1.1\r\nhost: localhost\r\n\r\nGET /he", b"HTTP/1.1 200"),
    ],
    ids=["nothing", "headers", "body", "second request"],
)
def test_a_half_sent_request_times_out(app, monkeypatch, sent, reply):
    monkeypatch.setattr(access, "STALL_SECONDS", 1)
    with serving(app) as url, sending(url, sent) as connection, connection.makefile("rb") as received:
        assert received.read()[:12] == reply


def test_small_requests_are_answered_while_large_ones_wait(engine, index):
    started, release = Event(), Event()

    def analyse(documents):
        if documents[0].characters > SMALL_CHARACTERS:
            started.set()
            release.wait(120)
        return [{} for _ in documents]

    app = create_app(engine, index, enrich=kept_current(lambda *_: analyse, engine, index))
    many = 45  # More than the server has threads.
    with (
        serving(app) as url,
        httpx.Client(base_url=url, timeout=60) as client,
        ThreadPoolExecutor(many) as pool,
    ):
        large = [
            pool.submit(client.post, "/api/enrich", json={"text": "x " * SMALL_CHARACTERS})
            for _ in range(many)
        ]
        try:
            assert started.wait(60)
            assert client.post("/api/enrich", json={"text": "Oil"}).status_code == 200
            assert client.get("/api/search").status_code == 200
            assert not any(request.done() for request in large)
        finally:
            release.set()
        assert {request.result().status_code for request in large} == {200}


def test_a_hung_engine_is_reported_at_one_deadline(engine, index, monkeypatch):
    monkeypatch.setattr(replies, "TIMEOUT", 0.2)
    release = Event()
    with (
        proxying(engine, lambda _: release.wait(60) and DROP) as proxy,
        serving(create_app(Engine(proxy.url), index)) as url,
    ):
        try:
            answers = [
                httpx.get(url + route, timeout=60) for route in ("/api/search", "/api/overview", "/health")
            ]
        finally:
            release.set()
    assert [answer.status_code for answer in answers] == [503] * 3
    assert all("did not answer in 0.2 seconds" in answer.json()["detail"] for answer in answers[:2])
