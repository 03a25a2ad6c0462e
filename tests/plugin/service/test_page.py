"""Searching and browsing on the page."""

import html
import re

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect
from proxy import DROP, proxying
from searching import MARKUP, expect_total, searchable, serving

from aboutness.engine.connection import Engine
from aboutness.plugin import Collection
from aboutness.plugin.service.app import create_app


@pytest.fixture(scope="module")
def index(engine, make_index):
    quoted = html.escape(MARKUP, quote=False)  # Read as HTML, it is the markup again.
    marked_up = {"id": MARKUP, "title": quoted, "text": f"😀 Zebra crossings {quoted}", "labels": []}
    return searchable(engine, make_index, [marked_up])


@pytest.fixture(scope="module")
def collection(engine, index):
    return Collection(engine, index)


@pytest.fixture(scope="module")
def url(engine, index):
    with serving(create_app(engine, index)) as url:
        yield url


def test_searching_and_drilling_down_live_in_the_url(page, collection):
    results = collection.search("prices")
    top = next(value for value in results.facets["concept"] if value.children)
    page.goto("/")
    page.get_by_role("combobox").fill("prices")
    page.keyboard.press("Enter")
    expect_total(page, results.total)
    expect(page.locator(".hit mark").first).to_be_visible()
    page.get_by_role("button", name=f"Under {top.label}", exact=True).click()
    page.locator(f'[data-key="concept:{top.children[0].value}"]').click()
    expect(page.locator(".crumbs")).to_have_text(f"{top.label} › {top.children[0].label}")
    page.reload()
    expect_total(page, top.children[0].count)
    page.locator(".crumbs a").click()
    expect_total(page, top.count)
    page.go_back()
    expect_total(page, top.children[0].count)
    page.locator(".remove").click()
    expect_total(page, top.count)
    page.locator(".remove").click()
    expect_total(page, results.total)


def test_labels_chips_and_pages(page, collection):
    page.goto("/?label=energy")
    page.locator('[data-key="label:finance"]').click()
    results = collection.search("", {"label": ["energy", "finance"]}, page=2)
    expect_total(page, results.total)
    page.get_by_label("Next page").click()
    expect(page.locator(".hit h3")).to_have_text([hit.title.text for hit in results.hits])
    page.locator(".refine .chip").first.click()
    expect_total(page, results.distinctive["keyphrase"][0].count)
    assert "page=" not in page.url


def test_it_works_by_keyboard(page, collection):
    suggestion = collection.suggest("oil")[0]
    page.goto("/")
    expect_total(page, 301)
    page.keyboard.type("/oil")
    expect(page.get_by_role("option").first).to_contain_text(suggestion.label)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_total(page, suggestion.count)
    page.get_by_label("Least coherence").press("End")
    expect(page.locator(".pill").last).to_contain_text("coherence ≥ 1")
    page.go_back()
    expect_total(page, suggestion.count)
    title = page.locator(".hit h3 a").first
    title.press("Enter")
    expect(page.locator("dialog .hit")).to_have_count(5)
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("doc="))
    expect(title).to_be_focused()


def test_markup_stays_text(page):
    page.goto("/")
    page.get_by_role("combobox").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("h1 q")).to_have_text(MARKUP)
    expect(page.locator(".hit p")).to_have_text(f"😀 Zebra crossings {MARKUP}")
    expect(page.locator(".hit mark").first).to_have_text("Zebra crossings")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("dialog .title")).to_have_text(MARKUP)
    expect(page.locator("main img, dialog img")).to_have_count(0)


def test_the_overview_has_its_pictures_and_leads_to_documents(page, collection):
    top = collection.tree()[0]
    page.goto("/?view=overview")
    for picture in ".tile", ".column", "circle.kept":
        expect(page.locator(picture).first).to_be_visible()
    page.locator(".region .heading").first.click()
    expect_total(page, top.count)


def test_it_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 320, "height": 740})
    backgrounds = set()
    for scheme, target, ready in ("dark", "/?view=overview", ".region"), ("light", "/?q=oil", ".hit"):
        page.emulate_media(color_scheme=scheme)
        page.goto(target)
        expect(page.locator(ready).first).to_be_visible()
        root = page.locator("html")
        assert root.evaluate("root => root.scrollWidth <= root.clientWidth")
        backgrounds.add(root.evaluate("root => getComputedStyle(root).backgroundColor"))
    assert len(backgrounds) == 2
    expect(page.get_by_role("checkbox")).to_have_count(0)
    page.get_by_text("Concepts and filters").click()
    expect(page.get_by_role("checkbox").first).to_be_visible()


@pytest.mark.parametrize("font", ["", "font-family: monospace; font-size-adjust: 1.1"], ids=["own", "wide"])
def test_every_view_fits_320_pixels_in_any_font(page, engine, index, font):
    """The wide font's letters are twice as wide as a usual one's."""
    page.set_viewport_size({"width": 320, "height": 740})
    with serving(create_app(engine, index, token="s3cret")) as guarded:
        views = {
            "/?q=oil&label=energy&min_coherence=0.05": ".hit",
            "/?view=overview": ".region",
            "/?doc=news-1": "dialog .hit",
            f"/?q={'long' * 40}&label=absent": ".notice",
            "/docs": "details",
            guarded: "[type=password]",
        }
        for target, ready in views.items():
            page.goto(target)
            expect(page.locator(ready).first).to_be_visible()
            page.locator("html").evaluate("(root, font) => { root.style.cssText = font }", font)
            page.locator("details").evaluate_all("all => all.forEach(one => { one.open = true })")
            for box in page.locator("html, dialog").all():
                assert box.evaluate("box => box.scrollWidth - box.clientWidth") == 0, target


def test_empty_results_offer_a_way_out(page):
    page.goto("/?q=oil&label=absent")
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.locator(".hit").first).to_be_visible()
    page.goto("/?page=0")
    expect(page.get_by_role("link", name="Start again")).to_be_visible()


def test_it_asks_for_a_token_and_outlasts_the_engine(page, engine, index):
    answer = DROP
    with (
        proxying(engine, lambda request: answer) as proxy,
        serving(create_app(Engine(proxy.url), index, token="s3cret")) as url,
    ):
        page.goto(url)
        page.get_by_label("Token").fill("s3cret")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("The search engine is unavailable")
        answer = None
        expect_total(page, 301)


def test_the_api_reference_sends_requests(page):
    page.goto("/docs")
    route = page.locator("details", has_text="/api/suggest")
    route.locator("summary").click()
    route.locator("[name=q]").fill("oil")
    route.get_by_role("button", name="Send").click()
    expect(route.locator("pre")).to_contain_text('"label": "oil prices"')


def test_it_works_under_a_path_prefix(page, engine, index):
    outer = FastAPI()
    outer.mount("/news", create_app(engine, index))
    with serving(outer) as url:
        page.goto(f"{url}/news/")
        expect_total(page, 301)
        assert page.request.get(f"{url}/news/openapi.json").json()["servers"] == [{"url": "/news"}]
