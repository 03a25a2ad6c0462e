"""The `terms` and `vocabulary` commands, and the methods that feed `enrich`, against the engine."""

import json
import re
from dataclasses import replace

import pytest
from proxy import proxying
from pytest import approx
from samples import news

from aboutness.engine.connection import Engine, path
from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.corpus.corpus import MemoryCorpus, is_sampled
from aboutness.ingest.methods.registry import VOCABULARIES
from aboutness.ingest.model.fit import fit
from aboutness.ingest.terms import index_terms, terms
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.vocabulary import index_vocabulary, vocabulary
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings

SOURCES = news(90)
NEWS = [Document(str(one["id"]), one["title"], (one["text"],), tuple(one["labels"])) for one in SOURCES]
FIELDS = ("title_words", "domain_terms")


@pytest.fixture(scope="module")
def plain(make_index):
    return make_index(SOURCES, settings={"number_of_shards": 3})


@pytest.fixture(scope="module")
def enriched(make_index, run):
    index = make_index(SOURCES, settings={"number_of_shards": 2})
    methods = (
        "--keyphrases",
        "coherence",
        "--vocabulary",
        "tf-df",
        "--set",
        "tf-df=0.015",
        "--with",
        ",".join(FIELDS),
    )
    run("enrich", index, "--in-place", "--label-field", "labels", "--workers", 1, *methods, code=0)
    return index


@pytest.fixture(scope="module")
def printed(run):
    return lambda *args: json.loads(run(*args, "--workers", 1, code=0).stdout)


def test_enrich_writes_what_the_methods_give_in_memory(engine, enriched):
    settings = Settings(
        label_field="labels",
        keyphrases="coherence",
        vocabulary="tf-df",
        extra_fields=FIELDS,
        parameters={"tf-df": 0.015},
    )
    model = fit(MemoryCorpus(NEWS), settings)
    refresh(engine, enriched)
    written = {hit["_id"]: hit["_source"]["about"] for hit in scan(engine, enriched)}
    for field in ("keyphrases", "vocabulary", *FIELDS):
        expected = [about[field] for about in model.describe(model.analyser.analyse(NEWS))]
        assert any(expected)
        assert [written[document.id].get(field) or [] for document in NEWS] == expected


@pytest.mark.parametrize("method", ["termhood", "coherence", "nc-value"])
def test_terms_of_an_index_that_was_never_enriched(printed, plain, method):
    expected = [{"term": one.term, "score": approx(one.score, rel=1e-3)} for one in terms(NEWS, method, 7)]
    assert len(expected) == 7
    assert printed("terms", plain, "--method", method, "--top", 7, "--json") == expected


def test_d2_takes_the_enrichments_label_field_and_other_methods_do_not(printed, enriched):
    found = printed("terms", enriched, "--method", "d2", "--top", 3, "--json")
    assert [(one["label"], one["term"].lower()[:5]) for one in found] == [
        (one.label, one.term.lower()[:5]) for one in terms(NEWS, "d2", 3)
    ]
    assert [set(one) for one in printed("terms", enriched, "--top", 2, "--json")] == [{"term", "score"}] * 2


@pytest.mark.parametrize("method", ["d1", "basic"])
def test_a_label_in_capitals_is_the_same_label(method):
    mixed = [replace(one, labels=(one.labels[0].upper(),)) if n < 6 else one for n, one in enumerate(NEWS)]
    assert terms(mixed, method, 3, by_label=True) == terms(NEWS, method, 3, by_label=True) != []


def test_a_filtered_alias_has_a_vocabulary_of_its_own(engine, printed, enriched, new_name):
    engine.request(
        "PUT", path(enriched, "_alias", alias := new_name()), {"filter": {"match": {"labels": "sport"}}}
    )
    expected = vocabulary(
        [one for one in NEWS if "sport" in one.labels], "tf-df", parameters={"tf-df": 0.015}
    )
    assert printed("vocabulary", alias, "--json")["size"] == expected.size


def test_the_domain_model_of_each_label_as_csv(run, plain):
    options = ("--method", "domain-model", "--label-field", "labels", "--top", 2, "--csv", "--workers", 1)
    header, *rows = run("terms", plain, *options, code=0).stdout.splitlines()
    assert header == "label,term,score,share"
    assert [row.partition(",")[0] for row in rows[::2]] == [
        "",
        "energy",
        "farming",
        "finance",
        "health",
        "space",
        "sport",
    ]


def test_a_contrast_index_pushes_its_own_terms_down(printed, plain, make_index):
    other = make_index([one for one in SOURCES if one["labels"] != ["space"]])
    found = printed("terms", plain, "--method", "term-extractor", "--contrast", other, "--top", 5, "--json")
    elsewhere = " ".join(one["text"] for one in SOURCES if one["labels"] != ["space"]).lower()
    assert len(found) == 5
    assert not [one["term"] for one in found if re.search(rf"\b{one['term'].lower()}\b", elsewhere)]


def test_vocabulary_is_the_stored_one_unless_another_is_asked_for(printed, enriched):
    for options, expected in (
        ((), vocabulary(NEWS, "tf-df", parameters={"tf-df": 0.015})),
        (("--set", "tf-df=0.005"), vocabulary(NEWS, "tf-df", parameters={"tf-df": 0.005})),
        (("--method", "entropy+tp"), vocabulary(NEWS, "entropy+tp")),
    ):
        found = printed("vocabulary", enriched, "--json", *options)
        assert [one["word"] for one in found["words"]] == [one.word for one in expected.words] != []
        assert (found["removed"], found["pairs_removed"]) == (expected.removed, expected.pairs_removed)


@pytest.mark.parametrize(
    ("options", "reads"), [({}, False), ({"spellings": True}, True), ({"method": "tp"}, True)]
)
def test_the_stored_vocabulary_takes_no_pass_over_the_index(engine, enriched, options, reads):
    with proxying(engine) as proxy:
        assert index_vocabulary(Engine(proxy.url), enriched, workers=1, **options).words
    assert any(b'"pit"' in request.body for request in proxy.requests) == reads


def test_the_default_terms_analyse_only_the_sample_that_they_rest_on(engine, enriched, monkeypatch):
    monkeypatch.setattr("aboutness.ingest.corpus.statistics._MOST_SAMPLED", len(NEWS) // 3)
    with monkeypatch.context() as unsampled:
        unsampled.setattr("aboutness.ingest.terms.ranked_share", lambda _: 1)
        expected = index_terms(engine, enriched, workers=1)
    analysed, analyse = [], Analyser.analyse

    def recorded(analyser, documents, fields=None):
        analysed.extend(document.id for document in documents if document.id)
        return analyse(analyser, documents, fields)

    monkeypatch.setattr(Analyser, "analyse", recorded)
    assert index_terms(engine, enriched, workers=1) == expected != []
    assert sorted(analysed) == sorted(one.id for one in NEWS if is_sampled(one.id, 1 / 3))


def test_the_export_works_as_a_keep_filter(engine, printed, run, plain, make_index):
    keep = printed("vocabulary", plain, "--export", "keep")
    assert run("vocabulary", plain, "--export", "words", "--workers", 1).stdout.split() == keep["keep_words"]
    analysis = {
        "filter": {"reduced": keep},
        "analyzer": {"reduced": {"tokenizer": "standard", "filter": ["lowercase", "reduced"]}},
    }
    index = make_index([], settings={"analysis": analysis})
    singular = next(word for word in keep["keep_words"] if f"{word}s" in keep["keep_words"])
    body = {"analyzer": "reduced", "text": f"The {singular.title()} and the {singular}s of zebras"}
    tokens = engine.request("POST", path(index, "_analyze"), body)["tokens"]
    assert [token["token"] for token in tokens] == [singular, f"{singular}s"]


def test_the_report_says_what_a_reduction_costs(run, printed, plain):
    options = ("--method", "greedy", "--label-field", "labels", "--cost")
    found = printed("vocabulary", plain, *options, "--set", "significance=0.4", "--json")
    assert 0 < found["size"] < 5
    assert 0 < found["cost"]["reduced"] < found["cost"]["whole"] <= 1
    report = run("vocabulary", plain, "--workers", 1, code=0).stdout
    assert f"tp keeps {vocabulary(NEWS).size} of" in report


def test_with_no_method_named_each_has_its_cost(printed, enriched):
    found = printed("vocabulary", enriched, "--cost", "--json")
    assert found["size"] == vocabulary(NEWS, "tf-df", parameters={"tf-df": 0.015}).size
    others = {one["method"]: one for one in found["others"]}
    assert others.keys() == VOCABULARIES.keys() - {"tf-df"}
    assert others["tp"]["size"] == vocabulary(NEWS).size
    assert others["tf-idf"]["cost"]["reduced"] > 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("terms", "--method", "rake"), "Use one of: termhood, basic"),
        (("terms", "--method", "d1"), "needs labels"),
        (("terms", "--method", "basic", "--set", "width=1"), "They take: nesting-weight"),
        (("terms", "--contrast", "other"), "Only --method term-extractor"),
        (("vocabulary", "--set", "width=2"), "from 0 to 1"),
        (("vocabulary", "--cost"), "--label-field"),
        (("enrich", "--in-place", "--vocabulary", "greedy"), "needs labels"),
    ],
)
def test_bad_requests_are_refused_before_any_work(run, plain, arguments, message):
    result = run(arguments[0], plain, *arguments[1:], code=1)
    assert message in result.stderr
    assert "Analysing" not in result.stderr
