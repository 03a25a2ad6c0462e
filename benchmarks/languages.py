"""Detecting languages: how often it is right, what mixing costs the keyphrases, and the CPU time.

Classes and time use the engine at $ABOUTNESS_URL, or else the local node, and delete what they make there.
"""

import subprocess
import sys
import time
from pathlib import Path

from aboutness.engine.connection import Engine
from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.train import train
from aboutness.ingest.corpus.corpus import MemoryCorpus, batches
from aboutness.ingest.detection.mixed_batch import MixedBatch
from aboutness.ingest.detection.prior import LanguagePrior, estimate_prior
from aboutness.ingest.enrich import enrich
from aboutness.ingest.extract import extract
from aboutness.ingest.readers import read_curation
from aboutness.mappings.document import Document

from .corpora import documents, f1_at, parser, print_markdown, records
from .enrich import loaded
from .measuring import command_cpu_seconds

MIXED = "debian-mixed"
ENGLISH = ("banking77", "stackoverflow", "reuters")
THESAURUS = Path(__file__).with_name("software-thesaurus.csv")  # Written by a model.
WITH_KEYPHRASES = {"en": "inspec", "fr": "wikinews-fr"}


def detected(some):
    corpus = MemoryCorpus(some)
    return corpus.languages(estimate_prior(corpus.census, ())[0])


def detection(folder):
    def row(name, some, gold):
        wrong = sum(found != code for found, code in zip(detected(some), gold, strict=True) if found)
        return name, f"{len(some):,}", wrong, f"{1 - wrong / len(some):.2%}"

    mixed = records(folder, MIXED)
    gold = [one["language"] for one in mixed]
    titles = [Document(one.id, one.title) for one in documents(mixed)]
    rows = [row(MIXED, documents(mixed), gold), row(f"{MIXED}, titles alone", titles, gold)]
    for name in ENGLISH:
        some = documents(records(folder, name))
        rows.append(row(name, some, ["en"] * len(some)))
    print_markdown(["Corpus", "Documents", "Wrong", "Right"], rows)


def keyphrases(folder):
    parts = {code: records(folder, name) for code, name in WITH_KEYPHRASES.items()}
    together = iter(extract([one for rows in parts.values() for one in documents(rows)]))
    table = []
    for code, rows in parts.items():
        gold = [row["keyphrases"] for row in rows]
        alone, mixed = extract(documents(rows), language=code), [next(together) for _ in rows]
        table.append((WITH_KEYPHRASES[code], *(f"{f1_at(found, gold):.2f}" for found in (alone, mixed))))
    print_markdown(["Corpus", "F1@10 alone", "Mixed"], table)


def enriching_seconds(engine, rows, *options):
    """Of CPU, for the whole command in one process."""

    with loaded(engine, [{"title": row["title"], "text": row["text"]} for row in rows]) as index:
        command = ["enrich", index, "--in-place", "--workers", "1", *options]
        before = command_cpu_seconds()
        subprocess.run([sys.executable, "-m", "aboutness", *command], check=True, capture_output=True)
        return command_cpu_seconds() - before


def detecting_seconds(rows):
    """Without cleaning the text, which the analysis takes over. Nor is loading counted."""
    MixedBatch([Document("", "Wärmepumpen nutzen die Energie aus der Luft.")]).languages(LanguagePrior())
    mixed = list(map(MixedBatch, batches(documents(rows))))
    before = time.process_time()
    for batch in mixed:
        batch.languages(LanguagePrior())
    return time.process_time() - before


def cpu_time(folder):
    engine, table = Engine(), []
    for name in ENGLISH:
        whole, detecting = enriching_seconds(engine, rows := records(folder, name)), detecting_seconds(rows)
        table.append((name, whole, f"{detecting:.2f}", f"{detecting / whole:.1%}"))
    print_markdown(["Corpus", "Enriching, CPU s", "Detecting", "Share"], table)

    mixed = records(folder, MIXED)
    codes = sorted({row["language"] for row in mixed})
    parts = (
        enriching_seconds(engine, [row for row in mixed if row["language"] == code], "--language", code)
        for code in codes
    )
    print_markdown(
        [f"{MIXED}, CPU s", "Its parts, one by one"], [(enriching_seconds(engine, mixed), sum(parts))]
    )


def classes(folder):
    """Learned from English documents, and carried over by a thesaurus. Abstaining counts as wrong."""
    engine = Engine()
    sources = [
        {"title": row["title"], "text": row["text"], "section": row["labels"][0], "gold": row["language"]}
        for row in records(folder, MIXED)
    ]
    with loaded(engine, sources) as index:
        enrich(engine, index, in_place=True, workers=1, curation=dict(read_curation(thesaurus=THESAURUS)))
        train(engine, index, "section", "gold:en")
        classify(engine, index, workers=1)
        refresh(engine, index)
        rest = [hit["_source"] for hit in scan(engine, index) if hit["_source"]["gold"] != "en"]
    right = sum((one["about"].get("labels") or [None])[0] == one["section"] for one in rest)
    print_markdown(["Documents in other languages", "Right %"], [(len(rest), 100 * right / len(rest))])


PARTS = {"detection": detection, "keyphrases": keyphrases, "classes": classes, "time": cpu_time}


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=PARTS, action="append", help="all of them unless named")
    chosen = arguments.parse_args()
    for name in chosen.part or PARTS:
        PARTS[name](chosen.corpora)


if __name__ == "__main__":
    main()
