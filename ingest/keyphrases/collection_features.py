"""What the rest of the collection, and the language at large, say of a candidate."""

import numpy as np

from ..core.arrays import Array, lookup
from ..core.counts import DOCUMENTS
from ..corpus.domain_model import DomainModel
from ..text.words import ZIPF_STEPS
from .candidates import Candidates
from .evidence import CandidateWords, Evidence, log1p

_ORDINARY_ZIPF = 4
# Added to the counts of a ratio, so that a rare term gets a usual value.
_PRIOR_WHOLE, _PRIOR_TITLED, _PRIOR_COUNT = 0.5, 0.3, 3
_ZIPF_WORDS = 1e9  # The Zipf scale counts uses in so many words.


def collection_features(candidates: Candidates, words: CandidateWords, domain: DomainModel) -> Evidence:
    statistics, passages = candidates.statistics, words.passages
    own, overall = candidates.own, candidates.overall
    collection = np.log(np.float32(statistics.documents + 1))
    others = overall[DOCUMENTS] - 1
    elsewhere = overall["count"] - own["count"]
    yield "rarity", "idf", (collection - log1p(others)) / 2 - 2
    yield "collection", "other documents", log1p(others) / 2
    yield "collection", "in no other document", others == 0
    yield (
        "collection",
        "whole elsewhere",
        2 * (overall["whole"] - own["whole"] + _PRIOR_WHOLE) / (elsewhere + 1) - 1,
    )
    yield (
        "collection",
        "in titles elsewhere",
        np.log((overall["titled"] - own["titled"] + _PRIOR_TITLED) / (others + _PRIOR_COUNT)) + 2,
    )
    yield "collection", "repeated elsewhere", np.log((elsewhere + _PRIOR_COUNT) / (others + 2))
    yield (
        "coherence",
        "domain coherence",
        np.log1p(np.maximum(lookup(domain.coherence, candidates.row), 0)) / 2,
    )

    usage = statistics.words.at(passages.word_keys, DOCUMENTS, "count", "told", "capitalised")
    documents, count = np.maximum(usage[DOCUMENTS], 1), np.maximum(usage["count"], 1)
    zipf = passages.words["zipf"] * np.float32(1 / ZIPF_STEPS)
    yield from words.ends_and_mean("rarity", "idf", ((collection - log1p(documents)) / 2 - 1)[passages.word])
    yield from words.ends_and_mean("rarity", "zipf", (zipf - _ORDINARY_ZIPF)[passages.word])
    burstiness = np.log((count + _PRIOR_COUNT) / (documents + 2)).astype(np.float32)
    yield from words.ends_and_mean("collection", "burstiness", 2 * burstiness[passages.word])
    for name, end in {"first": words.first, "last": words.last}.items():
        yield (
            "collection",
            f"share of {name} word in collection",
            np.log((overall["count"] + 1) / (count[passages.word[end]] + _PRIOR_COUNT)) / 2 + 1,
        )
    yield "collection", "times in titles elsewhere", log1p(overall["titled"] - own["titled"])
    yield "collection", "times whole elsewhere", log1p(overall["whole"] - own["whole"]) / 2

    keyness = np.log10((count + 1) * (_ZIPF_WORDS / (statistics.tokens + 1))).astype(np.float32) - zipf
    yield from words.ends_and_mean("rarity", "keyness", keyness[passages.word])
    capitalised = (2 * usage["capitalised"] / (usage["told"] + 2)).astype(np.float32)
    yield "name", "first word's capitals elsewhere", capitalised[passages.word[words.first]]
    yield "name", "last word's capitals elsewhere", capitalised[passages.word[words.last]]

    batch, pairs = len(passages.body_start), candidates.pairs
    idf = collection - np.log(documents.astype(np.float32))
    weight = log1p(words.pairs.count) * idf[passages.word[words.pairs.occurrences.start[words.pairs.first]]]
    relative = words.by_token(_against_highest(weight, words.pairs.document, batch))
    yield from words.ends_and_mean("words", "tf-idf", relative)
    weight = log1p(pairs.count) * (collection - log1p(others))
    yield "frequency", "tf-idf", _against_highest(weight, pairs.document, batch)


def _against_highest(values: Array, document: Array, documents: int) -> Array:
    highest = np.ones(documents, np.float32)
    np.maximum.at(highest, document, values)
    return 2 * values / highest[document]
