"""The local node answers to its owner, and neither to other accounts nor to other host names."""

import os
import socket
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import urllib3
from strangers import STRANGER, among_accounts, connect_as, request_as

from aboutness.engine.connection import Engine
from aboutness.engine.local import Node, accounts, guard, program
from aboutness.errors import AboutnessError

SECRET = "/private/_doc/1"


@pytest.fixture(scope="module")
def node(new_node):
    node = new_node(kind=Node)
    Engine(node.url).request("PUT", SECRET, {"text": "the owner's words"})
    return node


def status(node, host):
    return urllib3.request("GET", node.url + SECRET, headers={"Host": host}).status


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9200", "127.0.0.1:1", "[::1]:9200"])
def test_a_loopback_name_is_answered(node, host):
    assert status(node, host) == 200


@pytest.mark.parametrize("host", ["a.example:9200", "localhost.a.example", "127.0.0.1.a.example", "0.0.0.0"])
def test_a_name_that_a_page_could_point_at_loopback_is_refused(node, host):
    assert status(node, host) == 403


@among_accounts
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_INET6])
def test_another_account_can_neither_read_nor_delete(node, family):
    for uid in STRANGER, program.unprivileged_account()[0]:
        for method in "GET", "DELETE":
            code, text = request_as(uid, method, node.url + SECRET, family=family)
            assert code == 403
            assert "only to the account that started it" in text
    assert "the owner's words" in request_as(0, "GET", node.url + SECRET, family=family)[1]
    assert node.is_private


@among_accounts
def test_a_client_that_has_hung_up_is_not_taken_for_root(node):
    process = node._process()
    process.suspend()
    try:
        with connect_as(STRANGER, node._state().http_port) as client:
            client.sendall(f"DELETE {SECRET} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            ends = client.getsockname(), client.getpeername()
            assert accounts.socket_owner(*ends) == STRANGER
        # The kernel forgets the account once the hang-up is acknowledged, which it may put off a little.
        time.sleep(0.5)
        assert accounts.socket_owner(*ends) is None
    finally:
        process.resume()
    # The node closes its end once it has read the request.
    deadline = time.monotonic() + 30
    while ends[0][1] in {one.raddr.port for one in psutil.net_connections() if one.raddr}:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    Engine(node.url).request("POST", "/private/_flush")
    assert status(node, "localhost") == 200


@among_accounts
def test_the_transport_port_hangs_up_on_another_account(node):
    def answer(uid):
        with connect_as(uid, node._state().transport_port) as client, suppress(ConnectionError):
            client.sendall(b"GET / HTTP/1.1\r\n\r\n")
            return client.recv(100)

    assert b"not an HTTP port" in answer(0)
    assert not answer(STRANGER)


@among_accounts
def test_it_has_no_other_port_and_its_log_is_closed(node):
    state = node._state()
    listening = {
        connection.laddr.port
        for connection in psutil.net_connections()
        if connection.pid == state.pid and not connection.raddr
    }
    assert listening == {state.http_port, state.transport_port}
    assert node.log.stat().st_mode & 0o077 == 0


@among_accounts
def test_whoever_ran_sudo_is_an_owner_too(monkeypatch):
    monkeypatch.setenv("SUDO_UID", "1000")
    assert accounts.own_accounts() == {0, 1000}


def test_where_owners_cannot_be_told_only_the_host_is_checked(new_node, monkeypatch, tmp_path):
    (tmp_path / "tcp").write_text("sl local_address rem_address\n")
    monkeypatch.setattr(accounts, "_TABLES", tmp_path)
    node = new_node(kind=Node)
    assert [status(node, "localhost"), status(node, "a.example")] == [404, 403]
    assert not node.is_private
    node.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="makes a symbolic link")
def test_it_is_built_once_for_each_source_and_leaves_the_installation_alone(new_node, tmp_path, monkeypatch):
    prefix, source = tmp_path / "opensearch", tmp_path / "Guard.java"
    prefix.symlink_to(program.install())
    monkeypatch.setattr(guard, "_SOURCE", source)
    # Threads that change the mask at once may not put it back.
    mask = os.umask(0o022)

    source.write_text("class Guard {}")
    with ThreadPoolExecutor() as threads:
        (first,) = set(threads.map(guard.guarded_home, [prefix] * 3))
    os.umask(mask)
    assert list(first.rglob("aboutness-guard.jar"))
    for file in (program.home(prefix) / guard._MODULE).glob("plugin-*"):
        assert file.read_bytes() != (first / guard._MODULE / file.name).read_bytes()

    source.write_text("not Java")
    with pytest.raises(AboutnessError, match=r"(?s)Cannot build.*Guard\.java"):
        guard.guarded_home(prefix)


def test_its_source_is_shipped():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    patterns = project["tool"]["setuptools"]["package-data"][guard.__package__]
    assert any(map(guard._SOURCE.match, patterns))
