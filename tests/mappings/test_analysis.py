"""A model records what its analysis depended on, and no release changes that unannounced."""

import hashlib
import subprocess
import sys

import pytest

from aboutness.ingest.core.packing import shipped
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.text.english import ENGLISH
from aboutness.mappings.analysis import REVISIONS, changed_since, dependencies
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

# The digest of each revision that a release has shipped. Add those of each new release, and change none.
RELEASED = {
    ("text rules", "1"): "ea5a804aabc31e41",
    ("English word lists", "1"): "01349417397772bc",
    ("English tagger", "1"): "2389e295d80608ef",
    ("ranker weights", "1"): "374680be36c4c308",
}
TEXTS = (
    "<h1>OPEC CUTS CRUDE OIL OUTPUT</h1><p>The Bank of England&#39;s governor, Mr. Lawson, said so.</p>",
    "Support vector machines (SVMs) cap-\nture real-time colour data in New York's type 2 diabetes studies.",
    "On Monday, Ann wrote:\n> quoted bodies of text\nSee https://example.org or `code` in **C++**.\n-- \nBob",
    "Net 5,120,000 vs 4,300,000\nShr 12 vs 10 cts\n\n- Fuel cells leak.\n- The U.S. exports 3.5 mln tonnes",
    "Les éoliennes produisent de l'électricité pour la ville et pour les usines.",
)


def analysed():
    analysis = Analyser().analyse([Document("", "", (text,)) for text in TEXTS])
    spans = analysis.words, analysis.phrases
    found = [
        sorted(zip(one.start.tolist(), one.key.tolist(), one.marks.tolist(), strict=True)) for one in spans
    ]
    return repr((found, analysis.tags.tolist())).encode()


def word_lists():
    return repr([sorted(words) for words in vars(ENGLISH).values() if isinstance(words, frozenset)]).encode()


CONTENTS = {
    "text rules": analysed,
    "English word lists": word_lists,
    "English tagger": lambda: shipped("tagger-en.npz"),
    "English entity tagger": lambda: shipped("entities-en.npz"),
    "word vectors": lambda: shipped("word-vectors-en.npz"),
    "ranker weights": lambda: shipped("ranker.npz") + shipped("ranker-other.npz"),
}


@pytest.mark.parametrize("name", REVISIONS)
def test_what_has_changed_since_a_release_has_a_new_revision(name):
    digest = hashlib.sha256(CONTENTS[name]()).hexdigest()[:16]
    assert RELEASED.get((name, REVISIONS[name]), digest) == digest, f"Raise '{name}' in mappings/analysis.py."


def test_a_change_is_named_only_to_the_models_that_depend_on_it(monkeypatch):
    english, french = dependencies(Settings(language="en")), dependencies(Settings(language="fr"))
    assert changed_since(english) == changed_since(french) == []
    monkeypatch.setitem(REVISIONS, "English tagger", "next")
    assert (changed_since(english), changed_since(french)) == (["English tagger"], [])
    assert changed_since(french | {"spaCy models": "2.0", "unheard of": "1"}) == ["spaCy models"]
    assert dependencies(Settings(language="en", people=False)).keys() - english.keys() == {"spaCy models"}
    with_entities = dependencies(Settings(language="en", extra_fields=("entities",)))
    assert with_entities.keys() - english.keys() == {"English entity tagger"}


def test_the_check_loads_nothing_heavy():
    script = (
        "import sys; from aboutness.mappings.analysis import changed_since\n"
        "assert changed_since({'word frequencies': '0.1'})\n"
        "assert not {'numpy', 'spacy', 'wordfreq'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
