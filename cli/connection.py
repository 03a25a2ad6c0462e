"""The options that name an engine, shared by every command that needs one."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from ..engine.connection import Engine
from ..errors import refuse_url

_OPTIONS = {
    "url": ("URL", "The engine, or several nodes between commas; without it, the local node."),
    "cloud_id": ("ID", "An Elastic Cloud id, in place of --url."),
    "api_key": ("KEY", "An API key, encoded or as id:secret."),
    "user": ("NAME", "A user for basic authentication."),
    "password": ("TEXT", "That user's password."),
    "ca_file": ("PATH", "A CA certificate to trust, in PEM format."),
    "client_cert": ("PATH", "A client certificate to show, in PEM format."),
    "client_key": ("PATH", "Its key, unless that file holds it."),
    "aws_region": ("NAME", "Sign requests for Amazon OpenSearch Service."),
}


def connection_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and passes them as `connection`: the arguments of `Engine`."""

    @wraps(function)
    def connected(**arguments: Any) -> Any:
        for name in ("index", "into"):
            refuse_url(arguments.get(name) or "")
        connection = {name: arguments.pop(name) for name in _OPTIONS}
        return function(connection=connection, **arguments)

    command: Callable[..., Any] = connected
    for name, (metavar, text) in reversed(_OPTIONS.items()):
        flag = "--" + name.replace("_", "-")
        command = click.option(flag, metavar=metavar, help=f"{text}  [env: ABOUTNESS_{name.upper()}]")(
            command
        )
    return command


def with_engine(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and passes the `engine` that they name."""

    @wraps(function)
    def connected(connection: dict[str, Any], **arguments: Any) -> Any:
        return function(engine=Engine(**connection), **arguments)

    return connection_options(connected)


def named_engine(arguments: Mapping[str, Any]) -> Engine:
    """The engine that a command's arguments name."""
    return Engine(**{name: arguments[name] for name in _OPTIONS})
