"""The tests run on a real engine: the one at $ABOUTNESS_TEST_URL, or else a private node.

That is OpenSearch, unless $ABOUTNESS_TEST_ELASTICSEARCH names a version of Elasticsearch, such as 9 or 9.2.0.
"""

import os
import uuid
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

import elasticsearch_node
import pytest
from click.testing import CliRunner
from lacking import NEEDS, needed_by

from aboutness.cli.main import main
from aboutness.engine.connection import Engine, dumps, path
from aboutness.engine.local import program
from aboutness.engine.local.node import Node
from aboutness.errors import AboutnessError, EngineError

# A developer's own engine must never be what a test reaches by default.
for variable in ("ABOUTNESS_URL", "ABOUTNESS_CLOUD_ID"):
    os.environ.pop(variable, None)

program._JAVA_OPTIONS += f" {elasticsearch_node.SHORT_LIVED}"


@cache
def node_class():
    version = os.environ.get("ABOUTNESS_TEST_ELASTICSEARCH")
    return elasticsearch_node.node_class(version) if version else Node


@cache
def engine_parts():
    """The modules of the engine under test, and `opensearch` or `elasticsearch`."""
    if url := os.environ.get("ABOUTNESS_TEST_URL"):
        node, *_ = Engine(url).request("GET", "/_nodes/plugins")["nodes"].values()
        if "opensearch_version" not in node["modules"][0]:
            return {"elasticsearch", *(module["name"] for module in node["modules"])}
    elif node_class() is not Node:
        return {"elasticsearch", *node_class().modules}
    return NEEDS.keys() - {"elasticsearch"}


def pytest_report_header():
    if node_class() is not Node:
        return f"engine: Elasticsearch {node_class().release}"


def pytest_configure(config):
    config.addinivalue_line("markers", "own_node: starts a local node of its own")


def pytest_collection_modifyitems(items):
    for item in items:
        if "new_node" in item.fixturenames:
            item.add_marker("own_node")
        if needed_by(item) and (lacking := needed_by(item) - engine_parts()):
            item.add_marker(pytest.mark.skip(reason=f"needs {', '.join(sorted(lacking))}"))


@contextmanager
def running_node(settings=None, join=None, kind=None):
    with (kind or node_class()).temporary(settings, join=join) as node:
        # For snapshots. It is the one folder that the node may write and does not manage.
        node.settings.setdefault("path.repo", (join or node).folder / "files" / "tmp" / "snapshots")
        node.start()
        yield node


@pytest.fixture(scope="session")
def engine_url():
    if url := os.environ.get("ABOUTNESS_TEST_URL"):
        yield url
        return
    with running_node() as node:
        yield node.url


@pytest.fixture(scope="session")
def engine(engine_url):
    return Engine(engine_url)


@pytest.fixture(scope="session")
def node_kind():
    return node_class()


@pytest.fixture(scope="module")
def new_node():
    """Starts a node that a test may configure, restart or kill: `new_node(settings=None, join=None)`.

    It is of the engine under test, unless `kind` is another class of `Node`.
    """
    try:
        program.install()
    except AboutnessError as error:
        pytest.skip(f"No local node can be had: {error}")
    with ExitStack() as nodes:
        yield lambda *args, **options: nodes.enter_context(running_node(*args, **options))


@pytest.fixture(scope="module")
def new_name(engine):
    """Makes unique names. Whatever has one in its name is deleted after the module's tests."""
    stem = f"test-{uuid.uuid4().hex[:10]}"
    yield lambda: f"{stem}-{uuid.uuid4().hex[:6]}"
    pattern = f"*{stem}*"
    for kind in ("_data_stream", "_index_template", "_component_template"):
        with suppress(EngineError):
            engine.request("DELETE", path(kind, pattern))
    # Elasticsearch refuses to delete indices by wildcard.
    for index in engine.request("GET", path(pattern, "_settings"), params={"expand_wildcards": "all"}):
        # Without its data-streams module, Elasticsearch can make a data stream but not delete one.
        if not index.startswith(".ds-"):
            engine.request("DELETE", path(index))
    with suppress(EngineError):
        engine.request("DELETE", path("_ingest", "pipeline", pattern))


@pytest.fixture(scope="module")
def make_index(engine, new_name):
    """Makes a searchable index from a list of sources, or a dict of them by id, and returns its name.

    A source in a list gets its `id` field as its id, or else its position.
    """

    def make(documents, mappings=None, settings=None):
        name = new_name()
        settings = {"number_of_replicas": 0} | (settings or {})
        engine.request("PUT", path(name), {"mappings": mappings or {}, "settings": settings})
        if not isinstance(documents, dict):
            documents = {source.get("id", n): source for n, source in enumerate(documents)}
        lines = [line for id, source in documents.items() for line in ({"index": {"_id": str(id)}}, source)]
        if lines:
            body = b"".join(dumps(line) + b"\n" for line in lines)
            reply = engine.request("POST", path(name, "_bulk"), body, params={"refresh": True})
            assert not reply["errors"], [item for item in reply["items"] if "error" in item["index"]][:3]
        return name

    return make


@pytest.fixture(scope="session")
def run(engine_url):
    """Runs a command in this process against the engine, and returns click's result.

    It must exit with `code`; None allows any. An exception that would print a traceback is raised.
    """

    def run(*args, code=None, input=None, env=None):
        env = {"ABOUTNESS_URL": engine_url} | (env or {})
        result = CliRunner().invoke(main, list(map(str, args)), input=input, env=env, catch_exceptions=False)
        assert code is None or result.exit_code == code, result.output
        return result

    return run
