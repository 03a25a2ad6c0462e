"""Labelled stories for an index, and reading back what was written to it."""

from enriching import sources
from samples import TOPICS, news

from aboutness.engine.rest.scan import refresh, scan

TRUTH = {story["id"]: story["labels"] for story in news(180)}
FIELDS = {"title_field": "title", "text_fields": ("text",), "workers": 1}


def stories():
    """The last third has a label that must not be learned. Each has its topic in other forms too."""
    for n, story in enumerate(news(180)):
        (topic,) = story["labels"]
        yield story | {
            "labels": [topic] if n < 120 else ["leaked"],
            "split": "train" if n < 120 else "test",
            "meta": {
                "code": n % 6 if n < 160 else float(n % 6),
                "desk": topic.upper() if n < 6 else topic.title(),
            },
            "lonely": topic if n else "only one",
            "joined": topic if n > 3 else f"{min(TOPICS)}#{topic}",
            "constant": "news",
            "listed": str([topic] if n % 7 else []),
            "unlisted": "[]",
        }


def written(engine, index, field):
    return {id: source["about"].get(field) for id, source in sources(engine, index).items()}


def matches(engine, index, query):
    refresh(engine, index)
    return {hit["_id"] for hit in scan(engine, index, query, source=False)}


def members(topic):
    return {id for id, labels in TRUTH.items() if topic in labels}


def overlap(found, wanted):
    return len(found & wanted) / len(found | wanted)
