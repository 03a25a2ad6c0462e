"""Files a sample in an edited tree whose own way of filing is gone, so that a refit can keep that tree."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array, find
from ..meaning.features import TextFeatures
from .regions import LEAST_SIMILARITY, Placement, Regions
from .sample import SubjectSample
from .tree import Tree

_AFFINITY_IF_NAMED = 2


def placed_by_words(regions: Regions, features: TextFeatures) -> Placement:
    """The encoder has changed, and the earlier one may not be here. The collection's own words still tell."""
    space = regions.space
    unknown = np.zeros((len(features), len(space.meaning_mean)), np.float32)
    vectors = space.embed(
        replace(features, meaning=unknown if space.encoder else features.general, encoder=space.encoder)
    )
    closeness = regions.closeness(vectors)
    region = closeness.score.argmax(axis=1)
    affinity = closeness.similarity[np.arange(len(region)), region] / LEAST_SIMILARITY
    return Placement(region, regions.subjects[region], affinity, closeness.similarity)


def placed_by_names(tree: Tree, tops: Array, keys: Array, sample: SubjectSample) -> Placement:
    """Each document goes to the top whose terms it dwells on most. `keys` are those of the tree's rows."""
    order, mentions = np.argsort(keys, kind="stable"), sample.mentions
    name = find(keys[order], mentions.key)
    named = np.flatnonzero((name >= 0) & mentions.is_subject)
    top = np.searchsorted(tops, tree.ancestor(order[name[named]], tree.parents < 0))
    votes = np.zeros((len(sample), len(tops)))
    np.add.at(votes, (mentions.document[named], top), 1 / (1 + mentions.place[named]))
    region = votes.argmax(axis=1)
    return Placement(region, tops[region], np.where(votes.any(axis=1), _AFFINITY_IF_NAMED, 0), votes)
