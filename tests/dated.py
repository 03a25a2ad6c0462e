"""Ten weeks of news, in which one story breaks in the last week and another has just ended."""

import random
from datetime import UTC, datetime, timedelta

from samples import news

START = datetime(2024, 1, 1, tzinfo=UTC)
LAST_WEEK = {"since": "2024-03-04", "until": "2024-03-10"}
MAPPING = {"properties": {"published": {"type": "date"}, "updated_at": {"type": "date"}}}

ERUPTION = (
    "The volcano on Vardo Island sent an ash cloud over the coast.",
    "Lava flows from the volcano reached the harbour, and the ash cloud closed the airport.",
    "Geologists fear a larger volcano eruption on Vardo Island.",
    "Lava flows and volcano ash drove families from Vardo Island.",
)
RECALL = ("The toaster recall widened after a faulty thermostat was found.", "Shops began a toaster recall.")
STRIKE = ("The postal strike left parcels in depots.", "Talks on the postal strike went on all night.")


def dated_news(usual=700):
    chance = random.Random(0)

    def during(first_day, days):
        moment = START + timedelta(days=first_day, minutes=chance.randrange(days * 24 * 60))
        return {"published": moment.isoformat(), "updated_at": "2024-06-01T12:00:00Z"}

    def told(name, sentences, count, first_day, days):
        for n in range(count):
            text = " ".join(chance.sample(sentences, 2))
            yield {"id": f"{name}-{n}", "title": "", "text": text, "labels": [name]} | during(first_day, days)

    return [
        *(story | during(n * 70 // usual, 1) for n, story in enumerate(news(usual))),
        *told("eruption", ERUPTION, 30, 63, 7),
        *told("recall", RECALL, 12, 63, 7),
        *told("strike", STRIKE, 150, 0, 63),
        {"id": "undated", "title": "", "text": ERUPTION[0], "labels": ["eruption"]},
    ]
