"""Workers share the work of learning, and change nothing that is learned."""

from functools import partial

from aboutness.engine.state.store import Store
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.corpus.corpus import batches
from aboutness.ingest.review import review
from aboutness.ingest.text.analysis import Analyser


def test_two_workers_analyse_the_sample_and_learn_what_one_process_does(engine, scratch, monkeypatch):
    for module in ("classifier.sample", "clusters.finding"):
        monkeypatch.setattr(f"aboutness.ingest.{module}.batches", partial(batches, characters=10_000))
    analysed, analyse = [], Analyser.analyse

    def recorded(analyser, documents, fields=None):
        analysed.extend(document.id for document in documents if document.id)
        return analyse(analyser, documents, fields)

    def learned(workers):
        analysed.clear()
        train(engine, scratch, "labels", "split:train", workers=workers)
        listed = review(engine, scratch, workers=workers)
        clusters, _ = cluster(engine, scratch, 6, workers=workers)
        return listed, clusters, Store(engine, scratch).attachments(), bool(analysed)

    monkeypatch.setattr(Analyser, "analyse", recorded)
    *alone, is_analysed_here = learned(1)
    assert all(alone) and is_analysed_here
    monkeypatch.setattr("aboutness.ingest.classification.clauses._REQUEST_CHARACTERS", 2000)
    assert learned(2) == (*alone, False)
