"""Chooses the top subjects: few names, which between them are true of most documents."""

import numpy as np

from .groups import NamedGroups
from .naming import PLAUSIBLE, TRUE, TRUE_ENOUGH

_TIE_BREAK, _GENERALITY = 0.005, 0.3
_HEADING_PREFERENCE = 1.1
_USUAL_MOST = 12
_TRUE_OF_EVERYDAY = 0.8
# The kinship with which one name's groups are plainly within another's, or within a heading that half fits.
_NARROWER, _NARROWER_IF_PLAUSIBLE = 1.3, 0.9

# Shares of the sample: what a further subject must newly describe, what one that is akin to no other must,
# and what may have no place before there are more subjects than usual.
_LEAST_GAIN, _LEAST_GAIN_APART, _MOST_LEFT_OUT = 0.028, 0.007, 0.04

_LEAST_DOCUMENTS = 12

_MOST_STRUCK = 6
_LEAST_TRUE = 0.5  # Of a branch's documents.
_TIGHT = 0.7  # The mean cosine of a branch's groups.
_UNLIKE, _MOST_UNLIKE = 0.3, 0.2  # The cosine of two groups, and the share of a branch's pairs of documents.


def broad_names(groups: NamedGroups, most: int) -> list[int]:
    """A name that proves wrong for the branch that it gets is struck out, and the choice is made again."""
    struck: list[int] = []
    while (chosen := _covering(groups, most, struck)) and len(struck) < _MOST_STRUCK:
        if not (wrong := _wrong(groups, chosen)):
            break
        struck += wrong
    return chosen


def _wrong(groups: NamedGroups, names: list[int]) -> list[int]:
    """Terms that are untrue of most of their branch, or that hold another of the names.

    Where the collection's own terms head most branches, as products do: headings that lump unlike ones, or
    stand for just one. Where headings do: common words that are all that their groups have in common.
    """
    fit, placed = groups.fit, groups.placed
    is_heading, columns = placed.namer.is_heading[names], np.arange(len(names))
    inside = groups.tops(names)[:, None] == columns
    weights = fit.sizes[:, None] * inside / (fit.sizes @ inside).clip(1)
    is_untrue = (weights * (fit.inherited[:, names] >= PLAUSIBLE)).sum(axis=0) < _LEAST_TRUE
    is_loose = (weights * (groups.closeness @ weights)).sum(axis=0) < _TIGHT
    is_lump = (weights * ((groups.closeness < _UNLIKE) @ weights)).sum(axis=0) > _MOST_UNLIKE
    is_flat = 2 * is_heading.sum() < len(names)
    is_untrue |= is_loose & placed.namer.is_common_word[names] & (not is_flat)

    is_rival = np.tile(
        ~placed.namer.is_heading & ~placed.namer.is_everyday & fit.is_concentrated, (len(names), 1)
    )
    for column, name in enumerate(names):
        is_rival[column, placed.same_names(name)] = False
    is_one = (is_rival * (weights.T @ (fit.truth >= TRUE_ENOUGH))).max(axis=1) >= _LEAST_TRUE

    nested = placed.pool.nested
    # Articles under a loose heading still share a field. One-line messages share little.
    is_crowded, is_brief = len(names) > _USUAL_MOST, placed.sample.features.is_brief
    is_needless = is_lump & (is_crowded or is_brief) | is_one & is_crowded
    is_wrong = np.where(is_heading, is_needless & is_flat, is_untrue & placed.has_broad_names)
    is_wrong |= ~is_heading & [any((name, other) in nested for other in names) for name in names]
    return [name for name, wrong in zip(names, is_wrong, strict=True) if wrong]


def _covering(groups: NamedGroups, most: int, struck: list[int]) -> list[int]:
    """Greedily, the names that are true of the most documents which earlier names describe less well."""
    fit, namer, documents = groups.fit, groups.placed.namer, len(groups.placed)
    # Once a name is true enough its breadth decides, so "sport" wins over "baseball".
    tie_break = _TIE_BREAK * (fit.truth + _GENERALITY * np.log1p(namer.uses))
    worth = (fit.inherited >= TRUE) * (np.minimum(fit.inherited / TRUE_ENOUGH, 1) + tie_break)
    worth *= fit.is_concentrated
    worth[:, struck] = 0
    preference = np.where(namer.is_heading, _HEADING_PREFERENCE, 1)
    least_apart = max(_LEAST_GAIN_APART * documents, min(_LEAST_GAIN * documents / 2, _LEAST_DOCUMENTS))
    described, chosen = np.zeros((len(worth), 1)), []
    for is_apart in (False, True):
        worth[(fit.truth < _TRUE_OF_EVERYDAY) & namer.is_everyday & is_apart] = 0
        while len(chosen) < most:
            # Small subjects are for documents that would otherwise have no place.
            is_full = len(chosen) >= _USUAL_MOST
            sizes = fit.sizes * (groups.tops(chosen, is_last_chance=is_full) < 0 if is_apart else 1)
            gains = sizes @ (worth - described).clip(0) * preference
            best = int(gains.argmax())
            if gains[best] <= (least_apart if is_apart else _LEAST_GAIN * documents):
                break
            if is_apart and is_full and sizes.sum() <= _MOST_LEFT_OUT * documents:
                break
            if is_apart or not _is_within(groups, best, chosen):
                chosen.append(best)
                described = np.maximum(described, worth[:, [best]])
            worth[:, groups.placed.same_names(best)] = worth[:, namer.broader == best] = 0
    return chosen


def _is_within(groups: NamedGroups, name: int, others: list[int]) -> bool:
    """Whether its documents are a part of another top subject, as those of "virtual card" are of "card"."""
    if not others or groups.placed.namer.is_broad[name]:
        return False
    sizes = groups.fit.sizes * (groups.fit.inherited[:, name] >= TRUE)
    weights = sizes / sizes.sum()
    is_plausible = weights @ (groups.fit.inherited[:, others] >= PLAUSIBLE) >= _LEAST_TRUE
    is_plausible &= groups.placed.namer.is_heading[others]
    least = np.where(is_plausible, _NARROWER_IF_PLAUSIBLE, _NARROWER)
    return bool((weights @ groups.kinship(others) >= least).any())
