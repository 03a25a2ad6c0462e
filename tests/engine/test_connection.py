import pickle
import re
import threading

import pytest
from proxy import DROP, dead_url, in_turn, proxying

from aboutness.engine.connection import Engine, path
from aboutness.errors import EngineError, InputError

HEALTH = "/_cluster/health"


def refusal(status, kind, reason="the reason"):
    return status, {"error": {"type": kind, "reason": reason}, "status": status}


def reached(proxy, **options):
    engine = Engine(proxy.url, **options)
    engine.request("GET", HEALTH)
    return engine


@pytest.mark.parametrize(
    "fault",
    [
        DROP,
        (502, b"<html>Bad gateway</html>"),
        (504, b""),
        refusal(503, "no_master"),
        refusal(429, "rejected"),
    ],
)
def test_passing_faults_are_ridden_out(engine, fault):
    with proxying(engine, in_turn(None, fault, fault)) as proxy:
        assert "status" in reached(proxy).request("GET", HEALTH)
    assert len(proxy.requests) == 4


def test_a_request_that_times_out_is_sent_again(engine):
    again = threading.Event()

    def stall_the_second(request):
        if len(proxy.requests) == 3:
            again.set()
        if len(proxy.requests) == 2:
            again.wait(30)
            return DROP

    with proxying(engine, stall_the_second) as proxy:
        client = reached(proxy)
        client.timeout = 0.5
        assert "status" in client.request("GET", HEALTH)
    assert again.is_set()


@pytest.mark.parametrize(
    "fault",
    [
        refusal(400, "parsing_exception"),
        refusal(403, "security_exception"),
        refusal(429, "cluster_block_exception"),
        refusal(503, "too_many_buckets_exception"),
    ],
)
def test_lasting_faults_are_raised_at_once(engine, fault):
    with proxying(engine, in_turn(None, fault)) as proxy, pytest.raises(EngineError) as raised:
        reached(proxy).request("GET", HEALTH)
    assert (raised.value.status, raised.value.kind) == (fault[0], fault[1]["error"]["type"])
    assert "the reason" in str(raised.value)
    assert len(proxy.requests) == 2


def test_patience_runs_out(engine):
    with proxying(engine, lambda request: refusal(429, "rejected")) as proxy:
        with pytest.raises(EngineError, match="less busy"):
            Engine(proxy.url, patience=0.4).request("GET", HEALTH)
        assert len(proxy.requests) > 1


def test_an_engine_that_was_given_up_on_is_not_waited_for_again(engine):
    with proxying(engine, lambda request: DROP if len(proxy.requests) > 1 else None) as proxy:
        client = reached(proxy, patience=0)
        for _ in range(2):
            with pytest.raises(EngineError, match="Cannot reach"):
                client.request("GET", HEALTH)
            client.patience = 20
    assert len(proxy.requests) <= 7


def test_with_no_patience_a_request_is_sent_once(engine):
    with proxying(engine, lambda request: DROP) as proxy, pytest.raises(EngineError):
        Engine(proxy.url, patience=0).request("GET", HEALTH)
    assert len(proxy.requests) == 1


def test_an_engine_that_never_answered_is_given_up_on(engine):
    with proxying(engine, lambda request: (502, b"")) as proxy, pytest.raises(EngineError, match="502"):
        Engine(proxy.url).request("GET", HEALTH)
    assert len(proxy.requests) <= 5


def test_an_unreachable_engine_is_named():
    with dead_url() as url, pytest.raises(EngineError, match=f"Cannot reach the engine at {url}") as raised:
        Engine(url).request("GET", HEALTH)
    assert raised.value.status == 0


@pytest.mark.parametrize("answer", [(200, b"<html>Sign in</html>"), (302, b"")])
def test_a_dashboard_is_not_taken_for_an_engine(engine, answer):
    with proxying(engine, in_turn(answer)) as proxy, pytest.raises(EngineError, match="not a dashboard"):
        Engine(proxy.url).request("GET", HEALTH)


def test_a_missing_index_is_named(engine, new_name):
    name = new_name()
    with pytest.raises(EngineError, match=f"no index '{name}'") as raised:
        engine.search(name, {})
    assert (raised.value.status, raised.value.kind) == (404, "index_not_found_exception")


def test_a_failed_search_gives_its_root_cause(engine, make_index):
    index = make_index([{"text": "words"}])
    with pytest.raises(EngineError, match=r"(?i)fielddata") as raised:
        engine.search(index, {"aggs": {"words": {"terms": {"field": "text"}}}})
    assert raised.value.kind == "illegal_argument_exception"


@pytest.mark.parametrize(
    "reply",
    [{"timed_out": True}, {"_shards": {"failed": 1, "failures": [{"reason": {"reason": "disk error"}}]}}],
)
def test_partial_results_are_refused(engine, reply):
    with proxying(engine, in_turn((200, reply))) as proxy, pytest.raises(EngineError, match="Only part of"):
        Engine(proxy.url).search("any", {}, filter_path="hits.hits")
    assert proxy.requests[0].params == {
        "allow_partial_search_results": "false",
        "filter_path": "hits.hits,timed_out,_shards",
    }


def test_odd_ids_and_values_make_the_round_trip(engine, make_index):
    index = make_index([], {"dynamic": False})
    source = {"half an emoji": "\ud83d", "huge": 10**30}
    document = path(index, "_doc", "a/b?c#d %2F é")
    engine.request("PUT", document, source)
    stored = engine.request("GET", document)
    assert (stored["_id"], stored["_source"]) == ("a/b?c#d %2F é", source)


@pytest.mark.parametrize("name", ["", ".", ".."])
def test_a_name_cannot_stand_for_the_whole_cluster(name):
    with pytest.raises(InputError):
        path(name, "_search")


def test_a_used_engine_can_be_sent_to_a_worker(engine):
    engine.request("GET", HEALTH)
    assert "status" in pickle.loads(pickle.dumps(engine)).request("GET", HEALTH)


@pytest.mark.parametrize(
    "command", [["enrich", "--in-place"], ["enrich", "--into=copy"], ["preview"], ["watch", "--in-place"]]
)
def test_serverless_is_refused_before_anything_is_read_or_written(engine, make_index, run, command):
    def serverless(request):
        if re.search("/(_search_shards|_stats|_nodes|_cluster|_mapping/field)", request.path):
            reason = f"[{request.path}] exists but is not available when running in serverless mode"
            return refusal(410, "api_not_available_exception", reason)

    with proxying(engine, serverless) as proxy:
        result = run(*command, make_index([{"text": "Some words."}]), "--url", proxy.url, code=1)
    assert "does not work with Elastic Serverless" in result.output
    assert {request.method for request in proxy.requests} <= {"GET", "HEAD"}


def test_amazon_serverless_is_refused_by_its_name():
    with pytest.raises(InputError, match="Serverless"):
        Engine("https://collection.eu-west-1.aoss.amazonaws.com")
