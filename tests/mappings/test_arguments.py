"""A bare string where a list is expected is one item or is refused. It is never its letters."""

import pytest
from saving import save

from aboutness.errors import InputError
from aboutness.ingest.classification.train import Seeds
from aboutness.ingest.extract import extract
from aboutness.ingest.readers import read_documents
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Curation, Entry, Settings


def test_a_string_is_one_item(tmp_path):
    assert Entry("a", "bc", "de") == Entry("a", ("bc",), ("de",))
    assert Seeds("wind", "12") == Seeds(("wind",), ("12",))
    assert Document("1", "", "Wind", "ab", "cd") == Document("1", "", ("Wind",), ("ab",), ("cd",))
    changed = Settings().changed(text_fields="body", extra_fields="entities", curation={"blocked": "policy"})
    assert changed == Settings(None, ("body",), extra_fields=("entities",), curation=Curation(("policy",)))
    [document] = read_documents(save(tmp_path / "a.csv", "story,text\nWind,no\n"), text_fields="story")
    assert document.texts == ("Wind",)


def test_a_blocked_string_blocks_that_phrase():
    text = "The policy covers heat pumps."
    assert "policy" in extract(text)[0]
    assert "policy" not in extract(text, curation=Curation(blocked="policy"))[0]


@pytest.mark.parametrize("given", [{"aliases": "ab"}, {"aliases": ("TV", "PC")}, {"thesaurus": "terms.ttl"}])
def test_a_string_that_cannot_be_an_item_is_refused(given):
    with pytest.raises(InputError, match="Give"):
        Curation(**given)
