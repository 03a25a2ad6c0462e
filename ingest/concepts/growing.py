"""Grows the top two levels of the tree from groups of like documents."""

import numpy as np

from ..core.arrays import Array
from .broad import broad_names
from .groups import NamedGroups
from .narrow import narrow_names
from .outline import Branch, PlacedSample

MOST_TOP_SUBJECTS = 20

_MOST_NARROW_SUBJECTS = 20
_MAY_MOVE = 0.7  # The kinship that a group needs with another parent than its own.


def grow(placed: PlacedSample, members: list[Array], most: int = MOST_TOP_SUBJECTS) -> list[Branch]:
    """Subjects for these groups. One with no name of its own stays with its top, or else is left out."""
    if not placed.namer.forms:
        return []
    groups = NamedGroups(placed, members)
    if not (broad := broad_names(groups, most)):
        return []
    tops, top = [branch_named(placed, name) for name in broad], groups.tops(broad, is_last_chance=True)
    narrow, sizes, kinship = narrow_names(groups, broad, top), groups.fit.sizes, groups.kinship(broad)
    is_open = top >= 0
    for name in sorted(set(narrow[narrow >= 0].tolist()), key=lambda name: (-sizes @ (narrow == name), name)):
        # Groups of one name go under one parent: the best for them all, of those that any of them has.
        is_named = narrow == name
        parents = np.unique(top[is_named])
        parent = int(parents[(sizes * is_named @ kinship[:, parents]).argmax()])
        if len(tops[parent].children) < _MOST_NARROW_SUBJECTS:
            rows = np.flatnonzero(is_named & ((top == parent) | (kinship[:, parent] >= _MAY_MOVE)))
            tops[parent].children.append(branch := branch_named(placed, name))
            branch.regions, is_open[rows] = [members[row] for row in rows], False
    for row in np.flatnonzero(is_open).tolist():
        tops[top[row]].regions.append(members[row])
    return [branch for branch in tops if branch.regions or branch.children]


def branch_named(placed: PlacedSample, name: int) -> Branch:
    """Of a term and its synonyms, the commonest is the one written, unless it is an everyday word."""
    namer, same = placed.namer, placed.same_names(name)
    if not namer.is_heading[name]:
        name = min(
            one for one in same if one == name or not (namer.is_everyday[one] or namer.is_heading[one])
        )
    key = int(namer.keys[name])
    terms = [other for other in same if namer.keys[other] != key and not namer.is_heading[other]]
    return Branch(key, namer.forms[name], synonyms={int(namer.keys[one]): namer.forms[one] for one in terms})
