"""Tokenising and folding."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aboutness.ingest.core.arrays import find
from aboutness.ingest.corpus.curator import phrase_keys
from aboutness.ingest.extract import explain
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.text.tokens import PADDING, tokenise
from aboutness.mappings.document import Document
from aboutness.prose.reader import clean

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

PIECES = [
    *(
        "<b>",
        "</b>",
        "<p>",
        "<script>",
        "<!--",
        "-->",
        "<![",
        "<a href='",
        "&amp;",
        "&#0;",
        "&#xD800;",
        "&nbsp;",
    ),
    *("\n", "\n> ", "\n-- \n", "http://", "@", "```", "\x1b[1m", "\u00ad", "'s", "-", ".", " ", "(", ")"),
    *(" solar cell ", " heat pumps ", "IL-6", "U.S.", "C++", "İ", "ß", "ﬁ", "😀", "\x00", "\x01", "\ud800"),
]
any_text = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=6), max_size=25).map("".join)


def tokens(text, **options):
    found = tokenise(PADDING + text + PADDING, **options)
    return [found.spellings[row] for row in found.spelling]


def key(phrase):
    return phrase_keys([phrase], Analyser())[0][0]


def test_technical_tokens_stay_whole():
    text = "IL-6, 5G, C++ and C#; AT&T's Node.js in the U.S. costs 1,000.50 over TCP/IP."
    expected = "IL-6 , 5G , C++ and C# ; AT&T 's Node.js in the U.S. costs 1,000.50 over TCP/IP ."
    assert tokens(text) == expected.split()


def test_elided_articles_are_split_off():
    assert tokens("l'eau qu'il boit aujourd'hui", elides=True) == "l' eau qu' il boit aujourd'hui".split()


@pytest.mark.parametrize(
    "variants",
    [
        ("heat pump", "Heat Pumps", "HEAT PUMPS", "heat-pump", "heat\npump"),
        ("battery", "batteries"),
        ("bus", "buses"),
        ("case", "cases"),
        ("movie", "movies"),
        ("analysis", "analyses"),
        ("child", "children"),
        ("CPU", "CPUs"),
        ("Israeli", "Israelis"),
        ("menu", "menus"),
        ("E. coli", "E.coli", "E coli"),
        ("route optimisation", "route optimization", "route optimisations"),
        ("colour model", "color models"),
        ("data centre", "data centers"),
        ("haemoglobin", "hemoglobin"),
        ("paediatric anaemia", "pediatric anemia"),
        ("modelling", "modeling"),
        ("e-mail", "email"),
        ("U.S.", "US"),
        ("café", "cafe\u0301"),
    ],
)
def test_variants_are_one_term(variants):
    assert len(set(map(key, variants))) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("universe", "university"),
        ("organ", "organization"),
        ("policy", "police"),
        ("news", "new"),
        ("Paris", "pari"),
        ("flour", "flor"),
        ("four", "for"),
        ("WHO", "who"),
        ("AIDS", "aid"),
        ("GPS", "GP"),
        ("economics", "economic"),
        ("re-creation", "recreation"),
        ("C++", "C"),
        ("IL-6", "IL-2"),
        ("oil price", "price oil"),
    ],
)
def test_different_words_never_merge(pair):
    assert key(pair[0]) != key(pair[1])


@seeded
@given(any_text)
def test_tokens_are_ordered_slices_that_hold_every_letter(text):
    text = PADDING + clean(text) + PADDING
    found = tokenise(text)
    slices = [text[start:end] for start, end in zip(found.start, found.end, strict=True)]
    assert slices == [found.spellings[row] for row in found.spelling]
    assert (found.start[1:] >= found.end[:-1]).all()
    assert list(filter(str.isalnum, "".join(slices))) == list(filter(str.isalnum, text))


@seeded
@given(any_text, any_text)
def test_offsets_point_at_the_phrase_in_any_text(title, text):
    fields = f"{title} ; tidal power", f"wind farm ; {text}"
    (phrases,) = explain([Document("a", fields[0], fields[1:])])
    for phrase in phrases:
        assert phrase.offsets
        assert phrase.label == phrase.label.strip() != ""
        for span in phrase.offsets:
            assert key(f"<i>{fields[span.field][span.start : span.end]}</i>") == key(phrase.label)


@seeded
@given(st.integers(0, 2**32), st.integers(0, 62), st.integers(0, 3000))
def test_find_agrees_with_a_dictionary(seed, bits, size):
    random = np.random.default_rng(seed)
    table = np.unique(random.integers(0, 2**bits, size, endpoint=True))
    keys = np.concatenate([table[::2], random.integers(-5, 2**bits + 5, 1500)])
    rows = {value: row for row, value in enumerate(table.tolist())}
    assert find(table, keys).tolist() == [rows.get(value, -1) for value in keys.tolist()]
