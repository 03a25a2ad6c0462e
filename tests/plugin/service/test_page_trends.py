"""The timeline, the range of dates and the view of trends, in a browser."""

import re

import pytest
from dated import MAPPING, dated_news
from playwright.sync_api import expect
from samples import news
from searching import expect_total, serving

from aboutness.ingest.enrich import enrich
from aboutness.plugin.service.app import create_app

STORIES = dated_news()


@pytest.fixture(scope="module")
def url(engine, make_index):
    index = make_index(STORIES, MAPPING)
    enrich(engine, index, in_place=True, workers=1)
    with serving(create_app(engine, index)) as url:
        yield url


@pytest.fixture(scope="module", autouse=True)
def in_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        yield


def between(since, until):
    return sum(since <= story.get("published", "")[:10] <= until for story in STORIES)


def test_a_bar_a_drag_and_the_boxes_each_choose_dates(page):
    page.goto("/")
    bars = page.locator(".lanes a")
    expect(bars).to_have_count(70)
    expect(page.get_by_label("Timeline")).to_contain_text("1 document undated")
    bars.nth(2).click()
    expect_total(page, between("2024-01-03", "2024-01-03"))
    expect(page.locator(".hit time").first).to_have_text("3 Jan 2024")
    bars.nth(9).hover()
    page.mouse.down()
    bars.nth(5).hover()
    page.mouse.up()
    expect_total(page, between("2024-01-06", "2024-01-10"))
    expect(page.locator(".lanes .period")).to_have_count(5)
    page.get_by_label("From", exact=True).fill("2024-02-29")
    page.get_by_role("button", name="Apply").click()
    expect_total(page, between("2024-01-10", "2024-02-29"))
    page.get_by_label("Remove 10 Jan 2024 to 29 Feb 2024").click()
    expect_total(page, len(STORIES))


def test_a_trend_leads_to_the_documents_that_it_counted(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/")
    page.get_by_role("link", name="Trends").click()
    expect(page.locator(".compared")).to_contain_text("4 Mar 2024 to 10 Mar 2024")
    expect(page.get_by_label("Falling")).to_contain_text("postal strike")
    first = page.get_by_label("Rising").get_by_role("listitem").first
    expect(first.locator(".new")).to_be_visible()
    expect(first.locator(".spark .period")).to_have_count(7)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    count = int(re.search(r"→ (\d+) documents", first.inner_text())[1])
    first.locator("h3 a").click()
    expect_total(page, count)
    page.go_back()
    page.get_by_role("combobox", name="Search").fill("prices")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("What changed for prices")


def test_an_index_without_dates_has_no_timeline_and_says_why(page, engine, make_index, run):
    index = make_index(news(30))
    enrich(engine, index, in_place=True, workers=1)
    assert "mapped as a date" in run("trends", index, code=1).output
    with serving(create_app(engine, index)) as url:
        page.goto(url)
        expect_total(page, 30)
        expect(page.get_by_label("Timeline")).to_have_count(0)
        page.get_by_role("link", name="Trends").click()
        expect(page.get_by_role("heading", name="No dates")).to_be_visible()
        page.goto("about:blank")
