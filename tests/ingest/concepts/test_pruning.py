"""Concepts are judged by the documents that were filed under them."""

from unittest.mock import patch

import numpy as np
import pytest
from help_desk import messages
from trees import described, fitted, tree_of

from aboutness.ingest.concepts import stage
from aboutness.ingest.concepts.fitting import TreeBuilder
from aboutness.ingest.concepts.outline import Branch
from aboutness.ingest.concepts.pruning import prune_subjects, prune_terms
from aboutness.ingest.corpus.corpus import sample_rank
from aboutness.mappings.document import Document

TOPICS, DOCUMENTS = messages(["virtual card", "lost card", "card", "password", "pension", "mortgage"])
SAMPLED = np.array(TOPICS)[np.argsort([sample_rank(document.id) for document in DOCUMENTS])]


@pytest.fixture(scope="module")
def placed():
    with patch.object(TreeBuilder, "build", autospec=True, side_effect=TreeBuilder.build) as build:
        fitted(DOCUMENTS)
    return build.call_args.args[0].placed


def about(*topics):
    return np.flatnonzero(np.isin(SAMPLED, topics))


def concept(placed, form, documents=None, *children):
    key = int(placed.pool.keys[placed.pool.forms.index(form)])
    return Branch(key, form, [] if documents is None else [documents], list(children))


def pruned_below_card(placed, *children):
    top = concept(placed, "card", about("card"), *children)
    members = top.members
    prune_subjects(placed, [top], {one: one.members for one in top.walk()})
    assert np.array_equal(top.members, members)
    return [child.form for child in top.children]


def test_a_subject_that_is_no_part_of_its_parent_goes_and_leaves_its_documents(placed):
    kinds = [concept(placed, name, about(name)) for name in ("virtual card", "password")]
    assert pruned_below_card(placed, *kinds) == ["virtual card"]


def test_a_name_that_is_untrue_of_its_documents_goes(placed):
    assert pruned_below_card(placed, concept(placed, "virtual card", about("lost card"))) == []


def test_a_name_that_is_as_much_said_of_the_rest_of_its_parent_goes(placed):
    some, others = np.split(about("virtual card"), [15])
    top = concept(placed, "card", np.append(about("card"), others), concept(placed, "virtual card", some))
    prune_subjects(placed, [top], {one: one.members for one in top.walk()})
    assert not top.children


def test_a_subject_of_an_earlier_tree_is_not_judged_again(placed):
    kept = concept(placed, "password", about("password"))
    kept.is_kept = True
    assert pruned_below_card(placed, kept) == ["password"]


def test_a_top_subject_takes_the_name_that_is_true_of_what_it_holds(placed):
    top = concept(placed, "pension", np.append(about("mortgage"), about("pension")[:5]))
    prune_subjects(placed, [top], {top: top.members})
    assert top.form == "mortgage"


def test_a_term_goes_if_its_documents_do_not_use_the_term_above_it(placed):
    terms = {concept(placed, name): about(name) for name in ("virtual card", "pension")}
    card = concept(placed, "card", about("card", "virtual card", "pension"), *terms)
    top = concept(placed, "mortgage", about("mortgage"), card)
    prune_terms(placed, [top], {top: top.members, card: card.members} | terms)
    assert [child.form for child in card.children] == ["virtual card"]


def test_a_term_that_cuts_across_the_subjects_beside_it_goes(placed):
    for documents, left in (about("lost card"), 2), (about("lost card", "virtual card"), 1):
        subject, term = concept(placed, "virtual card", about("virtual card")), concept(placed, "lost card")
        top = concept(placed, "card", about("card", "lost card"), subject, term)
        prune_terms(placed, [top], {top: top.members, subject: subject.members, term: documents})
        assert len(top.children) == left


def test_a_tree_grown_from_a_part_of_the_sample_still_counts_the_whole_collection(monkeypatch):
    monkeypatch.setattr(stage, "_MOST_DOCUMENTS", 240)
    model = fitted(DOCUMENTS)
    counted = sum(one["documents"] for one in tree_of(model) if not one["parent"])
    assert counted == pytest.approx(
        sum(bool(one["concepts"]) for one in described(model, DOCUMENTS)), rel=0.1
    )


def test_a_small_top_subject_that_is_a_person_holds_only_the_documents_that_name_them():
    text = "{} spoke and then resigned."
    more = [Document(f"more-{number}", "", (text.format("Boris Johnson"),)) for number in range(8)]
    asked = [Document("", "", (text.format(who),)) for who in ("Boris Johnson", "Boris Yeltsin")]
    model = fitted(DOCUMENTS + more)
    named, other = described(model, asked)
    assert named["concept_paths"][0] == "Boris Johnson"
    assert not other["concepts"]
