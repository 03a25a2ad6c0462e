"""An enrichment with things that a person made, and the check that they are all still there."""

from enriching import sources

from aboutness.engine.state.store import Store
from aboutness.engine.status import status
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.mappings.settings import Curation, Entry
from aboutness.plugin import Collection

CURATION = Curation(blocked=("oil prices",), thesaurus=(Entry("cereals", ("wheat exports",)),))


def curated(engine, name, **where):
    enrich(engine, name, top=3, curation=CURATION, **(where or {"in_place": True}))
    Store(engine, where.get("into", name)).attach("notes", b"kept")
    enrich(engine, where.get("into", name))


def assert_whole(engine, name):
    """Every document has the fields of a model with what `curated` made, and can be found by them."""
    store, found = Store(engine, name), sources(engine, name)
    assert (store.settings().top, store.settings().curation, store.read("notes")) == (3, CURATION, b"kept")
    enricher = Enricher.load(engine, name)
    assert [id for id, source in found.items() if source["about"] != enricher.about(source)] == []
    progress = status(engine, name)
    assert (progress.enriched, progress.lag) == (len(found), 0)
    assert Collection(engine, name).search("").facets["keyphrase"]
