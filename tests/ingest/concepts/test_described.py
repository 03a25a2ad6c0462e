"""The user's concepts, given to documents that are about them and never name them."""

import pytest
from trees import DOCUMENTS, STORIES, curated, described, fitted

from aboutness.ingest.model.fit import adjust
from aboutness.ingest.model.model import Model
from aboutness.mappings.document import Document
from aboutness.mappings.edits import Add
from aboutness.mappings.settings import Entry

SCHEME = {
    "finance": "economics",
    "energy": "electric utilities",
    "farming": "agriculture",
    "health": "medicine",
    "space": "astronautics",
    "sport": "soccer",
}
STRANGER = Document("stranger", "", ("She wore a silk dress and pearl earrings to her cousin's wedding.",))


@pytest.fixture(scope="module")
def model():
    return Model.from_parts(fitted(DOCUMENTS).to_parts().get)


def topics_under(model, label):
    abouts = zip(STORIES, described(model), strict=True)
    return [story["labels"][0] for story, about in abouts if label in about["concepts"]]


@pytest.mark.parametrize("only", [False, True])
def test_a_scheme_for_the_collection_puts_the_right_concept_first(model, only):
    model = curated(model, thesaurus=list(map(Entry, SCHEME.values())), thesaurus_only=only)
    firsts = [about["concepts"][:1] for about in described(model)]
    right = [first == [SCHEME[story["labels"][0]]] for first, story in zip(firsts, STORIES, strict=True)]
    assert sum(right) >= 0.9 * len(STORIES)
    assert [about["concepts"] for about in described(model, [STRANGER, Document("empty")])] == [[], []]


def test_a_thesaurus_of_other_matters_gets_no_document(model):
    model = curated(
        model, thesaurus=list(map(Entry, ["opera", "knitting", "chess", "PET"])), thesaurus_only=True
    )
    assert not any(about["concepts"] for about in described(model))


def test_an_added_concept_is_found_by_its_description(model):
    edit = Add("Desk 4", description="doctors, patients, diseases and their treatment", concept="desk")
    found = topics_under(adjust(model, model.settings.changed(edits=(edit,))), "Desk 4")
    assert set(found) == {"health"} and len(found) >= 40


def test_a_named_narrower_concept_stays_before_its_broader_one(model):
    entries = [*map(Entry, SCHEME.values()), Entry("diabetes", broader=("medicine",))]
    text = "Doctors and nurses treated hospital patients who have diabetes. Diabetes drugs helped."
    (about,) = described(curated(model, thesaurus=entries, thesaurus_only=True), [Document("", "", (text,))])
    assert about["concepts"] == ["diabetes"]


def test_the_result_does_not_depend_on_the_batch(model, monkeypatch):
    model = curated(model, thesaurus=list(map(Entry, SCHEME.values())))
    together = described(model, DOCUMENTS[:12])
    assert together == [described(model, [document])[0] for document in DOCUMENTS[:12]]
    monkeypatch.setattr("aboutness.ingest.concepts.described._CELLS", 30)
    assert together == described(adjust(model, model.settings), DOCUMENTS[:12])
