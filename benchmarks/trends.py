"""Whether trends find known stories and nothing in shuffled dates, and how long they take.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import random
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from statistics import mean

import urllib3

from aboutness.engine.connection import Engine
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Collection, Dates

from .corpora import parser, print_markdown, records
from .enrich import loaded
from .measuring import milliseconds
from .search import CORPORA, commonest_concepts, serving, summary

STORIES = {
    "omicron": ("2021-11-25", "2021-12-01"),
    "Ukraine": ("2022-01-17", "2022-01-23"),
    "Roe": ("2022-06-24", "2022-06-30"),
}
SHUFFLES = 40
START = datetime(2023, 1, 1, tzinfo=UTC)
DAYS = 730
DATE = {"type": "date"}


def enrich_fully(engine, index):
    enrich(engine, index, in_place=True, title_field="title", text_fields=("text",))
    cluster(engine, index, 20)
    refresh(engine, index)


def story_row(collection, name, since, until):
    rising = collection.trends(dates=Dates(since, until, "date")).rising
    lines = [n for n, trend in enumerate(rising, 1) if re.search(rf"\b{name}\b", trend.label, re.IGNORECASE)]
    return (
        name,
        f"{since} to {until}",
        ", ".join(map(str, lines)) or "missed",
        "; ".join(t.label for t in rising),
    )


def quality(engine, folder):
    rows = records(folder, "headlines")
    dates = [row["date"] for row in rows]
    shuffles = {f"shuffled_{n}": random.Random(n).sample(dates, len(dates)) for n in range(SHUFFLES)}
    sources = [
        {"title": row["title"], "text": "", "date": row["date"]}
        | {name: d[n] for name, d in shuffles.items()}
        for n, row in enumerate(rows)
    ]
    with loaded(engine, sources, dict.fromkeys(("date", *shuffles), DATE)) as index:
        enrich_fully(engine, index)
        collection = Collection(engine, index)
        table = [story_row(collection, name, *week) for name, week in STORIES.items()]
        print_markdown(("story", "week", "its place", "all that rose"), table)
        weeks = [(None, None), *STORIES.values()]
        runs = [collection.trends(dates=Dates(*week, field)) for field in shuffles for week in weeks]
        silent = sum(not run.rising and not run.falling for run in runs)
        print(f"With dates shuffled, {silent} of {len(runs)} runs report nothing.\n")


def dated_sources(folder, documents):
    """Half of each class's documents come in one month, so that most periods have stories to gather."""
    chance = random.Random(0)
    months = defaultdict(lambda: chance.uniform(0, DAYS - 30))
    rows = [(name, row) for name in CORPORA for row in records(folder, name)]
    for name, row in islice(cycle(rows), documents):
        is_timely = row["labels"] and chance.random() < 0.5
        day = months[row["labels"][0]] + chance.uniform(0, 30) if is_timely else chance.uniform(0, DAYS)
        labels, date = row["labels"] if name == "reuters" else [], START + timedelta(days=day)
        yield {"title": row["title"] or "", "text": row["text"], "labels": labels, "date": date.isoformat()}


def time_service(engine, index):
    pool, lines = urllib3.PoolManager(retries=False), []
    queries = [concept.label for concept in commonest_concepts(Collection(engine, index))]

    def periods(days, shift):
        starts = ((START + timedelta(days=60 + shift + 6 * n)).date() for n in range(100))
        return [{"since": str(start), "until": str(start + timedelta(days - 1))} for start in starts]

    def requests(shift):
        with_queries = zip(periods(30, shift), queries, strict=False)
        return {
            "a week": periods(7, shift),
            "30 days": periods(30, shift),
            "30 days and a query": [period | {"q": words} for period, words in with_queries],
        }

    with serving(index) as url:

        def get(fields):
            reply = pool.request("GET", f"{url}/api/trends", fields=fields)
            assert reply.status == 200, reply.data
            lines.append(len(reply.json()["rising"]) + len(reply.json()["falling"]))

        # The last round is kept. Each has periods of its own, so no cache has their counts.
        for shift in range(3):
            rows = []
            for name, each in requests(shift).items():
                times = [milliseconds(get, fields) for fields in each]
                rows.append((name, len(times), mean(map(float, lines[-len(times) :])), *summary(times)))
    print_markdown(("/api/trends for", "requests", "stories, mean", "median, ms", "p95, ms"), rows)


def speed(engine, folder, documents):
    with loaded(engine, dated_sources(folder, documents), {"date": DATE}) as index:
        enrich_fully(engine, index)
        train(engine, index, "labels")
        refresh(engine, index)
        time_service(engine, index)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=100_000)
    arguments.add_argument("--only", choices=["quality", "speed"])
    options = arguments.parse_args()
    if options.only != "speed":
        quality(Engine(), options.corpora)
    if options.only != "quality":
        speed(Engine(), options.corpora, options.documents)


if __name__ == "__main__":
    main()
