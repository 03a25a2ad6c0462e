"""The test of a change, against SciPy's and against chance."""

from math import exp

import numpy as np
import pytest
from scipy.stats import hypergeom

from aboutness.plugin.trends.significance import Shares


@pytest.mark.parametrize(
    "counts", [(5, 20, 0, 80), (90, 1200, 30, 1500), (20, 20, 3, 9), (900, 10_000, 4000, 90_000)]
)
def test_the_chance_is_the_hypergeometric_tail(counts):
    count, documents, other_count, other_documents = counts
    expected = hypergeom.sf(count - 1, documents + other_documents, count + other_count, documents)
    assert exp(Shares(*counts).log_chance()) == pytest.approx(expected, rel=1e-6)


def test_more_documents_are_no_rise_and_neither_is_a_slight_change():
    assert not Shares(500, 5000, 100, 1000).is_higher(10_000)
    assert not Shares(110_000, 10**6, 100_000, 10**6).is_higher(10**6)
    assert Shares(100, 500, 200, 4000).is_higher(10_000)


def test_the_same_counts_must_be_more_telling_among_more_values():
    assert Shares(9, 100, 4, 400).is_higher(100)
    assert not Shares(9, 100, 4, 400).is_higher(100_000)


def test_among_thousands_of_values_chance_rarely_gives_a_trend():
    chance, runs = np.random.default_rng(0), 100
    totals = (4000 / np.arange(1, 2001) ** 0.8).astype(int)
    occurrences, alarms = int(totals.sum()), 0
    for _ in range(runs):
        counts = chance.hypergeometric(totals, 10_000 - totals, 2000)
        alarms += any(
            Shares(now, 2000, before, 8000).is_higher(occurrences)
            or Shares(before, 8000, now, 2000).is_higher(occurrences)
            for now, before in zip(counts.tolist(), (totals - counts).tolist(), strict=True)
        )
    assert alarms <= runs / 20
