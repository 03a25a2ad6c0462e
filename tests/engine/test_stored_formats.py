"""What an earlier release stored must open whole. Never write a file of tests/stored again: add one."""

import zipfile
from pathlib import Path

import orjson
import pytest

from aboutness.ingest.enricher import Enricher

STORY = {
    "title": "Wheat exports fall",
    "text": "Farmers say that drought has cut wheat exports. The agriculture ministry blames soil erosion.",
}


@pytest.mark.parametrize("version", [1])
def test_a_stored_model_gives_every_field(version):
    """Each is the store of `samples.news()`, enriched with a block and an alias, trained and clustered."""
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / f"format-{version}.zip") as stored:
        parts = {name: stored.read(name) for name in stored.namelist()}
    about = Enricher(parts).about(STORY)
    assert about["keyphrases"][0] == "wheat exports"
    assert "Ministry of Agriculture" in about["keyphrases"]
    assert "soil erosion" not in about["keyphrases"]
    assert "wheat exports" in about["concepts"]
    assert set(about["concept_paths"]) <= {concept["path"] for concept in orjson.loads(parts["concepts"])}
    assert "wheat" in about["vocabulary"]
    assert 0 < about["coherence"] < 1
    assert about["labels"] == ["farming"]
    assert about["cluster"]
    assert about["fingerprint"] == "cac5b3c6c37216e1"
