"""What rose and fell, from the library, the command and the service."""

import json
import random
from datetime import date

import httpx
import pytest
from dated import LAST_WEEK, MAPPING, dated_news
from searching import serving, stored

from aboutness.engine.connection import path
from aboutness.engine.rest.bulk import action, bulk_all
from aboutness.engine.rest.scan import refresh
from aboutness.errors import InputError
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import FACETS, Collection, Dates
from aboutness.plugin.service.app import create_app
from aboutness.plugin.trends import changes

SHUFFLES = 20
MOMENTS = {
    # New York's clocks went forward on 10 March and back on 3 November.
    "spring": [
        "2024-03-10T04:59Z",
        "2024-03-10T05:00Z",
        "2024-03-11T03:59Z",
        "2024-03-11T04:00Z",
        "2024-03-20T12:00Z",
    ],
    "autumn": ["2024-11-03T04:30Z", "2024-11-03T05:30Z", "2024-11-03T06:30Z", "2024-11-03T06:40Z"],
    "days": ["2024-03-01", "2024-03-02", "2024-03-02"],
}


@pytest.fixture(scope="module")
def index(engine, make_index):
    """Its further date fields each hold an awkward case."""
    stories = dated_news()
    dates = [story["published"] for story in stories[:-1]]
    for n in range(SHUFFLES):
        for story, moment in zip(stories, random.Random(n).sample(dates, len(dates)), strict=False):
            story.setdefault("shuffled", {})[str(n)] = moment
    for name, moments in MOMENTS.items():
        for story, moment in zip(stories, moments, strict=False):
            story.setdefault("odd", {})[name] = moment
    for n, story in enumerate(stories[:-1]):
        day = date.fromisoformat(story["published"][:10])
        strays = ["1970-01-01"] * 40 + ["9999-12-31", "2204-01-01", "2024-05-01"]
        story.setdefault("odd", {}).update(
            strays=strays[n] if n < len(strays) else str(day),
            gap=str(day if str(day) >= LAST_WEEK["since"] else day.replace(year=2020)),
            british=f"{day:%d/%m/%Y}",
        )
    odd = {name: {"type": "date"} for name in (*MOMENTS, "strays", "gap")}
    odd["british"] = {"type": "date", "format": "dd/MM/yyyy"}
    shuffled = {str(n): {"type": "date"} for n in range(SHUFFLES)}
    more = {"odd": {"properties": odd}, "shuffled": {"properties": shuffled}}
    index = make_index(stories, {"properties": MAPPING["properties"] | more}, {"number_of_shards": 2})
    enrich(engine, index, in_place=True, workers=1)
    train(engine, index, "labels")
    classify(engine, index, workers=1)
    waiting = {"text": "Not yet enriched.", "published": "2024-03-09T12:00:00Z"}
    bulk_all(engine, index, (action("index", {"_id": f"waiting-{n}"}, waiting) for n in range(400)))
    refresh(engine, index)
    return index


@pytest.fixture(scope="module")
def collection(engine, index):
    return Collection(engine, index)


def names(trend):
    return " ".join(one.label.lower() for one in (trend, *trend.variants))


def test_each_story_of_the_latest_week_takes_one_line(collection):
    trends = collection.trends()
    assert trends.timeline.date_field == "published"
    assert (trends.period.since, trends.period.until) == tuple(LAST_WEEK.values())
    assert (trends.baseline.since, trends.baseline.until) == ("2024-01-08", "2024-03-03")
    eruption, recall = trends.rising
    assert all(word in names(eruption) for word in ("volcano", "ash cloud", "lava flows", "eruption"))
    assert "toaster" in names(recall) and "toaster" not in names(eruption)
    assert eruption.new and recall.new
    [strike] = trends.falling
    assert "postal strike" in names(strike) and not strike.new


def test_counts_are_those_of_the_enriched_documents(engine, index, collection):
    trends = collection.trends()
    sources = [source for source in stored(engine, index).values() if "about" in source]
    fields = {facet.name: facet.field.partition(".")[2] for facet in FACETS}

    def counted(period, trend=None):
        within = [s for s in sources if period.since <= s.get("published", "")[:10] <= period.until]
        return sum(not trend or trend.value in s["about"].get(fields[trend.facet], []) for s in within)

    assert [counted(p) for p in (trends.period, trends.baseline)] == [
        trends.period.documents,
        trends.baseline.documents,
    ]
    assert trends.timeline.undated == 1
    for trend in trends.rising + trends.falling:
        assert trend.series == [counted(step, trend) for step in trends.steps]
        assert trend.share == trend.count / trends.period.documents
        for one in trend, *trend.variants:
            assert (one.count, one.count_before) == (
                counted(trends.period, one),
                counted(trends.baseline, one),
            )
        assert (
            collection.search("", {trend.facet: trend.value}, dates=Dates(**LAST_WEEK)).total == trend.count
        )


def test_values_beyond_the_lists_of_candidates_are_counted_exactly(collection, monkeypatch):
    def found():
        trends = collection.trends()
        return {
            (v.value, v.count, v.count_before)
            for t in trends.rising + trends.falling
            for v in (t, *t.variants)
        }

    everything = found()
    monkeypatch.setattr(changes, "CANDIDATES", 5)
    assert set() < found() <= everything


def test_shuffled_dates_report_nothing(collection):
    runs = [collection.trends(dates=Dates(field=f"shuffled.{n}")) for n in range(SHUFFLES)]
    assert all(run.period.documents > 100 for run in runs)
    assert sum(bool(run.rising or run.falling) for run in runs) <= 1


def test_a_value_that_returns_is_not_new(collection):
    dates = Dates("2024-03-07", "2024-03-10")
    [first, *_] = collection.trends(dates=dates).rising
    assert first.count_before and not first.new


def test_a_query_a_selection_and_a_baseline_narrow_it(collection):
    assert not collection.trends("prices", dates=Dates(**LAST_WEEK)).rising
    [only] = collection.trends("", {"label": ["recall", "health", "energy"]}, dates=Dates(**LAST_WEEK)).rising
    assert "toaster" in names(only)
    assert collection.trends(baseline_since=date(2024, 2, 1)).baseline.since == "2024-02-01"
    assert collection.trends("zzzz").period is None


@pytest.mark.parametrize("field", ["strays", "gap", "british"])
def test_strays_gaps_and_a_fields_own_format_change_nothing(collection, field):
    trends = collection.trends(dates=Dates(field=f"odd.{field}"))
    assert (trends.period.since, trends.period.until) == tuple(LAST_WEEK.values())
    assert "volcano" in names(trends.rising[0])
    assert trends.baseline.documents >= trends.period.documents
    assert trends.timeline.outlying == (42 if field == "strays" else 0)
    assert (
        sum(bar.documents for bar in trends.timeline.bars) + trends.timeline.outlying == len(dated_news()) - 1
    )


def test_days_begin_where_the_time_zone_says(collection):
    def bars(field, zone):
        timeline = collection.timeline(dates=Dates(field=f"odd.{field}", time_zone=zone))
        for bar in timeline.bars:
            dates = Dates(bar.since, bar.until, f"odd.{field}", zone)
            assert collection.search(dates=dates, size=0).total == bar.documents
        return {bar.since[5:]: bar.documents for bar in timeline.bars if bar.documents}

    assert bars("spring", None) == {"03-10": 2, "03-11": 2, "03-20": 1}
    assert bars("spring", "America/New_York") == {"03-09": 1, "03-10": 2, "03-11": 1, "03-20": 1}
    assert bars("spring", "-0500") == {"03-09": 1, "03-10": 3, "03-20": 1}
    assert bars("autumn", "America/New_York") == {
        "11-03": 1,
        "11-03T01:00:00-04:00": 1,
        "11-03T01:00:00-05:00": 2,
    }
    assert bars("days", "America/New_York") == {"03-01": 1, "03-02": 2}


def test_a_hit_has_its_date_in_the_time_zone(collection):
    dates = Dates("2024-03-09", "2024-03-09", "odd.spring", "America/New_York")
    assert [hit.date for hit in collection.search(dates=dates).hits] == ["2024-03-09T23:59:00-05:00"]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (Dates("01/02/2024"), "is not a date. Write it as"),
        (Dates("2024-02-30"), "is not a date"),
        (Dates("2024-03", "2024-02"), "is no range"),
        (Dates(field="title"), "Its date fields are: published, "),
        (Dates(time_zone="Mars/Olympus"), "no time zone"),
    ],
)
def test_bad_input_is_explained(collection, dates, message):
    with pytest.raises(InputError, match=message):
        collection.trends(dates=dates)


def test_the_command_says_what_it_compared(run, index):
    shown = run("trends", index, code=0).output
    assert "from 'published', in UTC" in shown and "Comparing 2024-03-04 to 2024-03-10" in shown
    assert "1 document with no date" in shown
    assert shown.index("Rising") < shown.lower().index("volcano") < shown.index("Falling")
    found = json.loads(run("trends", index, "--json", "--since=2024-03", "--top=1", code=0).stdout)
    [first] = found["rising"]
    assert first["new"] is True and first["count"] > first["count_before"] == 0
    assert "Nothing came before" in run("trends", index, "--since=0001", "--until=9999", code=0).output
    assert "The period has no documents" in run("trends", index, "--since=2025", code=0).output
    assert "The period has no documents" in run("trends", index, "--until=2020", code=0).output


def test_a_filtered_alias_shows_only_its_own(engine, index, new_name):
    others = {
        "bool": {"must_not": {"terms": {"labels": ["eruption", "finance", "energy", "farming", "health"]}}}
    }
    engine.request("PUT", path(index, "_alias", alias := new_name()), {"filter": others})
    with serving(create_app(engine, alias)) as url:
        trends = httpx.get(f"{url}/api/trends", params=LAST_WEEK, timeout=60)
        timeline = httpx.get(f"{url}/api/timeline", timeout=60).json()
        assert httpx.get(f"{url}/api/trends?since=soon", timeout=60).status_code == 400
    assert "toaster" in trends.text and "volcano" not in trends.text
    assert timeline["undated"] == 0 and "odd.days" not in timeline["date_fields"]
    assert sum(bar["documents"] for bar in timeline["bars"]) == Collection(engine, alias).search().total


def test_an_ample_baseline_stops_at_a_whole_number_of_periods(collection, monkeypatch):
    monkeypatch.setattr("aboutness.plugin.trends.periods._AMPLE_BASELINE", 200)
    assert collection.trends().baseline.since == "2024-02-12"


def test_an_empty_list_of_facets_is_none_and_not_all(collection):
    assert collection.search(facets=[]).facets == {}
    assert collection.trends().rising and not collection.trends(facets=[]).rising
