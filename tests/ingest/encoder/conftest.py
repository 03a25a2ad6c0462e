"""A real small model, fetched from the hub, and a cache of vectors that starts empty."""

import pytest

from aboutness.ingest.encoder.encoder import Encoder


@pytest.fixture(scope="module", autouse=True)
def vectors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("aboutness.ingest.encoder.vector_cache.vectors_folder", lambda: folder)
        yield folder


@pytest.fixture(scope="session")
def encoder():
    return Encoder.pinned("Xenova/all-MiniLM-L6-v2")
