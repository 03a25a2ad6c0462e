"""The published methods on text, in memory."""

from math import log

import pytest
from pytest import approx
from samples import news

from aboutness.errors import InputError
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.extract import explain, extract
from aboutness.ingest.methods.registry import KEYPHRASES, TERMS, VOCABULARIES
from aboutness.ingest.model.fit import check, fit
from aboutness.ingest.model.model import Model
from aboutness.ingest.terms import terms
from aboutness.ingest.vocabulary import vocabulary
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Entry, Settings

NEWS = [Document(str(one["id"]), one["title"], (one["text"],), tuple(one["labels"])) for one in news(90)]
PUBLISHED = [name for name in KEYPHRASES if name != "ranker"]
PUMPS = [
    "The heat pump is quiet. A heat pump system is cheap.",
    "The heat pump system is old. The boiler is loud.",
    "The boiler is new. The heat pump is small.",
]


def described(documents, batch=10**6, unseen=None, **settings):
    """The fields, from a model that has been stored and read back."""
    model = fit(MemoryCorpus(documents, batch), Settings().changed(**settings))
    model = Model.from_parts(model.to_parts().get)
    return model.describe(model.analyser.analyse(unseen or documents))


def scores(found):
    return {term.term: term.score for term in found}


def test_basic_counts_nested_phrases_in_the_text():
    found = scores(terms(PUMPS, "basic"))
    assert next(iter(found)) == "heat pump"
    expected = {
        "heat pump": 2 * log(4) + 3.5,
        "heat pump system": 3 * log(2),
        "pump": log(4),
        "boiler": log(2),
    }
    assert {term: found[term] for term in expected} == approx(expected)


def test_term_extractor_contrasts_with_another_collection():
    others = ["The boiler is hot. The boiler is red. The boiler is big. The boiler is wet."]
    found = scores(terms(PUMPS, "term-extractor", contrast=[others]))
    # Of 30 words here and 16 there. "boiler" is once in each of two documents.
    assert found["boiler"] == approx(((2 / 30) / (4 / 16) + log(2) + log(2)) / 3)
    consensus = -(0.5 * log(0.5) + 2 * 0.25 * log(0.25))
    assert found["heat pump"] == approx(((4 / 30) / (1 / 16) + consensus + 2 * 4 * log(4) / 8) / 3)


def test_coherence_counts_words_within_five_places_of_a_term():
    texts = ["the heat pump is quiet", "the heat pump is not as it was so quiet"]
    found = terms(texts, "domain-model", parameters={"least-share": 1, "model-words": 3})
    # Of 15 words, "quiet" is 2. It is near 1 of the 2 heat pumps.
    assert scores(found)["quiet"] == approx(log((1 / 2) / (2 / 15)))


def test_d1_and_d2_count_a_document_under_each_of_its_labels():
    texts = {
        ("a",): "The wheat is dry. The wheat is ripe.",
        ("a", "b"): "The coal is wet.",
        ("c",): "The coal is hot.",
    }
    documents = [Document(text, "", (text,), labels) for labels, text in texts.items()]
    by_d1 = {(term.label, term.term): term.score for term in terms(documents, "d1")}
    assert by_d1 == approx({("a", "wheat"): 2 / 12 * log(3)})
    by_d2 = {(term.label, term.term): term.score for term in terms(documents, "d2")}
    assert by_d2["a", "wheat"] == approx((2 / 12) / (1 / 8))
    assert by_d2["b", "coal"] == approx((1 / 4) / (1 / 16))


def test_a_domain_model_is_built_for_the_collection_and_for_each_label():
    found = terms(NEWS, "domain-model", 100, by_label=True)
    words = {
        label: {term.term for term in found if term.label == label} for label in {t.label for t in found}
    }
    assert set(words) == {None, "energy", "farming", "finance", "health", "space", "sport"}
    assert len(words[None]) == 100
    assert "bank" in {word.lower() for word in words["finance"] - words["sport"]}
    assert all(0 < term.share <= 0.25 and " " not in term.term for term in found)


@pytest.mark.parametrize("method", [name for name in TERMS if name != "termhood"])
def test_terms_come_best_first_and_obey_curation(method):
    found = terms(NEWS, method, 5)
    first, second = (term.term for term in found[:2])
    assert [term.score for term in found[:5]] == sorted((term.score for term in found[:5]), reverse=True)
    changed = terms(NEWS, method, 5, curation={"blocked": [first], "aliases": [(second, "Our Name")]})
    assert [term.term for term in changed[:2]] == ["Our Name", found[2].term]


@pytest.mark.parametrize("method", PUBLISHED)
def test_keyphrases_have_offsets_and_reasons(method):
    for document, phrases in zip(NEWS[:10], explain(NEWS, keyphrases=method, top=4), strict=False):
        assert len(phrases) == 4
        assert [phrase.score for phrase in phrases] == sorted(
            (phrase.score for phrase in phrases), reverse=True
        )
        for phrase in phrases:
            span = phrase.offsets[0]
            written = (document.title, *document.texts)[span.field][span.start : span.end]
            assert written.lower()[:3] == phrase.label.lower()[:3]
            assert f"occurs {len(phrase.offsets)} times" in phrase.reasons


@pytest.mark.parametrize("method", PUBLISHED)
def test_keyphrases_obey_curation(method):
    first, second, *_ = extract(NEWS, keyphrases=method)[0]
    assert first not in extract(NEWS, keyphrases=method, curation={"blocked": [first]})[0]
    only = {"thesaurus": [Entry("Our Name", (second,))], "thesaurus_only": True}
    assert extract(NEWS, keyphrases=method, curation=only)[0] == ["Our Name"]


def test_tfidf_position_scores_nouns_inside_phrases_too():
    found = {phrase.label: phrase.score for phrase in explain(PUMPS, keyphrases="tfidf-position")[1]}
    assert found["boiler"] == approx(log(3 / 2) + 1 - 7 / 10, abs=0.005)
    assert found["heat"] == approx(0 + 1 - 1 / 10)


def test_one_plus_np_lists_each_phrase_and_then_its_words():
    texts = ["Renewable energy is popular. We like renewable energy.", "The energy is cheap."]
    assert extract(texts, keyphrases="tfidf-position", top=1)[0] == ["renewable energy"]
    both = extract(texts, keyphrases="tfidf-position", top=1, parameters={"plus-words": 1})
    assert both[0] == ["renewable energy", "renewable", "energy"]


def test_a_document_is_indexed_by_the_union_of_what_all_keep():
    # Three nouns occur once in the first, so its TP is 2. The second keeps nothing of its own.
    texts = [
        "The coal is in the mine, and the coal is on a ship or a train.",
        "The coal is in a truck, a van, a car and a bus.",
    ]
    reduced = vocabulary(texts)
    assert [(word.word, word.weight, word.documents) for word in reduced.words] == [("coal", 1, 2)]
    assert (reduced.terms, reduced.pairs, reduced.selected_pairs, reduced.indexed_pairs) == (8, 9, 1, 2)
    assert reduced.removed == approx(7 / 8)
    documents = [Document(text, "", (text,)) for text in texts]
    assert [about["vocabulary"] for about in described(documents)] == [["coal"], ["coal"]]


def test_entropy_keeps_the_evenly_spread_nouns():
    texts = [f"The water is in the {noun}." for noun in ("cup", "cup", "jar", "pot", "pan")]
    assert [word.word for word in vocabulary(texts, "entropy").words] == ["water"]
    weights = {
        word.word: word.weight for word in vocabulary(texts, "entropy", parameters={"entropy": 0.4}).words
    }
    assert weights == approx({"water": 5, "cup": 2 * log(2) / log(5)}, abs=0.01)


def test_the_words_of_a_stem_are_one_term():
    texts = [
        "They connect pipes. The connection leaks. A connection broke.",
        "It is connected.",
        "Cats sleep.",
    ]
    reduced = vocabulary(texts, "tf-df", spellings=True, parameters={"tf-df": 0.2})
    assert [(word.word, word.documents) for word in reduced.words] == [("connection", 2)]
    assert reduced.words[0].weight == approx((3 / 6 + 1) * 2 / 3, abs=0.01)
    assert reduced.spellings == ["connect", "connected", "connection"]


def test_word_sets_are_listed_with_their_support():
    texts = ["The bread and the butter.", "The bread, the butter and the jam.", "The jam.", "The tea."]
    reduced = vocabulary(texts, "word-sets", parameters={"support": 0.5})
    assert [(one.words, one.support) for one in reduced.sets] == [(["bread", "butter"], 0.5)]


@pytest.mark.parametrize(
    "settings",
    [{"keyphrases": name} for name in PUBLISHED]
    + [{"vocabulary": name} for name in VOCABULARIES]
    + [
        {"extra_fields": ["title_words", "first_sentence_words", f"domain_terms:{name}"]}
        for name in ("d1", "d2", "coherence")
    ],
    ids=str,
)
def test_fields_depend_on_neither_order_nor_batches(settings):
    settings = settings | {"label_field": "labels"}
    whole = described(NEWS, **settings)
    assert described(NEWS[::-1], batch=9000, **settings) == whole[::-1]
    for field in settings.get("extra_fields") or settings.keys() - {"label_field"}:
        assert any(about[field.partition(":")[0]] for about in whole)


@pytest.mark.parametrize("texts", [[], [""], ["the of"], ["Coal."]], ids=repr)
def test_next_to_no_text_is_no_error(texts):
    for method in PUBLISHED:
        assert [len(found) <= 1 for found in extract(texts, keyphrases=method)] == [True] * len(texts)
    assert all(
        terms(texts, name) == []
        for name in ("basic", "coherence", "nc-value", "term-extractor", "domain-model")
    )
    assert all(vocabulary(texts, name).size <= 1 for name in VOCABULARIES if name != "greedy")


ZONED = [
    Document("1", "Copper prices rise", ("Miners in Chile went on strike. The talks failed.",)),
    Document("2", "The price of tin", ("Miners in Chile met Angela Merkel on Monday. A dog barked.",)),
]


def test_zone_words_and_their_cut_off():
    fields = ["title_words", "first_sentence_words"]
    first, _ = described(ZONED, extra_fields=fields)
    assert [word.lower() for word in first["title_words"]] == ["copper", "price", "rise"]
    assert {word.lower() for word in first["first_sentence_words"]} >= {"miners", "chile", "strike"}
    assert "talks" not in first["first_sentence_words"]
    first, _ = described(ZONED, extra_fields=fields, parameters={"cutoff": 2})
    assert (first["title_words"], [word.lower() for word in first["first_sentence_words"]]) == (
        ["price"],
        ["chile", "miners"],
    )
    (new,) = described(ZONED, unseen=[Document("3", "the zinc prices")], extra_fields=fields)
    assert (new["title_words"], new["first_sentence_words"]) == (["price", "zinc"], [])


def test_entities_leave_out_dates_and_can_be_split():
    assert described(ZONED, extra_fields=["entities"])[1]["entities"] == ["Angela Merkel", "Chile"]
    assert described(ZONED, extra_fields=["entities"], parameters={"cutoff": 2})[1]["entities"] == ["Chile"]
    split = described(ZONED, extra_fields=["entities"], parameters={"plus-words": 1})
    assert split[1]["entities"] == ["Angela", "Angela Merkel", "Chile", "Merkel"]


def test_entities_are_whole_names_and_do_not_depend_on_their_batch():
    texts = {
        "Shares rose after the Bank of England met Jacinda Ardern in Buenos Aires on Monday.": [
            "Bank of England",
            "Buenos Aires",
            "Jacinda Ardern",
        ],
        "BRAZIL RAISES COFFEE EXPORTS": ["Brazil"],
        "Prices fell. Nobody knows why.": [],
        "": [],
    }
    documents = [Document(text, "", (text,)) for text in texts]
    for batch in (documents, *([one] for one in documents[:3])):
        found = [about["entities"] for about in described(batch, extra_fields=["entities"])]
        assert found == [texts[one.id] for one in batch]


def test_categories_are_looked_up_by_lemma_and_part_of_speech():
    documents = [Document(text, "", (text,)) for text in ("The dogs and the geese.", "They ate it.")]
    found = [about["categories"] for about in described(documents, extra_fields=["categories"])]
    assert found == [["noun.animal"], ["verb.consumption"]]


def test_fields_that_were_not_asked_for_are_absent():
    assert not described(ZONED)[0].keys() & {"title_words", "entities", "categories", "domain_terms"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"keyphrases": "rake"}, "no keyphrase method 'rake'. Use one of: ranker, tfidf-position, basic"),
        ({"vocabulary": "zipf"}, "Use one of: tp, entropy, entropy.tp"),
        ({"extra_fields": ["names"]}, "Use one of: title_words"),
        ({"extra_fields": ["domain_terms:x"]}, "Use one of: basic"),
        ({"extra_fields": ["domain_terms:d2"]}, "needs labels"),
        ({"vocabulary": "greedy"}, "'greedy' needs labels.*--label-field"),
        ({"extra_fields": ["categories"], "language": "fr"}, "needs WordNet"),
        ({"parameters": {"width": 1.5}}, "width must be from 0 to 1, not 1.5"),
        ({"parameters": {"width": float("nan")}}, "from 0 to 1"),
        ({"parameters": {"drop": 0.1}}, r"no parameter 'drop'. They take: width \(from 0 to 1\)"),
        ({"extra_fields": ["entities"], "parameters": {"cutoff": 1.5}}, "a whole number from 1"),
    ],
)
def test_bad_settings_are_told_what_is_allowed(settings, message):
    with pytest.raises(InputError, match=message):
        check(Settings().changed(**settings))


def test_comparing_labels_takes_two_of_them():
    with pytest.raises(InputError, match="needs labels"):
        terms(PUMPS, "d1")
    with pytest.raises(InputError, match="the documents have 1"):
        terms(NEWS[::6], "d2")
