"""The reduced vocabulary: the union of the terms that each document keeps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Groups, find, lookup, run_starts
from ..core.counts import COUNT_TABLE, DOCUMENTS, CountTable
from ..core.layout import JSON, SCALAR, record
from ..corpus import spans
from ..corpus.corpus import sample_rank
from ..corpus.label_names import label_key
from ..corpus.passes import FIXED_POINT, Passes, affordable, fixed
from ..corpus.surface_forms import NO_FORMS, SURFACE_FORMS, SurfaceForms
from ..methods.entropy import entropy
from ..methods.evidence import Incidence, Postings
from ..methods.parameters import Parameters
from ..methods.registry import Method, load
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, Pairs
from ..text.words import Kind

_SAMPLE_DOCUMENTS = 8_000
_SAMPLE_PAIRS = 400_000
WEIGHT_STEPS = 1000
"""Weights are summed in thousandths."""


@dataclass(frozen=True)
class Vocabulary:
    kept: CountTable
    """The `documents` that keep each term, their summed `weight` in thousandths, and all its `holders`."""
    forms: list[str]
    variants: SurfaceForms
    """The other words of each stem, under its form."""
    terms: int
    """How many there were before the reduction."""
    pairs: int
    """Of a document and a term, before the reduction."""

    @classmethod
    def of(cls, usage: CountTable, forms: SurfaceForms, variants: SurfaceForms = NO_FORMS) -> "Vocabulary":
        """From the total of `count_usage`."""
        kept = usage.where(usage[DOCUMENTS] > 0)
        return cls(kept, forms.at(kept.keys), variants, len(usage), int(usage["holders"].sum()))

    @property
    def named(self) -> SurfaceForms:
        return SurfaceForms(self.kept.keys, self.forms)

    @property
    def words(self) -> SurfaceForms:
        """Each word that stands for a term, with the term's form."""
        return self.variants.over(self.named)


VOCABULARY = record(
    Vocabulary,
    kept=("kept", COUNT_TABLE),
    forms=("forms", JSON),
    variants=("variants", SURFACE_FORMS),
    terms=("terms", SCALAR),
    pairs=("pairs", SCALAR),
)

Weigher = Callable[[Analysis], tuple[Pairs, Array]]
"""The terms of each document of a batch, with a weight that is above 0 where the document keeps the term."""


def count_usage(pairs: Pairs, weights: Array) -> CountTable:
    keys = pairs.occurrences.keys
    summed = {DOCUMENTS: weights > 0, "weight": (WEIGHT_STEPS * weights).astype(np.int64), "holders": None}
    columns = {name: np.bincount(pairs.term, one, len(keys)).astype(np.int64) for name, one in summed.items()}
    return CountTable(keys, columns).where(columns["holders"] > 0)


@dataclass(frozen=True)
class Stems:
    """Words that share a Porter stem are one term, under the key and form of the commonest."""

    words: SurfaceForms
    targets: Array

    @classmethod
    def of(cls, passes: Passes) -> "Stems":
        from nltk.stem.porter import PorterStemmer

        stem, numbers = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem, {}
        words, counts = passes.census(spans.words)
        group = np.array([numbers.setdefault(stem(word), len(numbers)) for word in words.texts], np.int64)
        order = np.lexsort((-counts, group))
        return cls(words, words.keys[order[run_starts(group[order])]][group])

    def variants(self, kept: Array) -> SurfaceForms:
        rows = (find(kept, self.targets) >= 0) & (self.targets != self.words.keys)
        return SurfaceForms(self.words.keys[rows], self.words.at(self.targets[rows]))

    def finder(self) -> spans.Finder:
        keys, targets = self.words.keys, self.targets

        def stems(analysis: Analysis) -> Occurrences:
            words = spans.among(keys, analysis.words)
            stemmed = lookup(targets, find(keys, words.keys))[words.term]
            return Occurrences.of(stemmed, words.start, words.length, words.marks)

        return stems


@dataclass(frozen=True)
class Reduction:
    passes: Passes
    method: Method
    parameters: Parameters

    @cached_property
    def stems(self) -> Stems | None:
        return Stems.of(self.passes) if self.method.reads == "stems" else None

    @cached_property
    def finder(self) -> spans.Finder:
        return self.stems.finder() if self.stems else spans.nouns

    def vocabulary(self) -> Vocabulary:
        weigh = self.weigher()
        usage = self.passes.gather(lambda analysis: count_usage(*weigh(analysis)), CountTable.total)
        kept = usage.keys[usage[DOCUMENTS] > 0]
        if self.stems:
            return Vocabulary.of(usage, self.stems.words, self.stems.variants(kept))
        return Vocabulary.of(usage, self.passes.forms(self.finder, kept))

    def weigher(self) -> Weigher:
        """It can be sent to workers. Making it takes a pass, unless the method reads each document alone."""
        return self._weigher_from_sample() if self.method.counts == "a sample" else self._weigher()

    def _weigher(self) -> Weigher:
        finder, keep, parameters = self.finder, load(self.method.function), self.parameters
        spread, documents = self._spread(), max(self.passes.statistics.documents, 1)

        def weigh(analysis: Analysis) -> tuple[Pairs, Array]:
            pairs = Pairs(finder(analysis), analysis.passages)
            row = find(spread.keys, pairs.occurrences.keys)[pairs.term]
            df, relative_entropy = (
                lookup(spread[DOCUMENTS], row, 1) / documents,
                lookup(spread["entropy"], row),
            )
            postings = Postings(pairs.document, pairs.count, _tf(analysis, pairs), df, relative_entropy)
            return pairs, keep(postings, parameters)

        return weigh

    def _spread(self) -> CountTable:
        """The `documents` and relative `entropy` of the terms in several. The rest have 1 and 0."""
        finder = self.finder
        if self.method.counts == "each document":
            return CountTable(NO_FORMS.keys, {DOCUMENTS: NO_FORMS.keys, "entropy": np.zeros(0)})

        def tally(analysis: Analysis) -> dict[str, CountTable]:
            pairs = Pairs(finder(analysis), analysis.passages)
            tf = _tf(analysis, pairs)
            columns = {
                DOCUMENTS: np.ones(len(pairs), np.int64),
                "tf": fixed(tf),
                "log": fixed(-tf * np.log(tf)),
            }
            return {"spread": CountTable.of(pairs.key, columns)}

        spread = self.passes.count(tally, spread=2)["spread"]
        entropies = entropy(spread["tf"] / FIXED_POINT, -spread["log"] / FIXED_POINT)
        relative = entropies / (entropies.max(initial=0) or 1)
        return CountTable(spread.keys, {DOCUMENTS: spread[DOCUMENTS], "entropy": relative})

    def _weigher_from_sample(self) -> Weigher:
        finder, (keys, sample) = self.finder, self.sample
        weights = load(self.method.function)(sample, self.parameters)
        keys, weights = keys[weights > 0], weights[weights > 0]

        def weigh(analysis: Analysis) -> tuple[Pairs, Array]:
            pairs = Pairs(finder(analysis), analysis.passages)
            return pairs, lookup(weights, find(keys, pairs.occurrences.keys))[pairs.term]

        return weigh

    @cached_property
    def sample(self) -> tuple[Array, Incidence]:
        """The keys of its terms, and as many documents of lowest `sample_rank` as can be afforded."""
        finder, needs_labels = self.finder, self.method.needs == "labels"
        named = self.passes.class_labels(least=2) if needs_labels else {}

        def classes_of(values: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(
                sorted({label_key(label) for value in values for label in named.get(value, [value])})
            )

        def read(analysis: Analysis) -> list[_Member]:
            pairs = Pairs(finder(analysis), analysis.passages)
            order = np.argsort(pairs.document, kind="stable")
            keys = np.split(
                pairs.key[order], np.searchsorted(pairs.document[order], range(len(analysis.documents)))
            )
            return [
                _Member(sample_rank(one.id), one.id, classes_of(one.labels), terms.tobytes())
                for one, terms in zip(analysis.documents, keys[1:], strict=True)
                if len(terms) and (one.labels or not needs_labels)
            ]

        members = self.passes.gather(read, _lowest)
        terms = Groups(np.frombuffer(b"".join(member.keys for member in members), np.int64))
        numbers: dict[tuple[str, ...], int] = {}
        classes = np.array([numbers.setdefault(member.labels, len(numbers)) for member in members], np.int64)
        document = np.repeat(np.arange(len(members)), _sizes(members))
        return terms.keys, Incidence(document, terms.index, len(terms), classes)


class _Member(NamedTuple):
    """A sampled document."""

    rank: int
    id: str
    labels: tuple[str, ...]
    keys: bytes


def _sizes(members: list[_Member]) -> Array:
    return np.array([len(member.keys) // np.int64().itemsize for member in members], np.int64)


def _lowest(parts: list[list[_Member]]) -> list[_Member]:
    members = sorted(member for part in parts for member in part)[:_SAMPLE_DOCUMENTS]
    return affordable(members, _sizes(members), _SAMPLE_PAIRS)


def _tf(analysis: Analysis, pairs: Pairs) -> Array:
    passages = analysis.passages
    return pairs.count / np.bincount(passages.document[passages.kind == Kind.CONTENT])[pairs.document]
