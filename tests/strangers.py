"""Connections that belong to another account of this machine, which only root can make."""

import os
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

STRANGER = 12_345

among_accounts = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root on Linux can act as another account"
)


def connect_as(uid, port, family=socket.AF_INET):
    """A socket is its maker's. One of IPv6, such as Java makes, reaches IPv4 by a mapped address."""
    os.seteuid(uid)
    try:
        client = socket.socket(family)
    finally:
        os.seteuid(0)
    client.settimeout(30)
    client.connect(("127.0.0.1" if family == socket.AF_INET else "::ffff:127.0.0.1", port))
    return client


def request_as(uid, method, url, headers=None, family=socket.AF_INET):
    """The reply's status and text."""
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.sock = connect_as(uid, parts.port, family)
        connection.request(method, parts.path, headers=headers or {})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
