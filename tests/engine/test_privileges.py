"""The roles in docs/security.md, on an Elasticsearch whose security is on."""

import json
import re
from pathlib import Path

import pytest
from enriching import alias, few, put, sources

from aboutness.engine.connection import Engine, path
from aboutness.engine.local import Node
from aboutness.engine.remove import remove
from aboutness.engine.state.archive import Archive
from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.errors import AboutnessError
from aboutness.ingest.correct import correct
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.transfer import import_enrichment
from aboutness.mappings.edits import Add, Rename
from aboutness.plugin.collection import Collection

PASSWORD = "a-test-password"
PAGE = (Path(__file__).parents[2] / "docs" / "security.md").read_text(encoding="utf-8")
DOCUMENTED = json.loads(re.search(r"## Privileges.*?```json\n(.*?)```", PAGE, re.S)[1])


def changed(role, **changes):
    """The role, with changes to what it allows on the owner's indices."""
    theirs, ours = role["indices"]
    return {"indices": [theirs | changes, ours]}


ROLES = DOCUMENTED | {
    "owner": {"cluster": ["all"], "indices": [{"names": ["*"], "privileges": ["all"]}]},
    "alias_only": changed(DOCUMENTED["aboutness_in_place"], names=["articles"]),
    "some_documents": changed(DOCUMENTED["aboutness_in_place"], query='{"exists":{"field":"text"}}'),
    "some_fields": changed(
        DOCUMENTED["aboutness_in_place"], field_security={"grant": ["*"], "except": ["title"]}
    ),
    # Every user has the anonymous role too, so it allows only what starting the node needs.
    "starting": {"cluster": ["cluster:monitor/health"]},
}
FILES = {
    "elasticsearch.yml": "xpack.security.enabled: true\n"
    "xpack.security.autoconfiguration.enabled: false\n"
    "xpack.security.authc.anonymous.roles: starting\n"
    "xpack.license.self_generated.type: trial\n",
    "roles.yml": "".join(f"{name}: {json.dumps(role)}\n" for name, role in ROLES.items()),
    "users": "".join(f"{name}:{PASSWORD}\n" for name in ROLES),
    "users_roles": "".join(f"{name}:{name}\n" for name in ROLES),
}


@pytest.fixture(scope="module")
def acting_as(new_node, node_kind):
    if node_kind is Node:
        pytest.skip("needs a node of its own: set ABOUTNESS_TEST_ELASTICSEARCH")

    class Secured(node_kind):
        def _configuration(self):
            return super()._configuration() | FILES

    url = new_node(kind=Secured).url
    return lambda role: Engine(url, user=role, password=PASSWORD)


@pytest.fixture(autouse=True)
def owner(acting_as):
    """The owner of an alias, `articles`, of one index with vectors."""
    owner = acting_as("owner")
    mapping = {"properties": {"vector": {"type": "dense_vector", "dims": 2}}}
    owner.request("PUT", "/articles-01", {"mappings": mapping, "settings": {"number_of_replicas": 0}})
    for id, story in few(12).items():
        put(owner, "articles-01", id, story | {"vector": [1, 2]})
    alias(owner, "articles", "articles-01")
    yield owner
    for index in owner.request("GET", "/articles*,aboutness-*", params={"expand_wildcards": "all"}):
        owner.request("DELETE", path(index))


def test_the_role_for_a_copy_makes_one_with_its_vectors(acting_as, owner):
    engine = acting_as("aboutness_into")
    assert enrich(engine, "articles", into="articles-about", workers=1).written == 12
    owner.request("DELETE", "/articles-01/_doc/news-0", params={"refresh": True})
    assert enrich(engine, "articles-about", workers=1).deleted == 1
    assert status(engine, "articles-about").enriched == 11
    holding = owner.search("articles-about", {"query": {"exists": {"field": "vector"}}})
    assert holding["hits"]["total"]["value"] == 11
    assert Collection(acting_as("aboutness_serve"), "articles-about").search().total == 11
    remove(engine, "articles-about")


def test_the_roles_for_enriching_in_place_and_for_serving(acting_as):
    engine, reader = acting_as("aboutness_in_place"), acting_as("aboutness_serve")
    assert enrich(engine, "articles", in_place=True, workers=1).written == 12
    assert status(engine, "articles").enriched == 12
    assert Collection(reader, "articles").search("oil").total
    assert Enricher.load(reader, "articles").about({"text": "Crude oil prices rose."})["keyphrases"]
    remove(engine, "articles")


@pytest.mark.parametrize(
    ("role", "where"),
    [("aboutness_in_place", {"in_place": True}), ("aboutness_into", {"into": "articles-about"})],
)
def test_the_roles_that_enrich_can_edit_and_correct_and_a_reader_cannot(acting_as, owner, role, where):
    engine, reader, name = acting_as(role), acting_as("aboutness_serve"), where.get("into", "articles")
    enrich(engine, "articles", workers=1, **where)
    editor = Editor(engine, name, workers=1)
    edits = [Rename(editor.outline().concepts[0].id, "Mine"), Add("Fuel", synonyms=("oil",))]
    assert editor.apply(edits).written
    assert "Mine" in {one.value for one in Collection(reader, name).tree()}
    corrected = correct(engine, name, "news-0", add_keyphrases=["my phrase"])
    assert corrected.documents[0].about["keyphrases"][0] == "my phrase"

    with pytest.raises(AboutnessError):
        correct(reader, name, "news-1", add_keyphrases=["not allowed"])
    with pytest.raises(AboutnessError):
        Editor(reader, name).undo()
    archive = Archive.of(Store(reader, name))
    assert len(archive.changesets) == len(editor.history()) == 2

    assert editor.undo().written == 1
    assert remove(engine, name).edits.tree_edits == 2
    import_enrichment(engine, "articles", archive, workers=1, **where)
    assert "my phrase" in sources(owner, name)["news-0"]["about"]["keyphrases"]


@pytest.mark.parametrize(
    ("role", "message"),
    [("alias_only", "articles-01"), ("some_documents", "document.level security.+--into")],
)
def test_a_role_that_falls_short_stops_the_run_before_the_fit(acting_as, owner, role, message):
    with pytest.raises(AboutnessError, match=message):
        enrich(acting_as(role), "articles", in_place=True, workers=1)
    assert (
        "about" not in owner.request("GET", "/articles-01/_mapping")["articles-01"]["mappings"]["properties"]
    )


def test_removing_with_a_role_that_sees_only_some_fields_loses_none(acting_as, owner):
    enrich(owner, "articles", in_place=True, workers=1)
    before = sources(owner, "articles")
    with pytest.raises(AboutnessError, match="level security"):
        remove(acting_as("some_fields"), "articles")
    assert sources(owner, "articles") == before
