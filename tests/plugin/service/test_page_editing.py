"""Editing on the page."""

import pytest
from playwright.sync_api import expect
from samples import news
from searching import EDITOR, MARKUP, editable, serving

from aboutness.cli.serve import application
from aboutness.engine.state.edit_log import EditLog
from aboutness.engine.state.store import Store
from aboutness.ingest.editing.editor import Editor
from aboutness.mappings.edits import Rename
from aboutness.plugin import Collection

PHONE = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def index(engine, make_index):
    return editable(engine, make_index, news(120))


@pytest.fixture(scope="module")
def url(engine, index):
    with serving(application(engine, index, None, EDITOR)) as url:
        yield url


def sign_in(page, token=EDITOR):
    page.get_by_label("Editors' token").fill(token)
    page.get_by_label("Your name").fill(MARKUP)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def await_rewriting(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".rewriting")).to_be_hidden()


def fits(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, dialog')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_the_tree_is_edited_on_a_phone_while_another_editor_is_at_work(page, engine, index):
    first, second, third, fourth, *_ = Collection(engine, index).tree()
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("link", name="Edit").click()
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That token was refused.")
    sign_in(page)
    for top in first, second:
        page.locator(f'[data-key="tick:{top.id}"]').check()
    press(page, "Group…")
    page.get_by_label("Heading", exact=True).fill(heading := "<b>Work</b> & <img src=x>")
    assert fits(page)
    page.keyboard.press("Enter")
    page.locator(f'[data-key="name:{third.id}"]').click()
    press(page, "Drop…")
    page.get_by_role("button", name="Drop with").click()
    changes = page.get_by_role("region", name="Changes")
    expect(changes.get_by_role("listitem").first).to_contain_text(f"{third.count} documents")

    Editor(engine, index).apply([Rename(fourth.id, "miscellany")], author="another", write=False)
    page.reload()  # The changes are kept, and so is the revision that they were made in.
    expect(page.locator(".rewriting")).to_contain_text("stored, but not yet in the documents")
    press(page, "Apply 4 changes")
    expect(changes.get_by_role("list", name="Edited meanwhile")).to_contain_text("miscellany")
    assert fits(page) and EditLog(Store(engine, index)).revision() == 1
    press(page, "Apply 4 changes")
    expect(changes).to_contain_text("Choose a concept")
    await_rewriting(page)
    tops = {top.label: top for top in Collection(engine, index).tree()}
    assert {child.id for child in tops[heading].children} == {first.id, second.id}
    assert "miscellany" in tops and third.label not in tops

    page.get_by_role("link", name="History").click()
    expect(page.locator(".history li").first).to_contain_text(MARKUP)
    press(page, "Undo revision 2")
    expect(page.locator(".undone")).to_contain_text(heading)
    await_rewriting(page)
    assert fits(page) and page.locator("main img").count() == 0
    assert third.label in {top.label for top in Collection(engine, index).tree()}


def test_a_document_is_corrected_and_the_queue_is_worked_by_keyboard(page, engine, index):
    def written(id):
        return Collection(engine, index).similar(id, size=0).document

    first, second, *_ = written("news-7").keyphrases
    page.goto("/?view=edit&task=review")
    sign_in(page)
    position = page.locator(".review header h2")
    expect(position).to_contain_text("1 of")
    waiting = int(position.text_content().split()[-1])
    page.keyboard.press("a")
    expect(position).to_have_text(f"1 of {waiting - 1}")
    page.keyboard.press("l")
    page.keyboard.type("spo\n")
    expect(position).to_have_text(f"1 of {waiting - 2}")
    (id,) = EditLog(Store(engine, index)).history(1)[0].documents
    assert written(id).labels == ["sport"]
    page.keyboard.press("u")
    expect(position).to_have_text(f"1 of {waiting - 1}")
    page.keyboard.press("ArrowRight")
    expect(position).to_have_text(f"2 of {waiting - 1}")

    page.goto("/?doc=news-7")
    press(page, f"Reject the keyphrase {first}")
    expect(page.locator(".rejected bdi")).to_have_text(first)
    press(page, f"Accept the keyphrase {second}")
    expect(page.locator(".accepted bdi")).to_have_text(second)
    page.get_by_label("Add a keyphrase").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".accepted bdi")).to_have_text([second, MARKUP])
    assert written("news-7").keyphrases[:2] == [second, MARKUP] and first not in written("news-7").keyphrases
    page.set_viewport_size(PHONE)
    assert fits(page) and page.locator("dialog img").count() == 0
