"""What a hit shows, and what is marked in it."""

import pytest

from aboutness.mappings.settings import Settings
from aboutness.plugin.hits.highlighting import highlight, snippet
from aboutness.plugin.hits.hit import read_hit


@pytest.mark.parametrize(
    ("text", "phrases", "query", "expected"),
    [
        ("Crude oil Prices fell", ["crude oil", "crude oil price"], "fell", ["Crude oil Prices", "fell"]),
        ("😀 oil companies", ["oil company"], "", ["oil companies"]),
        ("crude, oil and soil", ["crude oil"], "", []),
        ("今天原油价格上涨", ["原油价格"], "", ["原油价格"]),
        ("DOS does what MS-DOS dos", ["DOS"], "", ["DOS", "DOS"]),
        ("France paid in francs; France's", ["France"], "", ["France", "France"]),
        ("a bit, a byte, two Bytes, a bite", ["bytes"], "", ["byte", "Bytes"]),
        ("not a note, no notes, noted", [], "notes", ["note", "notes"]),
        ("new news about us in the US", ["news", "US"], "", ["news", "US"]),
        ("crude. Oil, crude\n\noil, crude\n oil, crude-oil", ["crude oil"], "", ["crude\n oil", "crude-oil"]),
        ("U.S. wheat, St. Louis", ["U.S. wheat", "St. Louis"], "", ["U.S. wheat", "St. Louis"]),
        ("Café taxes, CAFÉS", ["tax"], "cafe", ["Café", "taxes", "CAFÉS"]),
        ("İ ß oil", ["oil"], "", ["oil"]),
    ],
)
def test_highlighting(text, phrases, query, expected):
    assert [text[mark.start : mark.end] for mark in highlight(text, phrases, query).marks] == expected


def test_a_snippet_moves_to_a_late_query_word():
    shown = snippet("filler " * 200 + "the Needle here" + " filler" * 200, "needle")
    assert shown.startswith("… filler") and "the Needle here" in shown and len(shown) < 310
    assert snippet("x" * 250 + " and more", "x" * 250).endswith("x and more")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("ACME &lt;ACM> R&amp;D, ?a=1&copy=2", "ACME <ACM> R&D, ?a=1&copy=2"),
        ("<nav>Log in</nav><p>Tidal&nbsp;<b>po</b>wer<script>x</script></p><p>Waves", "Tidal power\n\nWaves"),
        ("Write <img src=x> if a < b", "Write <img src=x> if a < b"),
        ("<![x]><p>Cut short" + "<i></i>" * 20_000, "Cut short"),
    ],
    ids=["entities", "page", "quoted tag", "long"],
)
def test_a_hit_is_readable_text(source, shown):
    hit = {"_id": "1", "_index": "i", "_source": {"title": source, "text": source}}
    found = read_hit(hit, Settings("title", ("text",)), whole=True)
    assert (found.title.text, found.text.text) == (" ".join(shown.split()), shown)


def test_a_long_document_is_whole_and_its_snippet_shows_a_late_match():
    title, text = "word " * 100 + "end", "filler text. " * 20_000 + "The turbine blades."
    hit = {"_id": "1", "_index": "i", "_source": {"title": title, "text": text, "about": {}}}
    hit["_source"]["about"]["keyphrases"] = ["turbine blade"]
    whole, short = (read_hit(hit, Settings("title", ("text",)), "blade", whole=one) for one in (True, False))
    assert (whole.title.text, whole.text.text) == (title, text)
    for passage in whole.text, short.text:
        assert [(passage.text[m.start : m.end], m.has_query) for m in passage.marks] == [
            ("turbine blades", True)
        ]


def test_a_snippet_shows_a_word_that_the_text_has():
    text = "notebook " + "filler " * 200 + "a note on drilled wells"
    assert "a note on" in snippet(text, "unobtainable notes")
    assert "drilled" in snippet(text, "drilling")
