"""Phrases that editors reject wherever they meet them. The network learns that too slowly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..corpus.corpus import batches
from ..corpus.judged import JudgedDocument
from .extractors import RankerExtractor
from .priors import UNWANTED, Prior
from .ranker import Ranker

# Each rejection past these takes 1 from a phrase's log odds, up to a limit.
_FREE_REJECTIONS, _MOST_LOST = 4, 20


def without_unwanted(extractor: RankerExtractor, corrected: Sequence[JudgedDocument]) -> Ranker:
    """A phrase that was added to one of the documents, or left standing in one, is wanted."""
    verdicts = [(row, one) for row, judged in enumerate(corrected) for one in judged.of("keyphrases")]
    keys = extractor.finder.keys([one.value for _, one in verdicts]).tolist()
    rejected = {(row, key) for (row, one), key in zip(verdicts, keys, strict=True) if not one.is_added}
    phrases, counts = np.unique(np.array([key for _, key in rejected], np.int64), return_counts=True)
    if not (counts > _FREE_REJECTIONS).any():
        return extractor.ranker
    wanted, first = [key for (_, one), key in zip(verdicts, keys, strict=True) if one.is_added], 0
    for batch in batches(one.document for one in corrected):
        given = extractor.keyphrases(extractor.finder.analyser.analyse(batch))
        pairs = zip((given.document + first).tolist(), given.key.tolist(), strict=True)
        wanted += [key for row, key in pairs if (row, key) not in rejected]
        first += len(batch)
    kept = (counts > _FREE_REJECTIONS) & ~np.isin(phrases, wanted)
    prior = Prior(phrases[kept], (_FREE_REJECTIONS - counts[kept]).clip(-_MOST_LOST).astype(np.float32))
    return replace(extractor.ranker, priors={**extractor.ranker.priors, UNWANTED: prior})
