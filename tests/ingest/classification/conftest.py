"""Enriched indices of the labelled stories."""

import pytest
from labelling import FIELDS, stories

from aboutness.ingest.enrich import enrich


@pytest.fixture(scope="module")
def enriched(engine, make_index):
    def make(mappings=None, settings=None):
        index = make_index(list(stories()), mappings, settings)
        enrich(engine, index, in_place=True, **FIELDS)
        return index

    return make


@pytest.fixture(scope="module")
def trained(enriched, run):
    index = enriched()
    run("train", index, "--label-field", "labels", "--query", "split:train", code=0)
    run("classify", index, code=0)
    return index


@pytest.fixture(scope="module")
def scratch(enriched):
    """For tests that each train it anew."""
    return enriched()
