"""The mathematics of each method, on cases small enough to work out here."""

from itertools import combinations
from math import log, log2
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from aboutness.ingest.methods import (
    all_weights,
    basic,
    coherence,
    d1,
    d2,
    entropy,
    entropy_tp,
    greedy,
    nc_value,
    post_rank,
    term_extractor,
    tf2,
    tf_df,
    tf_idf,
    tfidf_position,
    tp,
    word_sets,
)
from aboutness.ingest.methods.evidence import Cooccurrences, Incidence, Mentions, Postings, TermsByLabel
from aboutness.ingest.methods.parameters import NAMES, Parameters
from aboutness.ingest.methods.registry import FIELDS, KEYPHRASES, TERMS, VOCABULARIES, load
from aboutness.ingest.methods.score_drop import before_drop

PUBLISHED = Parameters()


def arrays(*columns):
    return tuple(map(np.array, columns))


def postings(count=(1,), tf=(0.1,), df=(0.5,), entropy=(0.0,)):
    return Postings(np.zeros(len(count), int), *arrays(count, tf, df, entropy))


def sample(documents, classes=None):
    document, term = arrays(
        *zip(*((n, term) for n, terms in enumerate(documents) for term in terms), strict=True)
    )
    return Incidence(document, term, term.max() + 1, np.array(classes or [0] * len(documents)))


@pytest.fixture
def terms():
    """0 "pump", 1 "heat pump", 2 "heat pump system" and 3 "ground heat pump", among three context words."""
    met = Cooccurrences(
        *arrays([0, 0, 1, 1, 2, 3], [0, 1, 0, 2, 0, 1], [5, 4, 3, 2, 1, 1], [1, 1, 2, 0.5, 3, -1])
    )

    def cooccurrences(rows, words):
        kept = np.isin(met.term, rows) & np.isin(met.word, words)
        return Cooccurrences(*(column[kept] for column in met))

    return SimpleNamespace(
        length=np.array([1, 2, 3, 3]),
        frequency=np.array([20, 10, 4, 2]),
        nesting=arrays([1, 1], [2, 3]),
        word_documents=np.array([8, 6, 1]),
        documents=10,
        cooccurrences=cooccurrences,
    )


def test_every_registered_function_loads_and_every_parameter_has_a_method():
    methods = [
        method for registry in (KEYPHRASES, TERMS, VOCABULARIES, FIELDS) for method in registry.values()
    ]
    assert all(
        callable(load(name)) for method in methods for name in (method.function, *method.termhood) if name
    )
    assert {name for method in methods for name in method.parameters} == set(NAMES)


def test_basic_rewards_length_frequency_and_nesting(terms):
    assert basic.score(terms, PUBLISHED) == approx([log(20), 2 * log(10) + 2 * 3.5, 3 * log(4), 3 * log(2)])
    assert basic.basic(*arrays([1], [20], [7])) == approx([log(20)])


def test_the_domain_model_sums_pmi_with_the_top_multi_word_terms(terms):
    model = coherence.fit_model(terms, Parameters(model_words=2))
    assert (model.words.tolist(), model.scores.tolist(), model.share) == ([0, 1], [2 + 3, -1], 0.25)
    assert coherence.fit_model(terms, Parameters(model_words=2, top_terms=1)).scores.tolist() == [2, 0]


def test_the_share_is_lowered_until_the_model_is_full(terms):
    model = coherence.fit_model(terms, Parameters(model_words=3))
    assert (model.words.tolist(), model.share) == ([0, 2, 1], 0.1)


def test_coherence_combines_b_and_dc_once_each_is_scaled(terms):
    parameters = Parameters(model_words=2)
    assert coherence.coherences(terms, parameters).tolist() == [2, 2, 3, -1]
    assert coherence.for_documents(terms, parameters) == approx(
        [2, 2, 3, -1] - log(10) * np.array([2, 1, 1, 1])
    )
    b = basic.score(terms, parameters)
    expected = (b - b[3]) / (b[1] - b[3]) / 2 + np.array([0.75, 0.75, 1, 0]) / 2
    assert coherence.score(terms, parameters) == approx(expected)


def test_nc_value_discounts_nested_uses_and_adds_context(terms):
    c_values = [0, log2(2) * (10 - (4 + 2) / 2), log2(3) * 4, log2(3) * 2]
    # Of the three multi-word terms, two stand beside word 0, and one beside each of the others.
    context = [5 * 2 / 3 + 4 / 3, 3 * 2 / 3 + 2 / 3, 2 / 3, 1 / 3]
    assert nc_value.score(terms, PUBLISHED) == approx(0.8 * np.array(c_values) + 0.2 * np.array(context))


def test_term_extractor_weighs_its_three_measures_alike():
    # Two words, seen 3 times in one document and once in another. The words occur 16 times in all.
    length, frequency, word_frequency, count_log_count = arrays([2], [4], [16], [3 * log(3)])
    terms = SimpleNamespace(**locals(), probabilities=arrays([0.004], [0.001]))
    consensus = -(0.75 * log(0.75) + 0.25 * log(0.25))
    assert term_extractor.score(terms, PUBLISHED) == approx([(4 + consensus + 2 * 4 * log(4) / 16) / 3])


def test_d1_and_d2_compare_labels():
    # Term 0 is under all three labels, and term 1 under the first alone.
    terms = TermsByLabel(*arrays([0, 0, 0, 1], [0, 1, 2, 0], [6, 3, 2, 5], [100, 200, 300]))
    assert d1.score(terms, PUBLISHED) == approx([0, 0, 0, 5 / 100 * log(3)])
    ratios = [(6 / 100) / (3 / 500), (3 / 200) / (6 / 400), (2 / 300) / (6 / 300), (5 / 100) / (1 / 500)]
    assert d2.score(terms, PUBLISHED) == approx(ratios)


@pytest.mark.parametrize(("drop", "taken"), [(0.02, 50), (0.04, 25), (0.06, 17), (0, 80)])
def test_distinct_scores_are_taken_until_one_more_adds_too_little(drop, taken):
    assert before_drop(np.zeros(80, int), -np.arange(80), drop).sum() == taken


def test_the_score_drop_takes_ties_together_and_stops_for_good():
    group, scores = arrays([0, 0, 0, 0, 0, 0, 0, 0, 1, 1], [9, 9, 8, 8, 7, 6, 6, 6, 6, 5])
    assert before_drop(group, scores, 0.25).tolist() == [1, 1, 1, 1, 0, 0, 0, 0, 1, 1]


def test_tfidf_position_prefers_the_earlier_of_two_equals():
    rows, scores = tfidf_position.choose(
        Mentions(*arrays([0, 0, 0], [1, 1, 3], [0.5, 0.1, 0.9], [0.5] * 3)), PUBLISHED
    )
    assert scores == approx([log(2) + 0.5, log(2) + 0.9, 3 * log(2) + 0.1])
    assert rows.tolist() == [2, 1, 0]


def test_post_rank_reorders_only_the_shortlist():
    mentions = Mentions(*arrays([0] * 3, [1] * 3, [0] * 3, [0.5] * 3), termhood=arrays([3, 2, 1], [5, 6, 99]))
    assert post_rank.choose(mentions, Parameters(shortlist=2))[0].tolist() == [1, 0]


def test_tp_keeps_counts_near_the_transition_point():
    # Six words occur once, so TP = (√49 − 1) / 2 = 3, and the band is from 1.8 to 4.2.
    weights = tp.keep(postings(count=[1] * 6 + [2, 3, 4, 5]), PUBLISHED)
    assert weights == approx([0] * 6 + [2 / 3, 1, 3 / 4, 0])


def test_entropy_from_sums_is_that_of_the_shares():
    x = np.array([0.1, 0.1, 0.2])
    assert entropy.entropy(x.sum(), (x * np.log(x)).sum()) == approx(-2 * 0.25 * log(0.25) - 0.5 * log(0.5))


def test_entropy_and_tp_unite():
    # TP is 2.
    rows = postings(count=[1, 1, 1, 2], entropy=[0.9, 0.5, 0.1, 0.1])
    assert entropy.keep(rows, PUBLISHED).tolist() == [0.9, 0, 0, 0]
    assert entropy_tp.keep(rows, PUBLISHED).tolist() == [0.9, 0, 0, 1]


def test_the_three_weights_and_their_thresholds():
    rows = postings(count=[1] * 4, tf=[0.01, 0.02, 0.1, 0.3], df=[0.01, 0.9, 0.5, 0.5])
    assert tf_idf.keep(rows, PUBLISHED) == approx([0.01 * log(100), 0, 0.1 * log(2), 0.3 * log(2)])
    assert tf_df.keep(rows, PUBLISHED) == approx([0, 0.018, 0.05, 0.15])
    assert tf2.keep(rows, PUBLISHED) == approx([0, 0, 0, 0.3 * log(2) * 0.15])
    assert (all_weights.keep(rows, PUBLISHED) > 0).tolist() == [False, False, False, True]


def test_frequent_word_sets_are_those_that_trying_every_set_finds():
    has = np.random.default_rng(1).random((150, 9)) < np.linspace(0.1, 0.8, 9)
    documents, parameters = (
        sample([np.flatnonzero(row) for row in has]),
        Parameters(support=0.2, largest_set=4),
    )
    every = {
        members: has[:, members].all(axis=1).mean()
        for n in (2, 3, 4)
        for members in combinations(range(9), n)
    }
    frequent = {members: support for members, support in every.items() if support >= 0.2}
    assert {len(members) for members in frequent} == {2, 3, 4}
    assert dict(word_sets.frequent_sets(documents, parameters)) == approx(frequent)
    assert set(np.flatnonzero(word_sets.keep(documents, parameters))) == set().union(*frequent)


def test_greedy_reduction_skips_words_that_add_nothing():
    # Word 0 is everywhere, 1 halves the four classes, 2 repeats it, and 3 tells the rest apart.
    documents = sample([[0, 1, 2, 3], [0, 1, 2], [0, 3], [0]], classes=[0, 1, 2, 3])
    assert greedy.keep(documents, PUBLISHED).tolist() == [0, 1, 0, 1]


def test_greedy_reduction_stops_at_the_least_significance():
    documents = sample([[0, 1], [0], [2], [2]], classes=[0, 1, 2, 2])
    assert greedy.keep(documents, PUBLISHED).tolist() == [1, 0.5, 0]
    assert greedy.keep(documents, Parameters(significance=0.5)).tolist() == [1, 0, 0]
