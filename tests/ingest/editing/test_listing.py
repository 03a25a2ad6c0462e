"""What a file asks for, against an outline."""

from aboutness.ingest.editing.listing import Listed, Listing, edits_towards
from aboutness.ingest.editing.outline import Outline, OutlineConcept
from aboutness.mappings.edits import Move


def test_a_new_heading_is_in_the_language_of_what_it_groups():
    tops = [OutlineConcept(code, "Sport", "learned", code, [], "", 1) for code in ("en", "de")]
    heading = Listed("", "Gruppe")
    listed = [Listed("", "Sport", "en", "en"), heading, Listed("", "Sport", "de", parents=[heading])]
    added, moved = edits_towards(Outline(0, 0, ["en", "de"], tops, []), Listing("", listed))
    assert (added.language, moved) == ("de", Move("de", (added.concept,)))
