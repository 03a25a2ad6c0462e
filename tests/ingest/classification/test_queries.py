"""Class queries: what they learn from, and what they must not hold."""

import numpy as np
import pytest
from samples import news
from scipy import sparse

from aboutness.engine.rest.scan import scan
from aboutness.ingest.classification.queries import class_queries, leading_terms, learn_queries
from aboutness.ingest.classification.source import ExampleSource
from aboutness.ingest.classification.train import define, train
from aboutness.ingest.classifier.supervision import Seeds
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings.document import Document
from aboutness.plugin import Classes
from aboutness.progress import SILENT
from aboutness.prose.block_list import BlockList

STORIES = news(120)
STEMMED = {"properties": {field: {"type": "text", "analyzer": "english"} for field in ("title", "text")}}
BLOCKED = ["Barrel", "natural gas"]


@pytest.fixture(scope="module")
def index(engine, make_index):
    index = make_index(STORIES, STEMMED)
    enrich(engine, index, in_place=True, title_field="title", text_fields=("text",), workers=1)
    return index


def terms(engine, index, label):
    clauses = [
        one.get("filter", {}) for one in Classes(engine, index).query(label)["function_score"]["functions"]
    ]
    clauses = [one.get("term") or one["span_first"]["match"]["span_term"] for one in clauses if one]
    found = (term for one in clauses for term in one.values())
    return {(term if isinstance(term, str) else term["value"]).lower() for term in found}


def test_queries_learn_from_what_the_classifier_gives_the_unlabelled(engine, index):
    source = ExampleSource(engine, index, SILENT)
    examples, topics = source.sample(), {story["id"]: story["labels"][0] for story in STORIES}
    truth = np.array([[topics[example.document.id] == "space"] for example in examples])
    (query,) = class_queries(source, examples, ["space"], truth).values()
    assert "about.concept_ids" in {field for field, _, _, weight in query["clauses"] if weight > 0}
    assert "rocket" in {term for _, term, _, weight in query["clauses"] if weight > 0}


def test_the_terms_shown_are_those_of_many_members_and_not_a_misfits():
    clauses = [("about.keyphrases", phrase, 0) for phrase in ("COBOL", "patients", "rats", "program")]
    members = [[0, 1, 1, 0]] * 20 + [[0, 1, 0, 0]] * 10 + [[0, 0, 1, 0]] * 5 + [[1, 0, 0, 1]] * 3
    matched = sparse.csr_array(np.array(members + [[0, 0, 0, 1]] * 100, float))
    (query,) = learn_queries(clauses, matched, np.arange(matched.shape[0])[:, None] < len(members))
    assert leading_terms(query) == ["patients", "rats", "COBOL"]


def test_the_analysers_terms_are_shown_only_for_want_of_phrases():
    words = [["about.concept_ids", "c1", 0, 1], ["text", "lt", 0, 1]]
    assert leading_terms({"clauses": [*words, ["about.keyphrases", "merger", 0, 1]]}) == ["merger"]
    assert leading_terms({"clauses": words}) == ["lt"]


def test_classes_from_names_alone_have_queries(engine, index):
    define(engine, index, {story["labels"][0]: Seeds() for story in STORIES})
    classes = Classes(engine, index)
    documents = [Document(story["id"], story["title"], (story["text"],)) for story in STORIES]
    given = list(zip(documents, Enricher.load(engine, index).describe(documents), strict=True))
    assert len(classes.labels) == 6
    for label in classes.labels:
        found = {hit["_id"] for hit in scan(engine, index, classes.query(label), source=False)}
        members = {document.id for document, about in given if label in about.get("labels", ())}
        assert members and len(found ^ members) <= 2


def test_no_query_holds_a_word_that_was_blocked_after_training_or_before(engine, index):
    def blocked_terms():
        return {
            t
            for t in terms(engine, index, "energy")
            if t in ("natur", "ga") or "barrel" in t or "natural gas" in t
        }

    def matched():
        return {
            hit["_id"] for hit in scan(engine, index, Classes(engine, index).query("energy"), source=False)
        }

    train(engine, index, "labels")
    assert {"barrel", "ga"} <= blocked_terms()
    enrich(engine, index, workers=1, curation={"blocked": BLOCKED})
    assert not blocked_terms() and matched()
    report = train(engine, index, "labels")
    stored = ExampleSource(engine, index, SILENT).store.read("class-queries").decode()
    assert "barrel" not in f"{stored} {report['classes']}".lower() and '"ga"' not in stored
    assert matched() == {story["id"] for story in STORIES if story["labels"] == ["energy"]}


@pytest.mark.parametrize(
    ("term", "is_value", "is_barred"),
    [
        ("OIL companies", True, True),
        ("big oil company shares", True, True),
        ("crude oil", True, False),
        ("oil", False, True),
        ("zurich's", False, True),
        ("soil", False, False),
    ],
)
def test_a_block_list_bars_a_phrase_in_a_value_and_its_words_in_a_text(term, is_value, is_barred):
    assert BlockList(["oil company", "Zürich", "--"]).bars(term, is_value) == is_barred
