"""Finds the names that an editor gave where they are no candidates for keyphrases, as "PL/pgSQL" is not."""

from collections.abc import Mapping

import numpy as np

from ...mappings.settings import Curation
from ..core.arrays import find, stable_order
from ..corpus.curator import Curator, phrase_keys
from ..keyphrases.candidates import Candidates
from ..text.analysis import Analyser
from ..text.occurrences import Pairs
from .subjects import TermMentions

_REPEATED = 3


class AddedNames:
    def __init__(self, keys: Mapping[str, int], analyser: Analyser) -> None:
        """`keys` are those that the names would have as candidates."""
        # A curator of their own, since the model's would make keyphrases of them.
        self._matcher = Curator(Curation(aliases=tuple((name, name) for name in keys)), analyser)
        self._written, first = np.unique(phrase_keys(list(keys), analyser)[0], return_index=True)
        self._keys = np.array(list(keys.values()), np.int64)[first]

    def added_to(self, mentions: TermMentions, candidates: Candidates) -> TermMentions:
        """A document dwells on a name that is in its title, or that has several words and is repeated."""
        analysis, passages = candidates.analysis, candidates.analysis.passages
        usable = ~analysis.edges.boilerplate(candidates.statistics.passages)
        found = self._matcher.with_matches(analysis.phrases.where(np.zeros(0, np.int64)), passages, usable)
        pairs = Pairs(found, passages)
        is_repeated = (pairs.count >= _REPEATED) & (found.length[pairs.first] > 1)
        dwells = is_repeated | (pairs.total(passages.in_title[found.start]) > 0)
        document, key = pairs.document[dwells], self._keys[find(self._written, pairs.key[dwells])]
        # The ranker has weighed the rest.
        rows = np.isin(candidates.pairs.key, key)
        weighed = set(
            zip(candidates.pairs.document[rows].tolist(), candidates.pairs.key[rows].tolist(), strict=True)
        )
        is_new = np.array(
            [pair not in weighed for pair in zip(document.tolist(), key.tolist(), strict=True)], bool
        )
        document, key = np.append(mentions.document, document[is_new]), np.append(mentions.key, key[is_new])
        order, is_subject = stable_order(document), np.append(mentions.is_subject, is_new[is_new])
        return TermMentions(document[order], key[order], is_subject[order])
