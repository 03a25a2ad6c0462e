"""Logs for commands that keep running: readable lines, or JSON for a log shipper."""

import logging
from datetime import UTC, datetime

import click
import orjson

from ..progress import Progress
from .options import Command
from .output import printable

log = logging.getLogger("aboutness")


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record, '%H:%M:%S')} {printable(record.message)}"


class _Json(logging.Formatter):
    """One object a line. What a caller passes as `extra={"fields": {...}}` becomes keys of it."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": printable(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return orjson.dumps(entry, default=str).decode()


class LoggedProgress(Progress):
    def note(self, message: str) -> None:
        log.info(message)

    def start(self, step: str, total: int | None = None) -> None:
        log.info(step)


def start_logging(as_json: bool = False) -> None:
    """Sends our own logs, and the web server's warnings, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if as_json else _Text())
    for logger, level in (log, logging.INFO), (logging.getLogger("uvicorn"), logging.WARNING):
        logger.handlers = [handler]
        logger.setLevel(level)


def with_logs(command: Command) -> Command:
    """Adds `--log-json`, and starts logging before the command runs."""
    return click.option(
        "--log-json",
        is_flag=True,
        envvar="ABOUTNESS_LOG_JSON",
        expose_value=False,
        callback=lambda _context, _option, as_json: start_logging(as_json),
        help="Log one JSON object a line.",
    )(command)
