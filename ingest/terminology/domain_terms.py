"""Ranked domain terms, of the whole collection or of each label."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, places, ranges
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.curator import Curator
from ..corpus.spans import among, document_words, noun_phrases
from ..corpus.term_table import TermTable
from ..methods.evidence import TermsByLabel
from ..methods.parameters import Parameters
from ..methods.registry import Method, load
from ..methods.score_drop import before_drop
from ..text.analysis import Analysis
from ..text.occurrences import Pairs


@dataclass(frozen=True)
class Ranking:
    """Terms by label, and within one best first."""

    keys: Array
    scores: Array
    label: Array
    """Each term's row in `labels`."""
    labels: list[str]
    """Empty for a ranking of the whole collection."""

    def where(self, marked: Array) -> "Ranking":
        return Ranking(self.keys[marked], self.scores[marked], self.label[marked], self.labels)

    def allowed(self, curator: Curator, thesaurus_only: bool) -> "Ranking":
        """Without blocked terms, and with only the best of those that the user gave one form."""
        targets = curator.resolved(self.keys)
        allowed = ~curator.is_blocked(self.keys) & ~curator.is_blocked(targets)
        rows = np.flatnonzero(allowed & ((find(curator.preferred, targets) >= 0) | (not thesaurus_only)))
        return self.where(np.sort(Groups(targets[rows] ^ self.label[rows]).min(rows)))

    def first(self, top: int) -> "Ranking":
        return self.where(places(self.label) < top)


def rank_terms(table: TermTable, method: Method, parameters: Parameters) -> Ranking:
    """A method that compares labels goes down to the score drop; any other ranks every term."""
    if method.needs != "labels":
        scores = load(method.function)(table, parameters)
        order = np.lexsort((-table.frequency, -scores))
        return Ranking(table.keys[order], scores[order], np.zeros(len(order), np.int64), [])
    named = table.passes.class_labels(least=2)
    labels = sorted(set().union(*named.values()))
    columns = {value: [bisect_left(labels, label) for label in named[value]] for value in named}
    terms = _count_by_label(table, columns, len(labels))
    with np.errstate(divide="ignore"):
        scores = load(method.function)(terms, parameters)
    order = np.lexsort((-terms.count, -scores, terms.label))
    ranking = Ranking(table.keys[terms.term[order]], scores[order], terms.label[order], labels)
    return ranking.where(before_drop(ranking.label, ranking.scores, parameters.drop) & (ranking.scores > 0))


def _count_by_label(table: TermTable, columns: dict[str, list[int]], width: int) -> TermsByLabel:
    """A key is a cell of a matrix: a row a term, a column a label."""
    keys = table.keys

    def tally(analysis: Analysis) -> dict[str, CountTable]:
        listed = [{at for name in one.labels for at in columns.get(name, ())} for one in analysis.documents]
        sizes = np.array(list(map(len, listed)), np.int64)
        label = np.array([column for found in listed for column in found], np.int64)
        pairs = Pairs(among(keys, noun_phrases(analysis)), analysis.passages)
        repeats = sizes[pairs.document]
        cells = np.repeat(find(keys, pairs.occurrences.keys)[pairs.term], repeats) * width
        cells += label[ranges((np.cumsum(sizes) - sizes)[pairs.document], repeats)]
        words = np.repeat(document_words(analysis), sizes)
        return {
            "cells": CountTable.of(cells, {DOCUMENTS: np.repeat(pairs.count, repeats)}),
            "words": CountTable.of(label[words > 0], {DOCUMENTS: words[words > 0]}),
        }

    tables = table.passes.count(tally)
    term, label = np.divmod(tables["cells"].keys, width)
    words = tables["words"].at(np.arange(width))[DOCUMENTS]
    return TermsByLabel(term, label, tables["cells"][DOCUMENTS], words)
