"""Learns each class again as a few hundred weighted clauses, which the engine can add up by itself."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...mappings import CONCEPT_IDS, CONCEPTS, KEYPHRASES, Json
from ..classifier.learners import correlation, document_frequencies, largest, separate
from ..core.arrays import Array
from ..core.mapper import Mapper
from ..corpus.passes import affordable
from ..meaning.vectors import Sparse
from .clauses import Clause, matched_clauses
from .examples import OVERHEAD_CHARACTERS, SAMPLE_CHARACTERS, Example
from .source import ExampleSource

MOST_CLAUSES = 400

_CANDIDATES = 3000
_UNLABELLED_CHARACTERS = 3_000_000  # Or as many as the labelled have, so that few labels train quickly.
_COST = 0.5
_LENIENCE = 0.1  # A query cannot fall back on the best class, so it takes in near misses.
_LEADING = 4
_LEAST_IDF, _TYPICAL_IDF = 0.1, 4
_FREQUENCY_POWER = 0.35  # Of two clauses with like weights, the one that more documents match is kept.
_DECIMALS = 3


def class_queries(
    source: ExampleSource,
    examples: Sequence[Example],
    labels: Sequence[str],
    truth: Array,
    mapper: Mapper = map,
) -> dict[str, Json]:
    """From labelled examples, and then unlabelled ones whose `truth` is what the classifier gives them.

    A query sees less than the classifier does, so it learns much from the classifier's own decisions.
    """
    source.progress.start("Learning the queries")
    # The engine reads whole texts, however long.
    sizes = [example.characters + OVERHEAD_CHARACTERS for example in examples]
    labelled = sum(size for size, example in zip(sizes, examples, strict=True) if example.document.labels)
    examples = affordable(
        list(examples), sizes, min(labelled + max(labelled, _UNLABELLED_CHARACTERS), SAMPLE_CHARACTERS)
    )
    clauses, matched = matched_clauses(source, examples, mapper)
    return dict(zip(labels, learn_queries(clauses, matched, truth[: len(examples)]), strict=True))


def learn_queries(clauses: Sequence[Clause], matched: Sparse, truth: Array) -> Iterator[Json]:
    """For each class, weights that add up with its bias to at least 0 for its documents."""
    frequencies, by_column = document_frequencies(matched), matched.tocsc()
    rarity = np.log(len(truth) / (frequencies + 1)).clip(_LEAST_IDF) / _TYPICAL_IDF
    for members in np.ascontiguousarray(truth.T):
        telling = correlation(matched, members, frequencies)
        emphasis = np.sqrt(telling * rarity)
        columns = largest(telling * (frequencies >= min(2, members.sum())), _CANDIDATES)
        weights, _ = separate(by_column[:, columns].tocsr(), members, emphasis[columns], _COST)
        columns = columns[largest(np.abs(weights) * frequencies[columns] ** _FREQUENCY_POWER, MOST_CLAUSES)]
        weights, bias = separate(by_column[:, columns].tocsr(), members, emphasis[columns], _COST)
        # The most telling come first. The heaviest are rare terms that make up for a misfit or two.
        order = np.argsort(-telling[columns], kind="stable")
        ranked = zip(weights[order].round(_DECIMALS).tolist(), columns[order].tolist(), strict=True)
        weighted = [[*clauses[column], weight] for weight, column in ranked if weight]
        yield {"bias": round(bias + _LENIENCE, _DECIMALS), "clauses": weighted, "splits_blocked": True}


def leading_terms(query: Json) -> list[str]:
    """The few that speak most for it. Phrases if it has any: an analyser's terms may be stems or markup."""
    clauses = [(field, term) for field, term, _, weight in query["clauses"] if weight > 0]
    phrases = [term for field, term in clauses if field in (KEYPHRASES, CONCEPTS)]
    words = [term for field, term in clauses if field != CONCEPT_IDS]
    return list(dict.fromkeys(phrases or words))[:_LEADING]
