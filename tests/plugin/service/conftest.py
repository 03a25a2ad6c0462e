"""A real Chromium. A script error, or a request to another host, fails the test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
OFFLINE = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE.split())


@pytest.fixture
def page(browser, url):
    page, problems = browser.new_page(base_url=url, reduced_motion="reduce"), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message))
    page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or problems.append(sent.url))
    yield page
    page.close()
    assert not problems
