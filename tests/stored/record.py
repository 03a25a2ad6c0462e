"""Records what a release stores, and the fields that it gives, as tests/stored/format-N.zip.

Run it once for each format, with that release installed and $ABOUTNESS_URL set.
A released recording is never made again: users' stores are not either.
"""

import json
import sys
import zipfile
from dataclasses import asdict
from pathlib import Path

from aboutness.engine.connection import Engine
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import Seeds, define, train
from aboutness.ingest.correct import correct
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.load import load_records
from aboutness.mappings import FORMAT
from aboutness.mappings.edits import Add, Describe, Drop, Merge, Move, Pin, Rename, Restore, SetSynonyms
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
    # It has a second language, classes from their names, every kind of edit and a correction.
    "edited": {"in_place": True},
}


def edit(engine, index, document):
    editor = Editor(engine, index, workers=1)
    first, second, third, fourth = (concept.id for concept in editor.outline().concepts[:4])
    editor.apply(
        [
            Add("Industries", heading=True, concept="industries"),
            Add("transfer market", synonyms=("transfer fee",), description="Clubs buy players."),
            Rename(first, "Front page"),
            SetSynonyms(first, ("Headlines",)),
            Describe(first, "What comes first."),
            Move(second, ("industries",)),
            Pin(1),
            Drop(third),
            Restore(third),
        ],
        author="editor",
    )
    editor.apply([Merge(fourth, third)])
    editor.undo()
    correct(engine, index, document, add_keyphrases=["front-page story"], add_concepts=["Front page"])


def record(engine, name, stories, probes):
    index, options = f"{STEM}-{name}", ENRICHMENTS[name]
    load_records(engine, index, stories)
    enrich(engine, index, **READ, **options)
    destination, classes = options.get("into", index), {}
    if name == "edited":
        edit(engine, index, stories[0]["id"])
    if options.get("in_place"):
        if name == "edited":
            define(engine, index, {"sport": Seeds(), "power": Seeds(description="oil, gas and electricity")})
        else:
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
        "history": [changeset.to_json() for changeset in Editor(engine, destination).log.history()],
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
    from multilingual import notes
    from samples import TOPICS, news

    stories = news(120)
    for story in stories:
        topic = TOPICS[story["labels"][0]]
        phrases = "|".join((topic.themes, topic.terms, topic.actors)).replace("|the ", "|").split("|")
        story["keywords"] = [phrase for phrase in phrases if phrase in story["text"]]
    probes = json.loads((HERE / "probes.json").read_bytes())
    probes += [{"title": story["title"], "text": story["text"]} for story in stories[:12]]
    german = [{"id": note["id"], "text": note["text"]} for note in notes("de", 48)]
    probes += german[45:]
    recorded = {
        name: record(Engine(), name, stories + german[:45] * (name == "edited"), probes)
        for name in ENRICHMENTS
    }
    with zipfile.ZipFile(HERE / f"format-{FORMAT}.zip", "x", zipfile.ZIP_LZMA) as file:
        for name, recording in recorded.items():
            file.writestr(f"{name}.json", json.dumps(recording))
