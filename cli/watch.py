"""`aboutness watch`."""

import signal
from contextlib import ExitStack, suppress
from typing import Any

import click

from ..engine.connection import Engine
from ..mappings import Json
from .connection import with_engine
from .logs import LoggedProgress, log, with_logs
from .options import PORTS, destination_options, rate_option, workers_option
from .settings import settings_options


@click.command("watch")
@click.argument("index")
@destination_options
@settings_options
@click.option("--auto-refit", is_flag=True, help="Refit when the collection has doubled or drifted.")
@workers_option
@rate_option
@click.option("--port", type=PORTS, help="Serve /health and /metrics; 0 is any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address for --port.")
@with_logs
@with_engine
def command(engine: Engine, index: str, settings: Json, port: int | None, host: str, **options: Any) -> None:
    """Keep the new and changed documents of INDEX enriched, until Ctrl-C or SIGTERM.

    It needs no change to whatever writes to INDEX. If INDEX has no model yet, give --in-place or --into,
    and it is enriched first. If it is empty, this waits for its first documents.
    """
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        # Any moment is a safe one to stop at: a checkpoint is saved only after its writes.
        stack.callback(
            signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
        )
        from ..ingest.watch.monitor import monitoring
        from ..ingest.watch.watcher import Watcher

        watcher = Watcher(engine, index, progress=LoggedProgress(), **options, **settings)
        if port is not None:
            url = stack.enter_context(monitoring(watcher.stats, port, host))
            log.info("Serving %s/health and %s/metrics.", url, url, extra={"fields": {"url": url}})
        watcher.run()
    log.info("Stopped.")
