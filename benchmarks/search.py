"""The service's response times, and facets against the engine's `significant_text`.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
The corpora are repeated as often as it takes to reach --documents.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from statistics import mean, median, quantiles

import urllib3
from prometheus_client.parser import text_string_to_metric_families

from aboutness.engine.connection import Engine
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import FACETS, Collection
from aboutness.plugin.counts.values import walk
from aboutness.plugin.requests.queries import text_query

from .corpora import parser, print_markdown, records
from .enrich import loaded
from .measuring import engine_cpu_seconds, milliseconds

CORPORA = ["reuters", "20newsgroups", "classic4", "inspec", "krapivin-abstracts", "genia", "www", "kdd"]
SHOWN = ["oil", "coffee", "interest rates", "takeover", "encryption", "space shuttle"]
QUERIES = 100
CLIENTS = 20


@contextmanager
def enriched(engine, folder, documents):
    """An index with every facet filled in. The classes are those of Reuters."""
    rows = [
        {
            "title": row["title"] or "",
            "text": row["text"],
            "labels": row["labels"] if name == "reuters" else [],
        }
        for name in CORPORA
        for row in records(folder, name)
    ]
    with loaded(engine, list(islice(cycle(rows), documents))) as index:
        enrich(engine, index, in_place=True, title_field="title", text_fields=("text",))
        train(engine, index, "labels")
        cluster(engine, index, 20)
        refresh(engine, index)
        yield index


@contextmanager
def serving(index):
    """The real command, in a process of its own. Gives its URL."""
    command = [sys.executable, "-m", "aboutness", "serve", index, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def summary(times):
    return median(times), quantiles(times, n=20)[-1]


def commonest_concepts(collection):
    """Their labels make hard queries: each matches many documents."""
    concepts = sorted((value for _, value in walk(collection.tree())), key=lambda value: -value.count)
    return concepts[:QUERIES]


def cpu_seconds(url, engine):
    """Those that the service and the engine have used so far."""
    metrics = text_string_to_metric_families(urllib3.request("GET", f"{url}/metrics").data.decode())
    ours = next(one.samples[0].value for one in metrics if one.name == "process_cpu_seconds")
    return ours, engine_cpu_seconds(engine)


def time_service(url, collection, concepts):
    pool, failures = urllib3.PoolManager(maxsize=CLIENTS, retries=False), []

    def get(fields, route="search"):
        if pool.request("GET", f"{url}/api/{route}", fields=fields).status != 200:
            failures.append(fields)

    def narrowed(words):
        facets = collection.search(words, size=0).facets
        return {"q": words} | {name: facets[name][0].value for name in ("concept", "cluster") if facets[name]}

    searches = {
        "a query": [{"q": concept.label} for concept in concepts],
        "a query, a concept and a cluster": [narrowed(concept.label) for concept in concepts],
        "a concept alone": [{"concept": concept.value} for concept in concepts],
    }
    # The engine's compiler is warmed on other requests than the timed ones, which no cache may answer.
    for page in 2, 3, 4:
        for fields in (fields for requests in searches.values() for fields in requests):
            get(fields | {"page": page})
    times = {name: [milliseconds(get, fields) for fields in requests] for name, requests in searches.items()}
    suggest = partial(get, route="suggest")
    times["/api/suggest"] = [milliseconds(suggest, {"q": concept.label[:3]}) for concept in concepts]
    before = cpu_seconds(url, collection.engine)
    with ThreadPoolExecutor(CLIENTS) as clients:
        crowd = clients.map(partial(milliseconds, get), searches["a query"] * 10)
        times[f"a query, {CLIENTS} clients at once"] = list(crowd)
    after, searched = cpu_seconds(url, collection.engine), len(searches["a query"]) * 10
    ours, theirs = (1000 * (now - then) / searched for now, then in zip(after, before, strict=True))
    print(
        f"With {CLIENTS} clients, a search takes {ours:.1f} ms of CPU here and {theirs:.1f} in the engine.\n"
    )
    rows = [(name, len(each), *summary(each)) for name, each in times.items()]
    print_markdown(("/api/search with", "requests", "median, ms", "p95, ms"), rows)
    print(f"Failed requests: {len(failures)}\n")


def significant_text(collection, words, sample=200):
    """As the engine's documentation advises: 200 documents, with repeated passages left out."""
    found = {"significant_text": {"field": "text", "size": 12, "filter_duplicate_text": True}}
    body = {
        "size": 0,
        "query": text_query(words, collection.settings()).to_dict(),
        "aggs": {"sample": {"sampler": {"shard_size": sample}, "aggs": {"words": found}}},
    }
    reply = collection.engine.search(collection.index, body, request_cache=False)
    return [bucket["key"] for bucket in reply["aggregations"]["sample"]["words"]["buckets"]]


def distinctive(collection, words):
    return [value.label for value in collection.search(words, size=0).distinctive["keyphrase"]]


def time_facets(collection, queries):
    phrases = Collection(collection.engine, collection.index, facets=[f for f in FACETS if f.candidates])
    contenders = {
        "significant_text, sample of 200": partial(significant_text, collection),
        "significant_text, sample of 100": partial(significant_text, collection, sample=100),
        "distinctive keyphrases": partial(distinctive, phrases),
        "all facets": partial(distinctive, collection),
    }
    for _ in "warming", "timed":
        rounds = [[milliseconds(each, words) for each in contenders.values()] for words in queries]
    times = dict(zip(contenders, zip(*rounds, strict=True), strict=True))
    theirs = mean(next(iter(times.values())))
    rows = [(name, *summary(each), mean(each), theirs / mean(each)) for name, each in times.items()]
    print_markdown(("facets", "median, ms", "p95, ms", "mean, ms", "times as fast"), rows)


def compare_values(collection):
    ways = distinctive, significant_text
    rows = [(words, *(", ".join(way(collection, words)[:7]) for way in ways)) for words in SHOWN]
    print_markdown(("query", "aboutness", "significant_text"), rows)


def measure(engine, index):
    collection = Collection(engine, index)
    concepts = commonest_concepts(collection)
    queries = [concept.label for concept in concepts]
    matches = median(collection.search(words, size=0).total for words in queries)
    print(f"{collection.search(size=0).total:,} documents; the median query matches {matches:,.0f}.\n")
    with serving(index) as url:
        time_service(url, collection, concepts)
    time_facets(collection, queries)
    compare_values(collection)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=100_000)
    arguments.add_argument("--index", help="measure this enriched index, with a 'text' field, and keep it")
    options = arguments.parse_args()
    engine = Engine()
    if options.index:
        return measure(engine, options.index)
    with enriched(engine, options.corpora, options.documents) as index:
        measure(engine, index)


if __name__ == "__main__":
    main()
