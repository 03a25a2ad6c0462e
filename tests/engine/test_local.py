import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
import urllib3

from aboutness.engine.connection import Engine
from aboutness.engine.local import program
from aboutness.engine.local.node import Node
from aboutness.errors import AboutnessError, EngineError

as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root changes user")


@pytest.fixture(scope="module")
def node(new_node):
    return new_node({"node.attr.colour": "green"}, kind=Node)


def about(node):
    (info,) = Engine(node.url).request("GET", "/_nodes/_local")["nodes"].values()
    return info


def test_it_listens_on_loopback_with_the_given_settings(node):
    info = about(node)
    addresses = info["http"]["bound_address"] + info["transport"]["bound_address"]
    assert all(address.startswith("127.0.0.1:") for address in addresses)
    assert info["attributes"]["colour"] == "green"
    assert info["version"].startswith(program.version())
    assert info["settings"]["cluster"]["routing"]["allocation"]["disk"]["watermark"]["high"] == "200mb"


def test_it_refuses_what_a_web_page_sends(node):
    def status(**headers):
        return urllib3.request("POST", f"{node.url}/_refresh", headers=headers).status

    assert [status(), status(Origin="https://example.org"), status(Origin="null")] == [200, 403, 403]


@as_root
def test_root_runs_it_as_another_user_without_its_environment(node):
    process = psutil.Process(about(node)["process"]["id"])
    assert 0 not in (*process.uids(), *process.gids())
    assert set(process.environ()) <= {"PATH", "LC_ALL", "TEMP", "LD_LIBRARY_PATH"}


def test_a_request_rides_out_a_crash(node):
    url, engine = node.url, Engine(node.url)
    engine.request("PUT", "/kept/_doc/1", {"text": "still here"})
    node.kill()
    assert node.url is None
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(engine.request, "GET", "/kept/_doc/1")
        # Two starts at once still make one node.
        assert list(threads.map(Node.start, [node, Node(node.folder, detached=False)])) == [url, url]
        assert waiting.result()["_source"] == {"text": "still here"}


def test_the_commands_and_the_default_engine(node, run, monkeypatch):
    monkeypatch.setattr(Node, "default", lambda: node)
    url = node.url
    assert run("local", "start", code=0).stdout.splitlines()[-1] == url
    assert json.loads(run("local", "status", "--json").stdout)["url"] == url
    assert Engine().url == url

    assert "Stopped" in run("local", "stop", code=0).stdout
    assert "not running" in run("local", "stop", code=0).stdout
    assert json.loads(run("local", "status", "--json").stdout)["running"] is False
    with pytest.raises(EngineError, match="aboutness local start"):
        Engine()

    with socket.create_server(("127.0.0.1", int(url.rpartition(":")[2]))):
        assert run("local", "start", code=0).stdout.splitlines()[-1] == node.url != url


def test_a_second_node_joins(node, new_node):
    second = new_node(join=node, kind=Node)
    assert Engine(second.url).request("GET", "/_cluster/health")["number_of_nodes"] == 2


def test_a_node_that_cannot_start_says_why(new_node):
    with pytest.raises(AboutnessError, match=r"(?s)node\.log.*no\.such\.setting"):
        new_node({"no.such.setting": 1}, kind=Node)


def test_another_program_with_the_same_process_id_is_left_alone(tmp_path):
    (tmp_path / "node.json").write_text(json.dumps({"name": "aboutness-gone", "pid": os.getpid()}))
    assert Node(tmp_path).url is None
    assert Node(tmp_path).stop() is False


def test_an_unknown_version_lists_the_known_ones(run):
    assert "3.5 or 2.19" in run("local", "status", env={"ABOUTNESS_LOCAL_VERSION": "1"}, code=1).stderr


@as_root
@pytest.mark.parametrize(("mode", "owner"), [(0o700, 0), (0o777, 0), (0o755, 1234)])
def test_root_avoids_a_cache_that_is_closed_or_that_others_control(mode, owner, monkeypatch):
    with ExitStack() as cleanup:
        cache = cleanup.enter_context(Node.temporary()).folder
        monkeypatch.setenv("ABOUTNESS_CACHE", str(cache))
        cache.chmod(0o755)
        assert program.local_dir().is_relative_to(cache)
        cache.chmod(mode)
        os.chown(cache, owner, 0)
        assert not program.local_dir().is_relative_to(cache)
