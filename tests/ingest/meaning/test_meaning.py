"""Word vectors, a collection's space, and groups in it."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from trees import DOCUMENTS, STORIES

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.statistics import count_statistics
from aboutness.ingest.meaning.features import TextFeatures
from aboutness.ingest.meaning.grouping import k_means, k_means_from, merged, ward
from aboutness.ingest.meaning.space import SEMANTIC_SPACE, SemanticSpace, neighbours
from aboutness.ingest.meaning.vectors import unit
from aboutness.ingest.meaning.word_vectors import word_vectors
from aboutness.ingest.text.analysis import Analyser
from aboutness.mappings.document import Document

TOPICS = [story["labels"][0] for story in STORIES]


def features_of(documents):
    statistics = count_statistics(MemoryCorpus([]), Analyser())
    return TextFeatures.of(Analyser().analyse(documents), statistics)


@pytest.fixture(scope="module")
def space():
    return SemanticSpace.fit(features_of(DOCUMENTS), "en")


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("doctor", "physician", "tractor"),
        ("Café", "coffee", "cable"),
        ("breweryish", "beer", "brownish"),
    ],
)
def test_words_are_near_in_meaning_rather_than_in_spelling(word, near, far):
    vectors = unit(word_vectors().of([word, near, far]))
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.05


def test_text_without_latin_words_has_no_general_meaning():
    assert not word_vectors().of(["", "12", "Москва", "x" * 100_000]).any()


def test_a_vector_is_the_same_alone_in_any_batch_and_from_storage(space):
    stored = SEMANTIC_SPACE.from_bytes(SEMANTIC_SPACE.to_bytes(space))
    together = space.embed(features_of(DOCUMENTS))
    backwards = stored.embed(features_of(DOCUMENTS[::-1]))
    assert np.array_equal(together.smoothed, backwards.smoothed[::-1])
    for row in range(20):
        alone = stored.embed(features_of(DOCUMENTS[row : row + 1]))
        assert np.array_equal(alone.smoothed[0], together.smoothed[row])
        assert np.array_equal(alone.own[0], together.own[row])


def test_groups_are_topics(space):
    vectors = space.embed(features_of(DOCUMENTS)).smoothed
    fine = k_means(vectors, 20)
    assert len(set(zip(merged(fine, ward(vectors, fine)[:14]), TOPICS, strict=True))) == 6


def test_a_script_that_the_word_vectors_lack_is_grouped_by_its_own_words():
    cyrillic = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")
    texts = [story["text"].lower().translate(cyrillic) for story in STORIES]
    analysis = Analyser().analyse([Document("", "", (text,)) for text in texts])
    features = TextFeatures.of(analysis, count_statistics(MemoryCorpus([]), Analyser()))
    assert not features.general.any()
    group = k_means(SemanticSpace.fit(features, "ru").embed(features).smoothed, 6)
    assert len(set(zip(group, TOPICS, strict=True))) <= 8


def test_ward_agrees_with_scipy():
    rows = np.random.default_rng(0).normal(size=(30, 5)).astype(np.float32)
    costs = [cost for _, _, cost in ward(rows, np.arange(len(rows)))]
    assert costs == pytest.approx(linkage(rows, "ward")[:, 2] ** 2 / 2, rel=1e-4)


def test_neighbours_include_the_nearest_and_few_others():
    rows = unit(np.random.default_rng(0).normal(size=(1100, 20)))
    found = neighbours(rows, 10).toarray() > 0
    assert np.take_along_axis(found, np.argsort(-rows @ rows.T)[:, :10], axis=1).all()
    assert found.sum(axis=1).mean() < 12


def test_groups_that_start_from_offered_directions_do_not_turn_on_the_order_of_rows():
    random = np.random.default_rng(0)
    directions, truth = unit(random.standard_normal((5, 32))), random.integers(5, size=400)
    rows = unit(directions[truth] + 0.05 * random.standard_normal((400, 32)))
    group = k_means_from(rows, 5, rows[:40])
    assert len(set(zip(group.tolist(), truth.tolist(), strict=True))) == len(set(group.tolist())) == 5
    assert len(set(zip(k_means_from(rows[::-1], 5, rows[:40])[::-1], group, strict=True))) == 5
    assert not k_means_from(rows[[0] * 9], 5, rows[[0] * 9]).any()
