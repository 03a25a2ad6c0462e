"""Records what a release stores, and the fields that it gives, as tests/stored/format-N.zip.

Run it once for each format, with that release installed and $ABOUTNESS_URL set. It uses only public names.
A recording is never made again: users' stores are not either.
"""

import json
import sys
import zipfile
from dataclasses import asdict
from pathlib import Path

from aboutness.engine.connection import Engine
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.load import load_records
from aboutness.mappings import FORMAT
from aboutness.mappings.settings import Curation, Entry
from aboutness.plugin import Classes, Collection

HERE = Path(__file__).parent
STEM = "recorded-store"
CURATION = Curation(
    blocked=("soil erosion",),
    aliases=(("agriculture ministry", "Ministry of Agriculture"), ("heart attack", "myocardial infarction")),
    thesaurus=(Entry("energy", id="e"), Entry("solar energy", ("solar power",), ("energy",), "e1")),
    ceiling=0.7,
)
READ = {"title_field": "title", "text_fields": ("text",), "label_field": "labels", "workers": 1}
ENRICHMENTS = {
    "ranker": {
        "in_place": True,
        "top": 12,
        "learn_from": "keywords",
        "extra_fields": ("title_words", "first_sentence_words", "domain_terms"),
        "curation": CURATION,
    },
    "papers": {
        "into": f"{STEM}-papers-copy",
        "keyphrases": "basic",
        "vocabulary": "tf-df",
        "parameters": {"tf-df": 0.02},
    },
}


def record(engine, name, stories, probes):
    index, options = f"{STEM}-{name}", ENRICHMENTS[name]
    load_records(engine, index, stories)
    enrich(engine, index, **READ, **options)
    destination, classes = options.get("into", index), {}
    if options.get("in_place"):
        train(engine, index)
        classify(engine, index)
        cluster(engine, index, count=6, workers=1)
        trained = Classes(engine, index)
        classes = {label: trained.query(label) for label in trained.labels}
    enricher, collection = Enricher.load(engine, destination), Collection(engine, destination)
    engine.request("POST", f"/*{index}*/_refresh", params={"expand_wildcards": "all"})
    return {
        "source": index,
        "destination": destination,
        "concepts": [asdict(concept) for concept in collection.concepts()],
        "class_queries": classes,
        "probes": [{"source": probe, "about": enricher.about(probe)} for probe in probes],
        "indices": dump_and_delete(engine, f"*{index}*"),
    }


def dump_and_delete(engine, pattern):
    indices = {}
    for name, index in engine.request("GET", f"/{pattern}", params={"expand_wildcards": "all"}).items():
        hits = engine.search(name, {"size": 10_000, "sort": ["_seq_no"]})["hits"]["hits"]
        indices[name] = {
            "uuid": index["settings"]["index"]["uuid"],
            "mappings": index["mappings"],
            "documents": {hit["_id"]: hit["_source"] for hit in hits},
        }
        engine.request("DELETE", f"/{name}")
    return indices


if __name__ == "__main__":
    sys.path.append(str(HERE.parent))
    from samples import TOPICS, news

    stories = news(120)
    for story in stories:
        topic = TOPICS[story["labels"][0]]
        phrases = "|".join((topic.themes, topic.terms, topic.actors)).replace("|the ", "|").split("|")
        story["keywords"] = [phrase for phrase in phrases if phrase in story["text"]]
    probes = json.loads((HERE / "probes.json").read_bytes())
    probes += [{"title": story["title"], "text": story["text"]} for story in stories[:12]]
    recorded = {name: record(Engine(), name, stories, probes) for name in ENRICHMENTS}
    with zipfile.ZipFile(HERE / f"format-{FORMAT}.zip", "x", zipfile.ZIP_LZMA) as file:
        for name, recording in recorded.items():
            file.writestr(f"{name}.json", json.dumps(recording))
