"""aboutness serve"""

import os
import webbrowser
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

import click

from ..engine.connection import Engine
from ..engine.state.store import Store
from ..errors import AboutnessError
from ..mappings.document import Document
from ..plugin.service.analysers import Analyse, kept_current
from .connection import with_engine
from .logs import log, with_logs
from .options import PORTS

if TYPE_CHECKING:
    from fastapi import FastAPI

    from ..plugin.service.editing import Editing

HOST = "127.0.0.1"
PORT = 8000


def serve(
    engine: Engine,
    index: str,
    port: int = PORT,
    open_browser: bool = False,
    *,
    host: str = HOST,
    token: str | None = None,
    editor_token: str | None = None,
) -> None:
    """Serves the page and its API until interrupted. Port 0 is any free one.

    Without a token, this machine's other accounts are refused, where the system can tell them apart.
    """
    from ..engine.local.accounts import own_accounts
    from ..plugin.service.server import listen, run

    with listen(host, port, token) as (listener, url):
        Store(engine, index).settings()  # An index that is not enriched is better refused now.
        app = application(engine, index, token, editor_token)
        log.info("Serving %s. Stop with Ctrl-C.", index, extra={"fields": {"url": url}})
        if editor_token:
            log.info("Whoever has ABOUTNESS_EDITOR_TOKEN can edit.")
        click.echo(url)
        if open_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        run(app, listener, None if token else own_accounts())


def application(
    engine: Engine, index: str, token: str | None = None, editor_token: str | None = None
) -> "FastAPI":
    """The service with the routes that read new text and that edit, which need the `ingest` half."""
    from ..plugin.service.app import create_app, impatient

    enrich, classify = (kept_current(load, impatient(engine), index) for load in (_enricher, _labeller))
    editing = _editing(engine, index, editor_token) if editor_token else None
    app = create_app(engine, index, enrich=enrich, classify=classify, token=token, editing=editing)
    Thread(target=_warm_up, args=[enrich], daemon=True).start()
    return app


def _editing(engine: Engine, index: str, token: str) -> "Editing":
    from ..ingest.correct import Corrector
    from ..ingest.editing.editor import Editor
    from ..ingest.jobs.stores import is_whole
    from ..ingest.review import review
    from ..plugin.service.editing import Editing

    return Editing(
        token,
        is_whole=lambda: is_whole(Store(engine, index)),
        tree=partial(Editor, engine),
        documents=Corrector(engine, index),
        review=partial(review, engine),
    )


def _enricher(engine: Engine, index: str) -> Analyse:
    from ..ingest.enricher import Enricher

    enricher = Enricher.load(engine, index)
    enricher.warm_up()
    return enricher.describe


def _labeller(engine: Engine, index: str) -> Analyse:
    from ..ingest.classification.classify import Labeller

    return Labeller(engine, index).classify_all


def _warm_up(enrich: Analyse) -> None:
    """So that a shipper's first document does not wait for the model. A failure is met again there."""
    with suppress(AboutnessError):
        enrich([Document("", texts=("A first text.",))])


@click.command("serve")
@click.argument("index")
@click.option("--port", type=PORTS, default=PORT, show_default=True, help="With 0, any free one.")
@click.option("--host", default=HOST, show_default=True, help="Any but loopback needs ABOUTNESS_TOKEN.")
@click.option("--open", "open_browser", is_flag=True, help="Open the page in a browser.")
@with_logs
@with_engine
def command(engine: Engine, index: str, port: int, host: str, open_browser: bool) -> None:
    """Serve the search page and its API. It prints the page's URL.

    To admit other accounts or machines, set ABOUTNESS_TOKEN, which the API then asks for as a bearer token.
    Nothing is written, unless ABOUTNESS_EDITOR_TOKEN is set to another secret: whoever has that can edit the
    tree and correct documents.
    """
    token, editor_token = map(os.environ.get, ("ABOUTNESS_TOKEN", "ABOUTNESS_EDITOR_TOKEN"))
    serve(engine, index, port, open_browser, host=host, token=token, editor_token=editor_token)
