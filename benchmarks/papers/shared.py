"""What several replications need."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from aboutness.ingest.core.arrays import Groups, find
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.jobs.collection import AnalysedCollection
from aboutness.ingest.text.occurrences import Pairs
from aboutness.mappings.settings import Settings


def passes_over(documents):
    return AnalysedCollection(MemoryCorpus(documents), Settings(language="en")).passes


def beside(ours, theirs=None, decimals=2):
    """Our figure, with the paper's in brackets."""
    return f"{ours:,.{decimals}f}" + ("" if theirs is None else f" ({theirs:,.{decimals}f})")


class TermMatrix:
    """The count of each term in each document."""

    def __init__(self, passes, finder):
        rows, keys, counts, seen = [], [], [], 0
        for analysis in passes.corpus.analyses(passes.analyser):
            pairs = Pairs(finder(analysis), analysis.passages)
            rows.append(pairs.document + seen)
            keys.append(pairs.key)
            counts.append(pairs.count)
            seen += len(analysis.documents)
        terms = Groups(np.concatenate(keys))
        cells = np.concatenate(rows).astype(np.int32), terms.index.astype(np.int32)
        self.keys = terms.keys
        self.counts = sparse.csc_matrix((np.concatenate(counts), cells), (seen, len(terms)), float)

    def tf_idf(self, keys):
        """Rows of unit length, over these terms only."""
        columns = find(self.keys, np.unique(keys))
        return TfidfTransformer(sublinear_tf=True).fit_transform(
            self.counts[:, columns[columns >= 0]].tocsr()
        )
