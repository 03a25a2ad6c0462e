"""Blocks, exported trees and edits, carried out on a model in memory."""

import json
from dataclasses import replace
from functools import partial

import pytest
from recordings import recording, stored_groups
from trees import DOCUMENTS, curated, described, fitted, paths_of, tree_of

from aboutness.engine.state.migrations import migrate_parts
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.curator import phrase_keys
from aboutness.ingest.model.fit import adjust, fit
from aboutness.ingest.model.model import Model
from aboutness.ingest.readers import read_curation
from aboutness.mappings.concepts import Concept
from aboutness.mappings.document import Document
from aboutness.mappings.edits import Add, Drop, Merge, Move, Rename, Restore, SetSynonyms
from aboutness.mappings.settings import Entry
from aboutness.plugin.export.skos import to_skos


@pytest.fixture(scope="module")
def model():
    return fitted(DOCUMENTS)


@pytest.fixture(scope="module")
def ids(model):
    return {concept["label"]: concept["id"] for concept in reversed(tree_of(model))}


def edited(model, *edits):
    return adjust(model, replace(model.settings, edits=edits))


def below(model, parent):
    return [concept["label"] for concept in tree_of(model) if concept["parent"] == parent]


def under(model, path):
    return {n for n, about in enumerate(described(model)) if path in about["concept_paths"]}


def keyphrases(model):
    return [about["keyphrases"] for about in described(model)]


def fed_back(model, exported, tmp_path, more=""):
    (file := tmp_path / "tree.ttl").write_text(
        to_skos(list(map(Concept.from_json, tree_of(exported))), "x") + more
    )
    return curated(model, **read_curation(thesaurus=file))


def test_blocking_top_concepts_does_not_lengthen_the_top(model):
    tops = below(model, None)
    assert sum(len(below(model, top)) for top in tops[:4]) > 8
    blocked = curated(model, blocked=tops[:4])
    assert len(below(blocked, None)) == len(tops)
    assert not set(tops[:4]) & {concept["label"] for concept in tree_of(blocked)}
    first, second, *rest = below(model, tops[0])
    assert below(blocked, f"{first}, {second}{', …' * bool(rest)}") == [first, second, *rest]
    assert len(tree_of(blocked)) >= len(tree_of(model)) - 4


def test_a_block_spares_the_user_s_own_children_and_a_concept_that_was_renamed(model, ids):
    blocked = curated(
        model, blocked=["games"], thesaurus=[Entry(name, broader=("games",)) for name in ("polo", "golf")]
    )
    assert {"polo", "golf"} <= set(below(blocked, None))
    renamed = edited(curated(model, blocked=["sport"]), Rename(ids["sport"], "Games"))
    assert below(renamed, "Games") == below(model, "sport")


def test_a_heading_has_its_children_s_documents_and_is_no_keyphrase(model, ids):
    moves = [Move(ids[name], ("h",)) for name in ("energy", "space")]
    grouped = edited(model, Add("oil", heading=True, concept="h"), *moves)
    assert under(grouped, "oil") == under(model, "energy") | under(model, "space")
    assert keyphrases(grouped) == keyphrases(model)


def test_a_common_word_that_only_groups_a_thesaurus_s_entries_is_not_preferred(model):
    def having(word, *entries):
        found = keyphrases(curated(model, thesaurus=[Entry("tennis", broader=(word,)), *entries]))
        return sum(word.casefold() in map(str.casefold, phrases) for phrases in found)

    assert having("Prices", Entry("Prices")) == having("Prices") < 10
    assert having("Prices", Entry("Prices", ("rates",))) > 20
    rare = Document("", "Crude oil", (f"{DOCUMENTS[0].texts[0]} It is no sport for amateurs.",))
    entries = [Entry("amateurs"), Entry("tennis", broader=("amateurs",))]
    assert "amateurs" in described(curated(model, thesaurus=entries), [rare])[0]["keyphrases"]


def test_a_merge_hands_over_documents_children_name_and_id(model, ids):
    merged = edited(model, Merge(ids["space"], ids["sport"]))
    assert under(merged, "sport") == under(model, "sport") | under(model, "space")
    assert set(below(merged, "sport")) == {*below(model, "sport"), *below(model, "space")}
    (sport,) = (concept for concept in tree_of(merged) if concept["id"] == ids["sport"])
    assert ("space" in sport["alternatives"], sport["merged_ids"]) == (True, [ids["space"]])


def test_a_branch_goes_whole_and_a_dropped_child_leaves_its_documents_to_its_parent(model, ids):
    child = next(name for name in below(model, "sport") if not below(model, f"sport > {name}"))
    dropped = edited(model, Drop(ids["space"]), Drop(ids[child]))
    assert set(below(dropped, None)) == set(below(model, None)) - {"space"}
    assert (paths_of(dropped, child), under(dropped, "sport")) == ([], under(model, "sport"))
    assert set(below(edited(model, Drop(ids["space"], branch=False)), None)) >= set(below(model, "space"))
    back = edited(model, Drop(ids[child]), Restore(ids[child], (ids["sport"],)))
    assert described(back) == described(model)


def test_an_added_name_or_synonym_finds_its_documents_and_changes_no_keyphrase(model, ids):
    phrase = next(one for found in keyphrases(model) for one in found if one not in ids and " " in one)
    having = {n for n, found in enumerate(keyphrases(model)) if phrase in found}
    added = edited(model, Add(phrase, concept="new"))
    assert under(added, phrase) >= having
    assert keyphrases(added) == keyphrases(model)
    assert under(edited(model, SetSynonyms(ids["space"], (phrase,))), "space") >= having


def test_an_added_name_need_be_no_noun_phrase_and_a_passing_mention_is_not_enough(model):
    added = edited(model, Add("PL/pgSQL", concept="a"), Add("zorbs", concept="b"))
    filler = " ".join(text for document in DOCUMENTS[:4] for text in document.texts)
    documents = [
        Document("", "Structure of PL/pgSQL", (filler,)),
        Document("", "", (f"{filler} It has PL/pgSQL and zorbs.",)),
    ]
    assert ["PL/pgSQL" in about["concepts"] for about in described(added, documents)] == [True, False]
    assert "zorbs" not in described(added, documents)[1]["concepts"]


def test_an_edit_that_no_longer_makes_sense_is_passed_over(model, ids):
    child = ids[below(model, "sport")[0]]
    senseless = Move(ids["sport"], (child,)), Move(child, ("undone",)), Rename("unknown", "x")
    assert tree_of(edited(model, *senseless)) == tree_of(model)


def test_a_round_trip_through_skos_loses_nothing(model, ids, tmp_path):
    assert described(fed_back(model, model, tmp_path)) == described(model)
    edits = [
        Add("Nature", heading=True, concept="h"),
        Move(ids["space"], ("h",)),
        Rename(ids["energy"], "Power"),
    ]
    edits += [
        Merge(ids["health"], ids["sport"]),
        Add("tennis", (ids["sport"],), ("racket",), "Games.", concept="t"),
    ]
    exported = edited(model, *edits)
    back = fed_back(model, exported, tmp_path)
    assert described(back) == described(exported)
    for one, other in zip(tree_of(back), tree_of(exported), strict=True):
        assert one | {"alternatives": sorted(other["alternatives"])} == other | {
            "alternatives": one["alternatives"]
        }


def test_a_concept_put_above_exported_ones_is_a_heading(model, ids, tmp_path):
    more = f'<urn:x:1> skos:prefLabel "price"@en; skos:narrower <urn:aboutness:x:{ids["sport"]}> .'
    grouped = fed_back(model, model, tmp_path, more)
    assert (under(grouped, "price"), keyphrases(grouped)) == (under(model, "sport"), keyphrases(model))


def test_a_concept_that_an_alias_renamed_in_release_0_1_0_keeps_the_id_that_it_had_there():
    stored = stored_groups(recording("ranker"))["model"]
    settings = json.loads(stored["stored-settings"])
    label = next(one["label"] for one in json.loads(stored["concepts"]) if len(one["id"]) == 16)
    settings["curation"]["aliases"].append([label, "new name"])
    stored["stored-settings"] = json.dumps(settings).encode()
    parts = migrate_parts(1, {"model": {name: partial(stored.get, name) for name in stored}})["model"]
    old = Model.from_parts(lambda name: parts[name]() if name in parts else None)
    id = f"{phrase_keys(['new name'], old.analyser)[0][0]:016x}"
    old = Model.from_parts(curated(old, ceiling=0.75).to_parts().get)
    assert [one["label"] for one in tree_of(old) if one["id"] == id] == ["new name"]
    assert [one["label"] for one in tree_of(curated(old, aliases=())) if one["id"] == id] == [label]


def test_a_concept_that_an_alias_renamed_keeps_its_id_through_a_refit(model):
    child = next(one for one in tree_of(model) if one["parent"] and " " in one["label"])
    aliased = curated(model, aliases=[(child["label"], "new name")])
    refitted = fit(MemoryCorpus(DOCUMENTS[5:]), aliased.settings, aliased)
    assert [one["id"] for one in tree_of(refitted) if one["label"] == "new name"] == [child["id"]]
