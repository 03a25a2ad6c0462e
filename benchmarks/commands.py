"""Every command as a process, on small and large indices and on short and long texts."""

import os
import sys
import tempfile
import time
from datetime import date, timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import orjson
import urllib3

from aboutness.engine.connection import Engine
from aboutness.ingest.enricher import Enricher

from .corpora import parser, print_markdown, records
from .enrich import loaded, process_seconds
from .peers import whole_text, yake_rust
from .search import milliseconds, serving

TREE = "tree.yaml"
FIELDS = {"labels": {"type": "keyword"}, "date": {"type": "date"}}
REQUESTS = 20
ON_AN_INDEX = [
    "preview",
    "enrich --in-place",
    "enrich",
    "status",
    "facets flow",
    "concepts",
    "terms",
    "terms --method coherence",
    "terms --method d2 --label-field labels",
    "vocabulary",
    "vocabulary --method entropy",
    "train --label-field labels",
    "classify",
    "cluster",
    "trends",
    "review",
    "correct 0 --add-keyphrase benchmark",
    f"concepts --export {TREE}",
    f"concepts --apply {TREE} --dry-run",
    f"concepts --apply {TREE}",
    "history",
    "undo",
    "export model.zip",
    "import model.zip --yes",
]


def collections(folder, large):
    """None of this text was tuned on. A large collection is made by pairing abstracts in new ways."""
    abstracts = records(folder, "classic4") + [
        row | {"labels": ["genia"]} for row in records(folder, "genia")
    ]
    reports = [row["text"] for row in records(folder, "fao780")]

    def source(row, text):
        return {"title": row["title"] or "", "text": text, "labels": row["labels"]}

    def paired(count):
        others = (abstracts[(n + 1 + n // len(abstracts)) % len(abstracts)]["text"] for n in range(count))
        rows = islice(cycle(abstracts[n * 7919 % len(abstracts)] for n in range(len(abstracts))), count)
        return [source(row, f"{row['text']} {other[:300]}") for row, other in zip(rows, others, strict=True)]

    yield "100 abstracts", paired(100)
    yield f"{large // 10:,} abstracts", paired(large // 10)
    yield f"{large:,} abstracts", paired(large)
    lines = [row for row in abstracts if row["title"]]
    yield f"{len(lines):,} lines", [source(row, row["title"]) | {"title": ""} for row in lines]
    books = ["\n\n".join(reports[at::30]) for at in range(30)]
    yield "30 books", [{"title": "", "text": book, "labels": [str(n % 2)]} for n, book in enumerate(books)]


def dated(sources):
    """Over a year."""
    return (
        one | {"date": str(date(2024, 1, 1) + timedelta(n * 366 // len(sources)))}
        for n, one in enumerate(sources)
    )


def rename_first_concept(file):
    file.write_text(file.read_text("utf-8").replace("\n  - name: ", "\n  - name: new ", 1), "utf-8")


def command_seconds(index):
    with tempfile.TemporaryDirectory() as scratch:
        for verb, *rest in map(str.split, ON_AN_INDEX):
            yield f"{process_seconds(verb, index, *rest, cwd=scratch):.2f}"
            if "--export" in rest:
                rename_first_concept(Path(scratch, TREE))


def one_document(engine, index, sources):
    """The first call of each way to analyse new text, which loads the model, and the median of later ones."""
    with serving(index) as url:

        def post(source):
            reply = urllib3.request("POST", f"{url}/api/enrich", json=source, timeout=60)
            assert reply.status == 200, reply.data

        enricher = cache(lambda: Enricher.load(engine, index))
        for analyse in (lambda source: enricher().about(source)), post:
            first, *later = (milliseconds(analyse, source) for source in sources[:REQUESTS])
            yield from (first, median(later))


def index_tables(folder, large):
    engine, seconds, calls = Engine(), {}, {}
    for name, sources in collections(folder, large):
        with loaded(engine, dated(sources), FIELDS) as index:
            seconds[name] = list(command_seconds(index))
            calls[name] = list(one_document(engine, index, sources))
    names = (f"`{line}`" for line in ON_AN_INDEX)
    print_markdown(["seconds", *seconds], zip(names, *seconds.values(), strict=True))
    names = (f"`{way}`, {when}" for way in ("Enricher.about", "/api/enrich") for when in ("first", "later"))
    print_markdown(["one document, ms", *calls], zip(names, *calls.values(), strict=True))


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def extract_table(folder):
    """Ours is a whole process, from reading the file to printing. The peer's is the extraction alone."""
    table, peer = [], yake_rust("en", top=10)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "documents.jsonl")
        for names, most in ((["reuters"], None), (["classic4", "genia", "quran"], None), (["genia"], 1)):
            rows = [row for name in names for row in records(folder, name)][:most]
            file.write_bytes(
                b"\n".join(orjson.dumps({"title": row["title"], "text": row["text"]}) for row in rows)
            )
            ours = process_seconds("extract", file, preexec_fn=one_core if sys.platform == "linux" else None)
            texts = [whole_text(row["title"], row["text"]) for row in rows]
            words, started = sum(len(text.split()) for text in texts), time.monotonic()
            for text in texts:
                peer(text)
            theirs = time.monotonic() - started
            rates = f"{words / ours:,.0f}", f"{words / theirs:,.0f}"
            table.append([", ".join(names), f"{len(rows):,}", f"{ours:.2f}", *rates, f"{theirs / ours:.2f}"])
    print_markdown(
        ["`extract`, one core", "documents", "seconds", "words a second", "yake-rust's", "ratio"], table
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=100_000, help="in the largest index")
    options = arguments.parse_args()
    print(f"`--help` takes {process_seconds('--help'):.2f} s.\n")
    extract_table(options.corpora)
    index_tables(options.corpora, options.documents)


if __name__ == "__main__":
    main()
