"""The page keeps its word: about numbers, the reader's place, and the state of the index."""

import re

import pytest
from playwright.sync_api import expect
from proxy import DROP, proxying
from samples import news
from searching import expect_total, serving

from aboutness.engine.connection import Engine, dumps, path
from aboutness.engine.remove import remove
from aboutness.engine.rest.scan import refresh
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Collection
from aboutness.plugin.counts.values import walk
from aboutness.plugin.service.app import create_app

PHONE = {"width": 360, "height": 640}
LONG = {
    "id": "long",
    "title": "A very long title " * 30 + "ends",
    "text": "A walrus. " + "Nothing much happened that day.\n" * 2000 + "Two more walruses. The end.",
}


@pytest.fixture(scope="module")
def index(engine, make_index):
    """Beside the stories are 600 documents with more concepts and clusters than a search lists unasked."""
    index = make_index([*news(), LONG])
    enrich(engine, index, in_place=True, workers=1)
    lines = []
    for n in range(600):
        paths = [
            f"zone {n % 3}",
            f"zone {n % 3} > area {n % 300}",
            f"zone {n % 3} > area {n % 300} > spot {n}",
        ]
        about = {"concept_paths": paths, "cluster": f"group {n % 150}", "coherence": 0.99, "fingerprint": "x"}
        lines += [
            {"index": {}},
            {"text": "placeholder", "about": about | {"labels": [f"l{n % 2}", f"l{n % 5}"]}},
        ]
    lines += [{"index": {}}, {"text": "stray", "about": {"coherence": 0.52, "fingerprint": "x"}}]
    lines += [{"index": {}}, {"text": "not enriched"}]
    body = b"".join(dumps(line) + b"\n" for line in lines)
    engine.request("POST", path(index, "_bulk"), body, params={"refresh": True})
    return index


@pytest.fixture(scope="module")
def url(engine, index):
    with serving(create_app(engine, index)) as url:
        yield url


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def total(page):
    settled(page)
    return int(page.locator("h1").inner_text().split()[0].replace(",", ""))


def tick(page, key):
    """Returns the number beside the box."""
    box = page.locator(f'[data-key="{key}"]')
    number = box.locator("~ .count").inner_text()
    box.click()
    return number


def scrolled(page):
    return page.locator("html").evaluate("root => root.scrollTop")


def test_a_number_is_what_its_click_gives(page):
    page.goto("/?q=oil")
    for _ in range(2):
        chip = page.locator(".refine .chip:not([aria-current])").first
        promised = int(chip.locator(".count").inner_text())
        chip.click()
        assert total(page) == promised
    page.goto("/?label=l0")
    before = total(page)
    added = tick(page, "label:l2")
    assert added == "+60" and total(page) == before + 60


def test_every_branch_and_cluster_can_be_reached(page):
    page.goto("/")
    page.get_by_role("button", name="Under zone 0", exact=True).click()
    page.locator('[data-key="more:concept:zone 0"]').click()
    expect(page.get_by_role("button", name=re.compile("Under area"))).to_have_count(100)
    page.get_by_role("button", name="Under area 297", exact=True).click()
    assert tick(page, "concept:zone 0 > area 297 > spot 597") == str(total(page)) == "1"
    tick(page, "concept:zone 0 > area 297 > spot 597")
    assert total(page) == 2
    page.goto("/")
    page.locator('[data-key="more:cluster:"]').click()
    expect(page.locator('[data-key^="cluster:"]')).to_have_count(150)


def test_two_quick_choices_on_a_slow_link_both_count(page):
    page.goto("/?q=placeholder")
    settled(page)
    held = []
    page.route("**/api/search*", lambda route: held.append(route))
    for key in "concept:zone 0", "concept:zone 1", "label:l0":
        tick(page, key)
    page.locator(".pager a", has_text="2").first.click()
    assert page.url.count("concept=") == 2 and "label=l0" in page.url
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    assert total(page) == 240


def test_a_long_document_is_whole_and_its_matches_can_be_reached(page):
    page.goto("/?q=walrus&doc=long")
    expect(page.locator("dialog .title")).to_have_text(LONG["title"])
    expect(page.locator(".finder")).to_contain_text("Match 1 of 2")
    assert page.locator("dialog .text").text_content() == LONG["text"]
    page.get_by_label("Next match").click()
    expect(page.locator(".current")).to_contain_text("walruses")
    expect(page.locator(".current")).to_be_in_viewport()


def test_a_similar_documents_keyphrase_finds_it(page):
    page.goto("/?concept=zone+0&doc=news-1")
    page.locator("dialog .hit h3 a").first.click()
    expect(page.locator("dialog .hit")).to_have_count(5)
    page.locator("dialog .chip").first.click()
    assert total(page) > 0 and "concept=" not in page.url


def test_back_keeps_the_place_and_a_closed_document_stays_closed(page):
    page.goto("/?q=oil")
    chip = page.locator(".hit .chip").last
    chip.scroll_into_view_if_needed()
    place = scrolled(page)
    chip.click()
    settled(page)
    assert scrolled(page) == 0 < place
    page.go_back()
    settled(page)
    assert scrolled(page) == place
    page.goto("/?q=oil&doc=news-1")
    settled(page)
    page.get_by_label("Close").click()
    page.get_by_role("link", name="Commonest").click()
    expect(page).to_have_url(re.compile(r"\?q=oil&by=count$"))
    expect(page.locator("dialog")).to_be_hidden()


def test_a_suggestion_keeps_the_filters_and_the_coherence_range_stays_valid(page):
    page.goto("/?min_coherence=0.05")
    settled(page)
    page.get_by_role("combobox").fill("oil")
    promised = page.get_by_role("option").first.locator(".count").inner_text()
    page.get_by_role("option").first.click()
    assert total(page) == int(promised) and "min_coherence=0.05" in page.url
    page.get_by_label("Most coherence").press("Home")
    expect(page).to_have_url(re.compile(r"max_coherence=0\.05"))
    settled(page)
    page.get_by_label("Least coherence").press("End")
    settled(page)
    expect(page.locator(".coherence .count")).to_have_text("0.05 to 0.05")


def test_any_bar_can_be_clicked_and_unenriched_documents_are_counted(page):
    page.goto("/?view=overview")
    expect(page.locator("dl div", has_text="not enriched").locator("dd")).to_have_text("1")
    expect(page.locator("#status")).to_contain_text("902 of 903 documents")
    assert min(bar.bounding_box()["height"] for bar in page.locator(".column").all()) >= 3
    page.locator('a[href="?min_coherence=0.5&max_coherence=0.54"] .lane').click(position={"x": 3, "y": 3})
    assert total(page) > 0


def test_a_concept_can_be_linked_to_by_its_id(page, engine, index):
    narrow = next(value for depth, value in walk(Collection(engine, index).tree()) if depth and value.id)
    page.goto(f"/?concept={narrow.id}")
    expect_total(page, narrow.count)
    expect(page.locator(".crumbs")).to_have_text(narrow.value.replace(">", "›"))


def test_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("/?q=oil")
    page.get_by_text("Concepts and filters").click()
    page.locator(".refine .chip").first.click()
    settled(page)
    expect(page.locator("h1")).to_be_in_viewport()
    page.get_by_role("combobox").fill("w" * 300)
    page.keyboard.press("Enter")
    expect_total(page, 0)
    assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth")
    page.goto("/?doc=news-1")
    page.locator("dialog .hit").last.scroll_into_view_if_needed()
    expect(page.get_by_label("Close")).to_be_in_viewport()


def test_a_documents_link_and_the_api_page_ask_for_the_token(browser, engine, index):
    with serving(create_app(engine, index, token="s3cret")) as url:
        for target, ready in ("/?doc=news-1", "dialog .hit"), ("/docs", "details"):
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(url + target)
                page.get_by_label("Token").click()
                page.keyboard.type("s3cret\n")
                expect(page.locator(ready).first).to_be_visible()


def test_an_open_document_outlasts_an_outage(page, engine, index):
    answer = None
    with proxying(engine, lambda _: answer) as proxy, serving(create_app(Engine(proxy.url), index)) as url:
        page.goto(f"{url}/?q=oil")
        settled(page)
        answer = DROP
        page.locator(".hit h3 a").first.click()
        expect(page.locator("dialog")).to_contain_text("cannot be shown")
        answer = None
        expect(page.locator("dialog .hit")).to_have_count(5)


def test_the_page_follows_a_removal_and_a_new_enrichment(page, engine, make_index):
    index = make_index(news(60))
    enrich(engine, index, in_place=True, workers=1)
    refresh(engine, index)
    with serving(create_app(engine, index)) as url:
        page.goto(url)
        expect(page.locator(".refine .chip").first).to_be_visible()
        whole = page.locator(".refine").inner_text()
        remove(engine, index)
        expect(page.get_by_role("alert")).to_contain_text("This index is not enriched yet")
        assert "`" not in page.get_by_role("alert").inner_text()
        page.route("**/api/status*", lambda route: route.abort())  # It looks away until half is written.
        enrich(engine, index, in_place=True, workers=1)
        half = {story["id"]: story for story in news(60)[:30]}
        for id, story in half.items():
            engine.request("PUT", path(index, "_doc", id), story)
        refresh(engine, index)
        page.unroute_all()
        expect(page.locator("#status")).to_contain_text("30 of 60 documents")
        settled(page)
        assert page.locator(".refine").inner_text() != whole
        enrich(engine, index, workers=1)
        expect(page.locator("#status")).to_be_hidden()
        expect(page.locator(".refine")).to_have_text(whole, use_inner_text=True)
        engine.request("DELETE", path(index, "_doc", "news-1"), params={"refresh": True})
        page.get_by_label("Refresh").click()
        expect_total(page, 59)
