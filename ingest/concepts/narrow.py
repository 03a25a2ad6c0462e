"""Chooses the second level: names that say more than their parent does, and than their siblings."""

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import unit
from .groups import NamedGroups
from .naming import PLAUSIBLE, TRUE, TRUE_ENOUGH
from .second_level import restates

_LEAST_DOCUMENTS, _LEAST_SHARE = 8, 0.005  # And of the sample.
_NEARLY_ALL = 0.75  # A name that is true of so much of its parent narrows nothing.
_TRUE_OF_WORD = 0.7  # A common word alone says little, so it must be truer.
_FULL_COVER, _COVER_POWER = 0.6, 0.5
_ALIKE = 0.45  # The cosine of a group with the others that its name is true of.
_LEAST_NEWS = 0.22  # The cosine of a group with what its name adds to another.
_LEAST_SHARE_OF_WORD, _LEAST_SHARE_OF_EVERYDAY = 0.25, 0.35  # Of a single word's uses in the collection.
_FULLY_TRUE, _SHARE_POWER, _BROAD_HEADING = 0.9, 0.15, 0.75
_LEAST_WORTH, _CLEARLY_BETTER = 0.4, 0.15
_SAME_NAME = 0.6  # The cosine from which a name must add something to a sibling's.


def narrow_names(groups: NamedGroups, broad: list[int], top: Array) -> Array:
    """Each group's name, or -1, given which of the broad names it is under.

    Greedily, the names that describe the most documents clearly better than earlier ones do.
    """
    worth, sizes = _worth(groups, broad, top), groups.fit.sizes
    vectors, usable = groups.placed.namer.vectors, np.flatnonzero(worth.any(axis=0))
    least = max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(groups.placed))
    described, name = np.zeros(len(top)), np.full(len(top), -1)
    while len(usable):
        better = (worth[:, usable] - (described + _CLEARLY_BETTER * (name >= 0))[:, None]).clip(0)
        gains = sizes @ better * (sizes @ (better > 0) >= least)
        if gains.max() <= 0:
            break
        best = int(usable[gains.argmax()])
        taken = worth[:, best] > described
        described[taken], name[taken] = worth[taken, best], best
        worth[:, groups.placed.same_names(best)] = 0
        alike = np.flatnonzero(vectors @ vectors[best] >= _SAME_NAME)
        siblings = np.flatnonzero(np.isin(top, top[taken]))
        worth[np.ix_(siblings, alike)] *= _says_more(groups, siblings, alike, best)
    return name


def _says_more(groups: NamedGroups, rows: Array, names: Array | slice, other: int) -> Array:
    """Marks the groups that are near what each name adds to the other: "failed", to "transfer"."""
    vectors, nearness = groups.placed.namer.vectors, groups.fit.nearness[rows]
    shared = vectors[names] @ vectors[other]
    added = nearness[:, names] - nearness[:, [other]] * shared
    return (added >= _LEAST_NEWS * np.sqrt((1 - shared**2).clip(0))) | ~vectors[names].any(axis=1)


def _worth(groups: NamedGroups, broad: list[int], top: Array) -> Array:
    """A name must be true of the group and rare elsewhere. It is worth less if it lumps unlike groups."""
    fit, placed, namer = groups.fit, groups.placed, groups.placed.namer
    is_usable = fit.truth >= np.select(
        [namer.is_heading, namer.is_common_word], [TRUE_ENOUGH, _TRUE_OF_WORD], TRUE
    )
    is_usable &= (top >= 0)[:, None]
    # No heading goes below a term, nor a broad one below a narrow one.
    generality = 1 * namer.is_heading + namer.is_broad
    # Only word vectors can show that one broad heading is a part of another.
    is_usable &= ~namer.is_broad | placed.is_english
    for number, name in enumerate(broad):
        rows = top == number
        inside = [part for part in placed.pool.parts.get(name, []) if max(name, part) < namer.terms]
        is_usable[:, placed.same_names(name)] = is_usable[np.ix_(rows, inside)] = False
        is_usable[rows, : namer.terms] &= ~restates(placed, namer.forms[name])[: namer.terms]
        is_usable[rows] &= (generality <= generality[name]) & _says_more(groups, rows, slice(None), name)
        is_usable[rows] &= fit.sizes[rows] @ (fit.truth[rows] >= TRUE) < _NEARLY_ALL * fit.sizes[rows].sum()
    closeness = groups.centres @ unit((is_usable * fit.truth).T * fit.sizes @ groups.centres).T
    is_usable &= closeness >= _ALIKE
    share = np.where(
        namer.is_heading, 1, (fit.share * (fit.truth >= PLAUSIBLE) * (closeness >= _ALIKE)).sum(axis=0)
    )
    least_share = np.where(namer.is_everyday, _LEAST_SHARE_OF_EVERYDAY, _LEAST_SHARE_OF_WORD)
    is_usable &= share >= least_share * namer.is_common_word
    worth = np.minimum(fit.truth / _FULLY_TRUE, 1) * closeness * share**_SHARE_POWER
    worth *= np.where(namer.is_heading, 1, np.minimum(fit.cover / _FULL_COVER, 1) ** _COVER_POWER)
    worth *= np.where(namer.is_broad, _BROAD_HEADING, 1)
    return worth * (is_usable & (worth >= _LEAST_WORTH))
