"""The concept tree, and the fields that it gives documents."""

import random
from collections import Counter

import orjson
import pytest
from samples import news

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.enrich import enrich
from aboutness.ingest.model.fit import adjust, fit
from aboutness.ingest.model.model import Model
from aboutness.mappings import CONCEPT_PATHS, PATH_SEPARATOR
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Entry, Settings

STORIES = news()
DOCUMENTS = [Document(story["id"], story["title"], (story["text"],)) for story in STORIES]


@pytest.fixture(scope="module")
def model():
    return fit(MemoryCorpus(DOCUMENTS), Settings())


def tree_of(model):
    return orjson.loads(model.to_parts()["concepts"])


def described(model, documents=DOCUMENTS):
    return model.describe(model.analyser.analyse(documents))


def curated(model, **curation):
    return adjust(model, model.settings.changed(curation=curation))


def paths_of(model, label):
    return sorted(concept["path"] for concept in tree_of(model) if concept["label"] == label)


def a_branch(model):
    """A top concept and one of its children."""
    child = next(concept for concept in tree_of(model) if concept["parent"])
    return child["parent"], child["label"]


def test_a_few_top_concepts_reach_nearly_every_document(model):
    tree = tree_of(model)
    assert 6 <= sum(concept["parent"] is None for concept in tree) <= 30
    assert 2 <= max(concept["path"].count(PATH_SEPARATOR) + 1 for concept in tree) <= 4
    assert sum(bool(about["concept_paths"]) for about in described(model)) >= 0.9 * len(DOCUMENTS)


def test_parents_come_first_and_no_concept_stands_twice(model):
    seen = {None}
    for concept in tree_of(model):
        assert concept["parent"] in seen
        assert concept["path"] == PATH_SEPARATOR.join(filter(None, [concept["parent"], concept["label"]]))
        seen.add(concept["path"])
    assert len({concept["id"] for concept in tree_of(model)}) == len(seen) - 1


def test_branches_keep_to_one_topic_and_none_is_a_catch_all(model):
    topics = {}
    for story, about in zip(STORIES, described(model), strict=True):
        for path in about["concept_paths"]:
            topics.setdefault(path.split(PATH_SEPARATOR)[0], Counter())[story["labels"][0]] += 1
    assert sum(max(counts.values()) for counts in topics.values()) > 0.85 * sum(
        counts.total() for counts in topics.values()
    )
    assert not {"year", "report", "Monday", "spokesman", "officials", "Brazil"} & set(topics)


def test_a_phrase_falls_under_the_term_inside_it():
    kinds = {"oil": ["crude", "olive", "heating"], "wheat": ["winter", "durum", "spring"]}
    texts = [f"{noun.title()}. The {kind} {noun} was sold." for noun in kinds for kind in kinds[noun]]
    model = fit(MemoryCorpus([Document(str(n), "", (text,)) for n, text in enumerate(texts)]), Settings())
    assert paths_of(model, "crude oil") == ["oil > crude oil"]
    assert paths_of(model, "durum wheat") == ["wheat > durum wheat"]


def test_paths_are_those_of_the_concepts_and_their_ancestors_once_each(model):
    path_of = {concept["label"]: concept["path"].split(PATH_SEPARATOR) for concept in tree_of(model)}
    for about in described(model):
        steps = [path_of[label] for label in about["concepts"]]
        expected = {PATH_SEPARATOR.join(path[: end + 1]) for path in steps for end in range(len(path))}
        assert about["concept_paths"] == sorted(expected)
        assert len(set(about["concepts"])) == len(about["concepts"])


def test_order_batches_and_storage_change_nothing(model):
    shuffled = random.Random(1).sample(DOCUMENTS, len(DOCUMENTS))
    other = Model.from_parts(fit(MemoryCorpus(shuffled, batch_characters=7000), Settings()).to_parts().get)
    assert tree_of(other) == tree_of(model)
    assert [described(other, [one])[0] for one in DOCUMENTS[:30]] == described(model)[:30]


def test_ids_stay_when_documents_or_entries_are_added(model):
    ids = {concept["label"]: concept["id"] for concept in tree_of(model)}
    more = [Document(story["id"], story["title"], (story["text"],)) for story in news(360)]
    for later in (curated(model, thesaurus=[Entry("aardvark")]), fit(MemoryCorpus(more), Settings(), model)):
        shared = [concept for concept in tree_of(later) if concept["label"] in ids]
        assert len(shared) > len(ids) / 2
        assert all(concept["id"] == ids[concept["label"]] for concept in shared)


def test_a_blocked_concept_gives_way_to_its_children_and_other_documents_stay(model):
    parent, child = a_branch(model)
    blocked = curated(model, blocked=[parent])
    assert (paths_of(blocked, parent), paths_of(blocked, child)) == ([], [child])
    for document, before, after in zip(DOCUMENTS, described(model), described(blocked), strict=True):
        assert parent not in after["concepts"] + after["concept_paths"]
        mentions = parent.lower().removesuffix("s") in f"{document.title} {document.texts}".lower()
        assert mentions or parent in before["concept_paths"] or after == before


def test_an_alias_renames_a_concept_and_cannot_forge_a_level(model):
    parent, child = a_branch(model)
    renamed = curated(model, aliases=[(parent, "this > that")])
    assert paths_of(renamed, child) == [f"this › that > {child}"]
    assert any("this › that" in about["concepts"] for about in described(renamed))


@pytest.mark.parametrize("upwards", [True, False])
def test_an_alias_joins_a_concept_with_its_parent(model, upwards):
    parent, child = a_branch(model)
    gone, kept = (child, parent) if upwards else (parent, child)
    joined = curated(model, aliases=[(gone, kept)])
    assert (paths_of(joined, gone), paths_of(joined, kept)) == ([], [kept])


def test_a_thesaurus_is_followed_to_every_parent(model):
    thesaurus = [
        Entry("fuels", id="https://example.org/fuels"),
        Entry("commodities"),
        Entry("petroleum", ("crude oil",), ("commodities", "fuels")),
    ]
    followed = curated(model, thesaurus=thesaurus, thesaurus_only=True)
    assert [concept["id"] for concept in tree_of(followed) if concept["label"] == "fuels"] == [
        thesaurus[0].id
    ]
    (about,) = described(followed, [Document("new", "Crude oil", ("Tankers carry crude oil to the port.",))])
    assert about["concepts"] == ["petroleum"]
    assert about["concept_paths"] == ["commodities", "commodities > petroleum", "fuels", "fuels > petroleum"]


def test_a_thesaurus_moves_a_learned_concept_with_its_branch(model):
    parent, child = a_branch(model)
    moved = curated(model, thesaurus=[Entry("everything else"), Entry(parent, broader=("everything else",))])
    assert paths_of(moved, child) == [f"everything else > {parent} > {child}"]


def test_a_thesaurus_can_turn_a_learned_branch_over(model):
    parent, child = a_branch(model)
    turned = curated(model, thesaurus=[Entry(child), Entry(parent, broader=(child,))])
    assert paths_of(turned, parent) == [f"{child} > {parent}"]


def test_cycles_and_endless_thesauri_give_a_finite_tree(model):
    ring = [Entry(f"ring{n}", broader=(f"ring{(n + 1) % 3}",)) for n in range(3)]
    ladder = [
        Entry(f"{side}{n}", broader=(f"left{n + 1}", f"right{n + 1}"))
        for n in range(2000)
        for side in ("left", "right")
    ]
    thesaurus = [*ring, Entry("itself", broader=("itself",)), *ladder]
    tree = tree_of(curated(model, thesaurus=thesaurus, thesaurus_only=True))
    paths = {concept["path"] for concept in tree}
    assert {entry.label for entry in thesaurus} <= {concept["label"] for concept in tree}
    assert all(concept["parent"] in paths for concept in tree if concept["parent"])
    assert len(tree) < 10 * len(thesaurus)
    assert "itself" in paths
    assert sorted(path.count("ring") for path in paths if "ring" in path) == [1, 2, 3]


@pytest.mark.parametrize("count", [1, 5])
def test_a_handful_of_documents_all_get_concepts(count):
    model = fit(MemoryCorpus(DOCUMENTS[:count]), Settings())
    assert all(about["concepts"] and all(about["concepts"]) for about in described(model, DOCUMENTS[:count]))


@pytest.mark.parametrize("texts", [[], [""], ["the of", "!!!"], ["Heat pumps hum."] * 250])
def test_collections_with_little_to_say_do_not_fail(texts):
    documents = [Document(str(n), "", (text,)) for n, text in enumerate(texts)]
    for about in described(fit(MemoryCorpus(documents), Settings()), documents):
        assert all("pump" in label or "eat" in label for label in about["concepts"])
        assert 0 <= about["coherence"] <= 1


def test_a_plain_terms_aggregation_counts_every_level(engine, make_index, model):
    index = make_index([{key: story[key] for key in ("id", "title", "text")} for story in STORIES])
    enrich(engine, index, in_place=True, workers=1)
    engine.request("POST", f"/{index}/_refresh")
    body = {"size": 0, "aggs": {"paths": {"terms": {"field": CONCEPT_PATHS, "size": 1000}}}}
    buckets = engine.search(index, body)["aggregations"]["paths"]["buckets"]
    counts = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
    tree, concepts = tree_of(model), [set(about["concepts"]) for about in described(model)]
    assert set(counts) == {concept["path"] for concept in tree}
    for concept in tree:
        stem = concept["path"] + PATH_SEPARATOR
        branch = {other["label"] for other in tree if (other["path"] + PATH_SEPARATOR).startswith(stem)}
        assert counts[concept["path"]] == sum(bool(branch & own) for own in concepts)
        assert concept["documents"] == pytest.approx(counts[concept["path"]], rel=0.1, abs=2)
