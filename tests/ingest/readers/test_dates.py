"""Dates in any common spelling give the same index, or a message."""

import pytest

from aboutness.ingest.load import load_records
from aboutness.ingest.readers.dates import date_mapping, readings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-03-31T09:05:00+0200", "2024-03-31T09:05:00+0200"),
        ("2024-03-31 09:05", "2024-03-31T09:05:00"),
        ("2024-03-31 09:05:00 UTC", "2024-03-31T09:05:00+00:00"),
        ("2024-03-31 09:05:00 GMT+2", "2024-03-31T09:05:00+02:00"),
        (" 2024/3/4", "2024-03-04"),
        ("4 Mar 2024", "2024-03-04"),
        ("4 Mar 2024 3pm", "2024-03-04T15:00:00"),
        ("March 31st, 2024", "2024-03-31"),
        ("04/Mar/24 9:05 PM", "2024-03-04T21:05:00"),
        ("26-FEB-1987 15:01:01", "1987-02-26T15:01:01"),
        ("Sun, 31 Mar 2024 09:05:00 EST", "2024-03-31T09:05:00-05:00"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10T20:19:24+00:00"),
        ("Mar 5, 2024 @ 10:00:00.000", "2024-03-05T10:00:00"),
        *((text, None) for text in ("March", "March 2024", "5 May", "1.2.24", "2024-13-01", "31/31/2024")),
        *((text, None) for text in ("We met on 4 Mar 2024", "4 Mar 2024 10:00 IST", "10:30", "2024/13/01")),
    ],
)
def test_spellings(text, expected):
    assert readings(text) == {"dmy": expected, "mdy": expected}


def test_a_year_last_has_a_reading_for_each_order_that_fits():
    assert readings("01/02/24 9:05 PM") == {"dmy": "2024-02-01T21:05:00", "mdy": "2024-01-02T21:05:00"}
    assert readings("13-02-2024") == {"dmy": "2024-02-13", "mdy": None}


def test_numbers_are_dates_only_under_a_dates_name():
    assert not date_mapping("views", [1_700_000_000]) and not date_mapping("created_by", [45_000])
    assert not date_mapping("response_time", [45_000]) and not date_mapping("published", [True, 0, 2019])


def days(engine, index, field="date"):
    body = {"size": 2000, "docvalue_fields": [{"field": field, "format": "date"}]}
    hits = sorted(engine.search(index, body)["hits"]["hits"], key=lambda hit: int(hit["_id"]))
    return [hit.get("fields", {}).get(field, [None])[0] for hit in hits]


def csv(folder, dates):
    (file := folder / "a.csv").write_text(
        "id,text,date\n" + "".join(f'{n},A text.,"{date}"\n' for n, date in enumerate(dates))
    )
    return file


@pytest.mark.parametrize(
    "dates",
    [
        ("01/02/2024", "13/02/2024"),
        ("2/1/2024", "2/13/2024"),
        ("01.02.2024", "Feb 13, 2024"),
        ("Thu, 1 Feb 2024 10:00:00 +0000", "Tue, 13 Feb 2024 10:00:00 +0000"),
        ("45323", "45335.5"),
        ("20240201", "20240213"),
        ("1706781600", "1707818400"),
        ("1706781600000", "1707818400000"),
    ],
)
def test_every_spelling_gives_the_same_dates(run, engine, new_name, tmp_path, dates):
    index, file = new_name(), csv(tmp_path, [*dates, "", "n/a"])
    assert "line 5: its date cannot be read as a date" in run("load", index, file, code=0).stderr
    assert days(engine, index) == ["2024-02-01", "2024-02-13", None, None]
    assert "4 already there" in run("load", index, file, code=0).stdout


def test_the_order_is_taken_from_a_date_far_down(run, engine, new_name, tmp_path):
    index = new_name()
    shown = run("load", index, csv(tmp_path, ["02/01/2024"] * 1100 + ["02/13/2024", "03/04/2024"]), code=0)
    assert "month first" in shown.stderr
    assert days(engine, index) == ["2024-02-01"] * 1100 + ["2024-02-13", "2024-03-04"]


@pytest.mark.parametrize("others", [[], ["13/01/2024", "01/13/2024"]])
def test_ambiguous_dates_are_not_guessed(run, engine, new_name, tmp_path, others):
    index, file = new_name(), csv(tmp_path, ["03/03/2024", "01/02/2024", *others])
    shown = run("load", index, file, code=0).stderr
    assert "line 3: day and month are ambiguous in the date 01/02/2024" in shown and "--date-order" in shown
    assert days(engine, index) == ["2024-03-03", None] + ["2024-01-13"] * len(others)
    run("load", index, file, "--replace", "--date-order", "mdy", code=0)
    assert days(engine, index)[1] == "2024-01-02"


def test_an_existing_index_is_given_dates_as_its_mapping_takes_them(engine, make_index):
    own = {"type": "date", "format": "MM/dd/yyyy"}
    fields = {"own": own, "plain": {"type": "keyword"}, "meta": {"properties": {"days": {"type": "date"}}}}
    index = make_index([], {"properties": fields})
    source = {"own": "02/13/2024", "plain": "13 Feb 2024", "meta": {"days": ["13 Feb 2024"]}}
    assert load_records(engine, index, [source]).added == 1
    [hit] = engine.search(index, {})["hits"]["hits"]
    assert hit["_source"] == source | {"meta": {"days": ["2024-02-13"]}} != source
