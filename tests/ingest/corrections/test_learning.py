"""The next fit learns from corrections, and carries them to documents that nobody corrected."""

from dataclasses import replace

import pytest
from enriching import abouts, few
from samples import news

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.judged import JudgedDocument
from aboutness.ingest.correct import Corrector
from aboutness.ingest.corrections.overlay import Overlay
from aboutness.ingest.enrich import enrich
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.ingest.model.model import Model
from aboutness.mappings.corrections import Correction, Verdict
from aboutness.mappings.document import Document
from aboutness.mappings.edits import Drop
from aboutness.mappings.settings import Settings

STORIES = [Document(story["id"], story["title"], (story["text"],)) for story in news(300)]
CORPUS = MemoryCorpus(STORIES)


def described(model, documents=STORIES):
    return model.describe(model.analyser.analyse(documents))


def said(field, value, is_added, concept_id=""):
    return Correction("", field, value, is_added, "", None, "", concept_id=concept_id)


@pytest.fixture(scope="module")
def model():
    return fit(CORPUS, Settings(), only=["precedents", "keyphrases"])


def test_a_phrase_that_is_rejected_often_sinks_in_other_documents(engine, make_index):
    enrich(engine, index := make_index(few(300)), in_place=True, workers=1)
    before = abouts(engine, index)
    having = sorted(id for id, about in before.items() if "Norway" in about["keyphrases"])
    Corrector(engine, index).correct([Verdict(id, "keyphrases", "Norway", False) for id in having[:10]])
    enrich(engine, index, refit=True, workers=1)
    after = abouts(engine, index)
    assert sum("Norway" in after[id]["keyphrases"] for id in having[10:]) < len(having[10:]) / 2
    kept = sum(after[id]["keyphrases"][0] == about["keyphrases"][0] for id, about in before.items())
    assert kept > 0.8 * len(before)


def test_a_few_corrections_leave_the_ranker_as_it_is(model):
    corrected = [
        JudgedDocument(STORIES[0], [said("keyphrases", described(model)[0]["keyphrases"][0], False)])
    ]
    refitted = fit(CORPUS, Settings(), only=KEYPHRASES_ONLY, corrected=corrected)
    assert [one["keyphrases"] for one in described(refitted)] == [
        one["keyphrases"] for one in described(model)
    ]


def test_a_document_like_two_corrected_ones_follows_them(model):
    before, tops = described(model), [one for one in model.concept_tree.to_json() if not one["parent"]]
    old = next(top for top in tops if top["path"] in before[0]["concept_paths"])
    new = next(top for top in tops if top["path"] not in before[0]["concept_paths"])
    verdicts = [said("concepts", top["path"], top is new, top["id"]) for top in (old, new)]
    twin = replace(STORIES[0], id="twin", title=f"{STORIES[0].title} today")
    refitted = fit(
        CORPUS, Settings(), model, corrected=[JudgedDocument(one, verdicts) for one in (STORIES[0], twin)]
    )
    stored = Model.from_parts(refitted.to_parts().get)
    (alike,) = described(stored, [replace(STORIES[0], id="alike", title=f"{STORIES[0].title} again")])
    assert alike["concepts"][0] == new["label"] and old["id"] not in alike["concept_ids"]
    after = described(stored)
    # It is no precedent for itself, so that an undo restores it, and one other is too few.
    assert after[0]["concepts"] == before[0]["concepts"]
    assert sum(one["concepts"] != other["concepts"] for one, other in zip(before, after, strict=True)) < 10


def test_an_added_concept_goes_when_an_editor_drops_it_from_the_tree(model):
    about = described(model)[0]
    new = [one for one in model.concept_tree.to_json() if one["path"] not in about["concept_paths"]][-1]
    dropped = replace(model, settings=replace(model.settings, edits=(Drop(new["id"]),)))
    with_it, without = (
        Overlay(one.ranker, one.concept_tree, None).applied(
            about, [said("concepts", new["path"], True, new["id"])]
        )
        for one in (model, dropped)
    )
    assert with_it["concepts"] == [new["label"], *about["concepts"]] and without == about


def test_precedents_agree_though_their_concept_was_renamed_between_them(model):
    paths = described(model)[0]["concept_paths"]
    new = next(one for one in model.concept_tree.to_json() if not one["parent"] and one["path"] not in paths)
    twin = replace(STORIES[0], id="twin", title=f"{STORIES[0].title} today")
    corrected = [
        JudgedDocument(document, [said("concepts", path, True, new["id"])])
        for document, path in ((STORIES[0], "an earlier name"), (twin, new["path"]))
    ]
    refitted = fit(CORPUS, Settings(), model, corrected=corrected)
    (alike,) = described(refitted, [replace(STORIES[0], id="alike", title=f"{STORIES[0].title} again")])
    assert new["id"] in alike["concept_ids"]
