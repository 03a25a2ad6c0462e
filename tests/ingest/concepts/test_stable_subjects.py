"""A refit keeps the subjects and ids that links and saved filters rest on."""

from dataclasses import replace

import pytest
from samples import news
from trees import DOCUMENTS, STORIES, described, documents_of, fitted, tree_of

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.ingest.model.model import Model
from aboutness.mappings import PATH_SEPARATOR
from aboutness.mappings.document import Document
from aboutness.mappings.edits import Pin, Rename


@pytest.fixture(scope="module")
def model():
    return Model.from_parts(fitted(DOCUMENTS).to_parts().get)


def top_levels(model, levels=2):
    return {one["path"]: one["id"] for one in tree_of(model) if one["path"].count(PATH_SEPARATOR) < levels}


def test_the_same_documents_give_the_same_tree(model):
    assert fitted(DOCUMENTS, model).to_parts() == model.to_parts()


def test_a_tenth_more_documents_leave_the_top_two_levels(model):
    before, after = top_levels(model), top_levels(fitted(documents_of(news(330)), model))
    assert len(before.items() & after.items()) >= 0.95 * max(len(before), len(after))


def test_a_new_topic_gets_a_subject_beside_the_old_ones():
    earlier = fitted(documents_of(story for story in STORIES if story["labels"] != ["sport"]))
    later = fitted(DOCUMENTS, earlier)
    assert top_levels(later, 1).items() - top_levels(earlier, 1).items() == {
        ("sport", top_levels(later)["sport"])
    }
    assert top_levels(later, 1).items() > top_levels(earlier, 1).items()
    assert all("sport" in about["concept_paths"] for about in described(later, DOCUMENTS[5::6]))


def test_a_topic_whose_documents_have_gone_goes_too(model):
    later = fitted(documents_of(story for story in STORIES if story["labels"] != ["sport"]), model)
    assert top_levels(later, 1).keys() == top_levels(model, 1).keys() - {"sport"}


def test_an_outgrown_tree_is_grown_afresh_and_a_subject_keeps_its_id_under_a_new_name(model):
    learned = model.learned["concepts"]
    row = learned.tree.forms.index("sport")
    keys, ids, forms = learned.tree.keys.copy(), learned.tree.ids.copy(), list(learned.tree.forms)
    keys[row], ids[row], forms[row] = 7, 7, "kicking"
    tree = replace(learned.tree, keys=keys, ids=ids, forms=forms)
    renamed = replace(model, learned={**model.learned, "concepts": replace(learned, tree=tree)})
    assert top_levels(fitted(documents_of(news(600)), renamed))["sport"] == top_levels(renamed)["kicking"]


def refitted(model, documents, *edits):
    return fit(MemoryCorpus(documents), replace(model.settings, edits=edits), model)


def test_an_edited_concept_outlives_its_documents_with_its_ancestors(model):
    deepest = max(
        (one for one in tree_of(model) if one["path"].startswith("sport")),
        key=lambda one: one["path"].count(">"),
    )
    others = documents_of(story for story in news(900) if story["labels"] != ["sport"])
    later = refitted(model, others, Rename(deepest["id"], "kept"))
    assert [one["path"] for one in tree_of(later) if one["id"] == deepest["id"]] == [
        f"{deepest['parent']} > kept"
    ]
    assert top_levels(later, 1) == top_levels(model, 1)


def test_pinned_levels_gain_and_lose_nothing():
    earlier = fitted(documents_of(story for story in STORIES if story["labels"] != ["sport"]))
    later = refitted(
        earlier, documents_of(story for story in news(900) if story["labels"] != ["space"]), Pin(2)
    )
    assert top_levels(later) == top_levels(earlier)


def test_a_pinned_tree_stands_when_none_of_its_documents_are_left(model):
    recipes = [Document(str(n), "", (f"Whisk {n} eggs with sugar, and bake the sponge.",)) for n in range(30)]
    assert top_levels(refitted(model, recipes, Pin(1)), 1) == top_levels(model, 1)
