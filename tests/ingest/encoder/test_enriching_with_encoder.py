"""`--encoder` on a real engine: the tree, the classes and the clusters."""

import json
from collections import Counter

import numpy as np
import pytest
from samples import news

from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import define, train
from aboutness.ingest.classifier.supervision import Seeds
from aboutness.ingest.core.packing import unpack
from aboutness.ingest.encoder.runtimes import _OnnxRuntime
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.progress import Progress

STORIES = [story | {"known": story["labels"] if n < 18 else None} for n, story in enumerate(news(120))]


class Steps(Progress):
    def __init__(self):
        self.done, self.step = Counter(), ""

    def start(self, step, total=None):
        self.step = step

    def advance(self, amount=1):
        self.done[self.step] += amount


@pytest.fixture(scope="module")
def enriched(engine, make_index, encoder):
    """The index, the texts that were encoded for it, and the progress that was shown."""
    index, encoded, steps, real = make_index(STORIES), Counter(), Steps(), _OnnxRuntime.encode

    def counting(self, texts, are_queries):
        encoded.update(text for text in texts if len(text) > 100)
        return real(self, texts, are_queries)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_OnnxRuntime, "encode", counting)
        fields = {"title_field": "title", "text_fields": ("text",)}
        enrich(engine, index, in_place=True, workers=1, encoder=encoder.name, progress=steps, **fields)
        train(engine, index, "known")
        classify(engine, index, workers=1)
        cluster(engine, index, 6, workers=1)
    return index, encoded, steps


def purity(engine, index, value):
    refresh(engine, index)
    pairs = Counter(
        (value(hit["_source"]["about"]), *hit["_source"]["labels"]) for hit in scan(engine, index)
    )
    return sum(count for _, count in pairs.most_common(6)) / len(STORIES)


def test_it_places_documents_in_the_tree_the_classes_and_the_clusters(engine, enriched, encoder):
    index, _, _ = enriched
    assert purity(engine, index, lambda about: str(about["concept_paths"][:1])) > 0.9
    assert purity(engine, index, lambda about: str(about.get("labels"))) > 0.9
    assert purity(engine, index, lambda about: about["cluster_id"]) > 0.9
    stored = Enricher.load(engine, index).parts
    assert all(encoder.checksum in pins(stored[part]) for part in ("concept-tree", "classifier", "clusters"))


def pins(part):
    return [json.loads(array.tobytes()) for name, array in unpack(part).items() if "encoder/checksum" in name]


def test_each_document_is_encoded_once_and_progress_is_shown(enriched):
    _, encoded, steps = enriched
    assert list(encoded.values()) == [1] * len(STORIES)
    assert steps.done["Encoding"] == len(STORIES)


def test_status_names_it(enriched, encoder, run):
    assert encoder.name in run("status", enriched[0], code=0).stdout


def test_another_processors_rounding_rewrites_nothing(engine, enriched, tmp_path, monkeypatch):
    real, random = _OnnxRuntime.encode, np.random.default_rng(0)

    def noisy(self, texts, are_queries):
        vectors = real(self, texts, are_queries)
        return vectors + random.normal(0, 1e-6 * vectors.std(), vectors.shape).astype(np.float32)

    monkeypatch.setattr("aboutness.ingest.encoder.vector_cache.vectors_folder", lambda: tmp_path)
    monkeypatch.setattr(_OnnxRuntime, "encode", noisy)
    assert enrich(engine, enriched[0], refit=True, workers=1).written == 0
    assert list(tmp_path.iterdir())


def test_names_alone_make_classes(engine, enriched):
    index, _, _ = enriched
    define(engine, index, {story["labels"][0]: Seeds() for story in STORIES})
    classify(engine, index, workers=1)
    assert purity(engine, index, lambda about: str(about.get("labels"))) > 0.9


def test_classes_and_clusters_keep_their_own_encoder_when_the_tree_gives_it_up(engine, enriched, run):
    index, _, _ = enriched
    run("enrich", index, "--encoder", "none", "--workers", "1", code=0)
    assert Enricher.load(engine, index).model.main.encoder is None
    assert purity(engine, index, lambda about: str(about.get("labels"))) > 0.9
    assert purity(engine, index, lambda about: about["cluster_id"]) > 0.9
