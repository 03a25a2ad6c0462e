"""Several URLs of one cluster, each a proxy that stands in for a node."""

import pickle
import threading
from contextlib import ExitStack

import pytest
from proxy import DROP, dead_url, proxying
from samples import news

from aboutness.engine.connection import Engine
from aboutness.errors import EngineError, InputError

HEALTH = "/_cluster/health"


@pytest.fixture
def nodes(engine):
    with ExitStack() as stack:
        yield [stack.enter_context(proxying(engine)) for _ in range(3)]


def in_use(client, nodes):
    for node in nodes:
        node.requests.clear()
    client.request("GET", HEALTH)
    (node,) = (node for node in nodes if node.requests)
    return node


def test_a_dead_node_is_passed_over_from_the_first_request(engine):
    with dead_url() as first, dead_url() as second, proxying(engine) as alive:
        for urls in ([first, second, alive.url], f"{alive.url}, {first},{second}"):
            # Each engine shuffles its nodes.
            for _ in range(10):
                assert "status" in Engine(urls, patience=0).request("GET", HEALTH)


@pytest.mark.parametrize("fault", [DROP, (502, b""), (503, {"error": {"type": "no_master"}})])
def test_another_node_takes_over_and_is_kept(nodes, fault):
    client = Engine([node.url for node in nodes], patience=0)
    failing = in_use(client, nodes)
    failing.intercept = lambda request: fault
    assert "status" in client.request("GET", HEALTH)
    assert len({in_use(client, nodes) for _ in range(5)} - {failing}) == 1


def test_a_node_that_hangs_is_left(nodes):
    client, done = Engine([node.url for node in nodes], timeout=2), threading.Event()
    in_use(client, nodes).intercept = lambda request: done.wait(60) and DROP
    assert "status" in client.request("GET", HEALTH)
    done.set()


def test_a_node_that_came_back_is_used_again(nodes):
    first, second, _ = nodes
    client = Engine([first.url, second.url], patience=0)
    for down, up in ((first, second), (second, first), (first, second)):
        down.intercept, up.intercept = lambda request: DROP, lambda request: None
        assert "status" in client.request("GET", HEALTH)


def test_a_refused_request_is_not_shown_to_every_node(nodes, new_name):
    with pytest.raises(EngineError, match="no index"):
        Engine([node.url for node in nodes]).search(new_name(), {})
    assert sum(len(node.requests) for node in nodes) == 1


def test_with_every_node_dead_the_error_says_so():
    with dead_url() as first, dead_url() as second, pytest.raises(EngineError, match="None of the 2 URLs"):
        Engine([first, second]).request("GET", HEALTH)


def test_a_run_outlasts_the_node_that_it_writes_through(nodes, run, make_index):
    index, dead = make_index(news(60)), []

    def die_at_the_first_write(node):
        def intercept(request):
            if not dead and request.path == f"/{index}/_bulk":
                dead.append(node)
            return DROP if node in dead else None

        return intercept

    for node in nodes:
        node.intercept = die_at_the_first_write(node)
    run("enrich", index, "--in-place", "--workers=1", "--url", ",".join(node.url for node in nodes), code=0)
    assert dead
    client = Engine([node.url for node in nodes])
    client.request("POST", f"/{index}/_refresh")
    enriched = client.search(index, {"query": {"exists": {"field": "about.keyphrases"}}, "size": 0})
    assert enriched["hits"]["total"]["value"] == 60


def test_credentials_in_one_url_serve_for_all_and_reach_a_worker(nodes):
    first, second, _ = nodes
    first.intercept = lambda request: DROP
    client = Engine(f"{first.url.replace('//', '//reader:s3,cr3t@')},{second.url},{second.url}/")
    assert client.url == f"{first.url},{second.url}"
    pickle.loads(pickle.dumps(client)).request("GET", HEALTH)
    assert second.requests[0].headers["authorization"] == "Basic cmVhZGVyOnMzLGNyM3Q="


@pytest.mark.parametrize(
    "urls",
    [
        "https://reader:s3cr3t@a.invalid,http://b.invalid",
        "http://reader:s3cr3t@a.invalid,http://writer:s3cr3t@b.invalid",
        "http://reader:s3cr3t@a.invalid,b.invalid",
        "http://reader:s3cr3t@a.invalid:9200 b.invalid:9200",
    ],
)
def test_urls_that_do_not_go_together_are_refused(urls):
    with pytest.raises(InputError) as raised:
        Engine(urls)
    assert "s3cr3t" not in str(raised.value)
