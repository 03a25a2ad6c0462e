"""The concept tree, and the fields that it gives documents."""

import random
from collections import Counter

import pytest
from samples import TOPICS
from trees import DOCUMENTS, STORIES, curated, described, documents_of, fitted, paths_of, tree_of

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.enrich import enrich
from aboutness.ingest.model.fit import fit
from aboutness.ingest.model.model import Model
from aboutness.mappings import CONCEPT_IDS, CONCEPT_PATHS, PATH_SEPARATOR
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Entry, Settings


@pytest.fixture(scope="module")
def model():
    return fit(MemoryCorpus(DOCUMENTS), Settings())


def a_branch(model):
    """A top concept and one of its children."""
    child = next(concept for concept in tree_of(model) if concept["parent"])
    return child["parent"], child["label"]


def test_the_top_subjects_are_the_topics_under_names_that_few_stories_use(model):
    tops = {concept["label"] for concept in tree_of(model) if concept["parent"] is None}
    assert len(tops) == 6
    assert tops >= {"energy", "health", "space", "sport"}
    assert not any("sport" in story["text"].lower().split() for story in STORIES)
    assert sum(bool(about["concept_paths"]) for about in described(model)) >= 0.95 * len(DOCUMENTS)


def test_there_are_no_scraps_no_crowded_parents_and_few_concepts_for_a_document(model):
    tree = tree_of(model)
    assert 3 <= max(concept["path"].count(PATH_SEPARATOR) + 1 for concept in tree) <= 4
    assert min(concept["documents"] for concept in tree) >= 4
    assert max(Counter(concept["parent"] for concept in tree).values()) <= 20
    everything = Document("all", "Energy", (" ".join(story["text"] for story in STORIES[1::6]),))
    many = curated(
        model, thesaurus=[Entry(term) for term in TOPICS["energy"].terms.replace("the ", "").split("|")]
    )
    assert len(described(many, [everything])[0]["concepts"]) == 8


def test_a_document_gets_its_subject_without_naming_any_concept(model):
    (about,) = described(
        model,
        [
            Document(
                "new",
                "",
                ("A midfielder scored a hat-trick in the soccer playoff, and the defender was sent off.",),
            )
        ],
    )
    assert about["concept_paths"][0] == "sport"


@pytest.mark.parametrize(
    "text",
    [
        "Beat the eggs with sugar, fold in the flour, and bake the sponge until golden.",
        "The compiler reports a syntax error when the function returns a null pointer.",
        "She wore a silk dress and pearl earrings to her cousin's wedding.",
        "",
    ],
)
def test_a_stranger_gets_no_concept(model, text):
    (about,) = described(model, [Document("new", "", (text,))])
    assert about["concepts"] == about["concept_paths"] == about["concept_ids"] == []


def test_a_word_with_two_senses_is_two_concepts():
    stories = [
        story
        | {
            "title": f"{story['title']} at the plant",
            "text": story["text"].replace(". ", " at the plant. ", 1),
        }
        if story["labels"][0] in ("energy", "farming") and number % 5 < 2
        else story
        for number, story in enumerate(STORIES)
    ]
    model = fitted(documents := documents_of(stories))
    senses = [concept for concept in tree_of(model) if concept["label"] == "plant"]
    assert len({concept["id"] for concept in senses}) == 2
    topics = {concept["path"]: set() for concept in senses}
    for story, about in zip(stories, described(model, documents), strict=True):
        for path in topics.keys() & about["concept_paths"]:
            topics[path].add(story["labels"][0])
    assert sorted(map(list, topics.values())) == [["energy"], ["farming"]]


def test_synonyms_are_one_concept_and_opposites_are_not():
    texts = [
        f"The airline weighed the {word} for the flight to {city}. The {word} is at the airport."
        for word in ("bag", "luggage", "baggage")
        for city in ("Oslo", "Rome", "Lima", "Cairo", "Perth") * 4
    ]
    texts += [
        f"The firm reported a net {word}. The net {word} surprised investors."
        for word in ("profit", "loss") * 20
    ]
    model = fitted(DOCUMENTS + [Document(f"more-{n}", "", (text,)) for n, text in enumerate(texts)])
    names = [{concept["label"], *concept["alternatives"]} for concept in tree_of(model)]
    assert [one for one in names if one & {"bag", "luggage", "baggage"}] == [{"bag", "luggage", "baggage"}]
    assert not any(one >= {"net profit", "net loss"} for one in names)


def test_a_version_that_few_documents_give_does_not_name_their_subject():
    jobs = "theme module menu cache form block view taxonomy search login".split()
    texts = [f"Drupal{' 6' * (n % 8 == 0)} {jobs[n % 10]} and {jobs[n // 10]}" for n in range(80)]
    model = fitted(DOCUMENTS + [Document(f"more-{n}", text, ("",)) for n, text in enumerate(texts)])
    tops = {concept["label"] for concept in tree_of(model) if not concept["parent"]}
    assert [top.lower() for top in tops if "rupal" in top] == ["drupal"]


def test_related_concepts_are_of_one_topic_and_not_of_one_lineage(model):
    paths = {concept["id"]: concept["path"].split(PATH_SEPARATOR) for concept in tree_of(model)}
    pairs = [
        (paths[concept["id"]], paths[other]) for concept in tree_of(model) for other in concept["related"]
    ]
    assert len(pairs) > len(paths)
    assert all(
        one[0] == other[0] and one != other[: len(one)] and other != one[: len(other)] for one, other in pairs
    )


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
    assert sum(max(counts.values()) for counts in topics.values()) > 0.97 * sum(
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
    id_of = {concept["path"]: concept["id"] for concept in tree_of(model)}
    for about in described(model):
        steps = [path_of[label] for label in about["concepts"]]
        expected = {PATH_SEPARATOR.join(path[: end + 1]) for path in steps for end in range(len(path))}
        assert about["concept_paths"] == sorted(expected)
        assert about["concept_ids"] == sorted(id_of[path] for path in expected)
        assert len(set(about["concepts"])) == len(about["concepts"])


def test_order_batches_and_storage_change_nothing(model):
    shuffled = random.Random(1).sample(DOCUMENTS, len(DOCUMENTS))
    other = Model.from_parts(fit(MemoryCorpus(shuffled, batch_characters=7000), Settings()).to_parts().get)
    assert tree_of(other) == tree_of(model)
    assert [described(other, [one])[0] for one in DOCUMENTS[:30]] == described(model)[:30]


def test_a_blocked_concept_gives_way_to_its_children_and_other_documents_stay(model):
    parent, child = a_branch(model)
    blocked = curated(model, blocked=[parent])
    (path,) = paths_of(blocked, child)
    assert paths_of(blocked, parent) == [] and path.startswith(child)
    for document, before, after in zip(DOCUMENTS, described(model), described(blocked), strict=True):
        assert parent not in after["concepts"] + after["concept_paths"]
        mentions = parent.lower().removesuffix("s") in f"{document.title} {document.texts}".lower()
        assert mentions or parent in before["concept_paths"] or after == before


def test_an_alias_renames_a_concept_and_cannot_forge_a_level(model):
    parent, child = a_branch(model)
    renamed = curated(model, aliases=[(parent, "this > that")])
    assert paths_of(renamed, child) == [f"this › that > {child}"]
    assert any("this › that" in about["concept_paths"] for about in described(renamed))
    assert [about["concept_ids"] for about in described(renamed)] == [
        one["concept_ids"] for one in described(model)
    ]
    assert [concept["alternatives"] for concept in tree_of(renamed) if concept["label"] == "this › that"] == [
        [parent]
    ]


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
    assert all(
        one["alternatives"] == ["crude oil"] for one in tree_of(followed) if one["label"] == "petroleum"
    )
    assert about["concept_paths"] == ["commodities", "commodities > petroleum", "fuels", "fuels > petroleum"]


def test_a_thesaurus_moves_a_learned_concept_with_its_branch(model):
    parent, child = a_branch(model)
    moved = curated(model, thesaurus=[Entry("everything else"), Entry(parent, broader=("everything else",))])
    assert paths_of(moved, child) == [f"everything else > {parent} > {child}"]
    assert {concept["id"] for concept in tree_of(moved)} > {concept["id"] for concept in tree_of(model)}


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


@pytest.mark.parametrize(
    "texts", [[], [""], ["the of", "!!!"], ["They ran quickly."] * 3, ["Heat pumps hum."] * 250]
)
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
    body["aggs"]["paths"]["terms"]["field"] = CONCEPT_IDS
    by_id = {
        one["key"]: one["doc_count"] for one in engine.search(index, body)["aggregations"]["paths"]["buckets"]
    }
    assert by_id == {concept["id"]: counts[concept["path"]] for concept in tree}
    assert set(counts) == {concept["path"] for concept in tree}
    for concept in tree:
        stem = concept["path"] + PATH_SEPARATOR
        branch = {other["label"] for other in tree if (other["path"] + PATH_SEPARATOR).startswith(stem)}
        assert counts[concept["path"]] == sum(bool(branch & own) for own in concepts)
        assert concept["documents"] == pytest.approx(counts[concept["path"]], rel=0.1, abs=2)
