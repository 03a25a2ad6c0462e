"""What a file asks for, against an outline."""

import pytest
from saving import save

from aboutness.errors import InputError
from aboutness.ingest.editing.listing import Listed, Listing, edits_towards
from aboutness.ingest.editing.outline import Outline, OutlineConcept
from aboutness.ingest.editing.skos_file import read_skos_listing
from aboutness.ingest.editing.yaml_file import outline_as_yaml, read_yaml
from aboutness.ingest.readers.files import File
from aboutness.mappings.edits import Move
from aboutness.progress import SILENT

EMPTY = Outline(0, 0, ["en"], [], [])


def test_a_new_heading_is_in_the_language_of_what_it_groups():
    tops = [OutlineConcept(code, "Sport", "learned", code, [], "", 1) for code in ("en", "de")]
    heading = Listed("", "Gruppe")
    listed = [Listed("", "Sport", "en", "en"), heading, Listed("", "Sport", "de", parents=[heading])]
    added, moved = edits_towards(Outline(0, 0, ["en", "de"], tops, []), Listing("", listed))
    assert (added.language, moved) == ("de", Move("de", (added.concept,)))


def added(name, kind, *children, **details):
    return OutlineConcept(f"added-{name}", name, kind, "en", [], "", 0, list(children), **details)


def exported(tmp_path, *tops):
    text = outline_as_yaml(Outline(0, 0, ["en"], list(tops), []), "")
    return read_yaml(File(save(tmp_path / "tree.yaml", text), SILENT))


def test_an_export_adds_concepts_and_headings_again_as_they_were_and_parents_first(tmp_path):
    deep = added("a", "added", added("b", "heading", added("shared", "heading", is_repeat=True)))
    listing = exported(tmp_path, deep, added("z", "heading", added("shared", "heading")))
    assert [(one.label, one.heading, one.parents) for one in edits_towards(EMPTY, listing)] == [
        ("a", False, ()),
        ("b", True, ("added-a",)),
        ("z", True, ()),
        ("shared", True, ("added-b", "added-z")),
    ]


def test_a_concept_listed_below_itself_is_refused(tmp_path):
    with pytest.raises(InputError, match="broader than itself"):
        exported(
            tmp_path, added("top", "added", added("a", "added", added("b", "added", added("a", "added"))))
        )


def test_parents_that_share_a_label_in_skos_keep_their_own_children(tmp_path):
    turtle = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:a> s:prefLabel "Finance" . <urn:c> s:prefLabel "Banks" ; s:broader <urn:a> .
        <urn:b> s:prefLabel "Rivers" . <urn:d> s:prefLabel "Banks" ; s:broader <urn:b> .
        <urn:e> s:prefLabel "Loans" ; s:broader <urn:c> ."""
    loans = read_skos_listing(File(save(tmp_path / "tree.ttl", turtle), SILENT), EMPTY).concepts[-1]
    assert (loans.label, loans.parents[0].parents[0].label) == ("Loans", "Finance")
