"""Drops the concepts that do not earn their place, once the sample has been filed under them."""

from collections import Counter

import numpy as np

from ..meaning.vectors import unit
from .dominating_set import least_below_top, least_documents
from .growing import branch_named
from .judging import Filed, Judge
from .naming import TRUE
from .outline import Branch, PlacedSample

_LEAST_LEFT = 0.35  # Of a narrow subject's groups, the documents that must be filed under its name.
_LEAST_BELOW_TOP = 0.002  # Of the sample, for a term on the second level.
_MOST_BESIDE = 0.4  # Of the documents of a term beside narrow subjects, the share that are under those.
_TRUE_OF_TOP = 0.5


def prune_subjects(placed: PlacedSample, tops: list[Branch], filed: Filed) -> bool:
    """Drops the narrow subjects that are scraps, misnamed, no part of their parent, or not told from the
    rest of it. Their regions go to a twin, or else to the parent. Returns whether anything changed.
    """
    pairs = [(top, one) for top in tops for one in top.children if one.regions]
    is_renamed = _rename_untrue(placed, tops, filed)
    heirs = {one: top for top, one in pairs if one.key == top.key or _is_scrap(placed, one, filed)}
    judge = Judge(placed, pairs, filed)
    for top, one in judge.pairs:
        if not (judge.reads_as_subject(top, one) and judge.owns_its_name(top, one)):
            heirs[one] = top
    heirs |= judge.twins(set(heirs))
    for top, one in pairs:
        if one in heirs:
            top.children.remove(one)
            heirs[one].regions += one.regions
    return is_renamed or bool(heirs)


def prune_terms(placed: PlacedSample, tops: list[Branch], filed: Filed) -> None:
    """Drops the terms that are scraps, said in passing, no part of their parent, or that cut across the
    subjects beside them.
    """
    pairs = [(up, one) for top in tops for up in top.walk() for one in up.children if not one.regions]
    judge = Judge(placed, [(up, one) for up, one in pairs if up in tops], filed)
    unsound = {one for _, one in pairs if _is_scrap(placed, one, filed) or judge.is_passing(one)}
    senses = Counter(one.key for top in tops for one in top.walk())
    for top, one in judge.pairs:
        beside = placed.grouped([filed[other] for other in top.children if other.regions]) >= 0
        is_sound = beside[filed[one]].mean() <= _MOST_BESIDE and judge.reads_as_subject(top, one)
        is_sound &= len(filed[one]) >= max(_LEAST_BELOW_TOP * len(placed), least_below_top(len(placed)))
        # A word's vector shows only its commonest sense. One that has two is placed by its tops alone.
        if not is_sound and senses[one.key] == 1:
            unsound.add(one)
    unsound.update(judge.twins(unsound))
    for up, one in pairs:
        if one in unsound or (up.regions and up not in tops and not judge.is_subsumed(up, one)):
            up.children.remove(one)


def _rename_untrue(placed: PlacedSample, tops: list[Branch], filed: Filed) -> bool:
    """A top subject can draw in so much that its term is no longer true of it. It then takes a truer name."""
    namer = placed.namer
    named = [top for top in tops if not (top.is_kept or namer.names_heading(top.form))]
    if not (named and placed.is_english and placed.has_broad_names):
        return False
    members, is_renamed = placed.marked([filed[top] for top in named]), False
    truths = namer.truth(members, unit(members @ placed.general))[0]
    uses = np.pad((members @ namer.use).toarray(), ((0, 0), (0, namer.is_heading.sum())))
    for top, truth, use in zip(named, truths * namer.is_allowed, uses, strict=True):
        is_own = np.isin(namer.keys, list(top.keys))
        others = [key for other in tops if other is not top for one in other.walk() for key in one.keys]
        is_free = ~np.isin(namer.keys, others) & ~namer.is_everyday
        # Documents about a product need not name it, so only a heading does better than a proper name.
        is_free &= namer.is_heading | (use > use[is_own].max(initial=0)) & (not namer.names_entity(top.form))
        best = int((truth * is_free).argmax())
        if truth[is_own].max(initial=0) < TRUE and truth[best] * is_free[best] >= _TRUE_OF_TOP:
            better = branch_named(placed, best)
            top.key, top.form, top.synonyms, is_renamed = better.key, better.form, better.synonyms, True
    return is_renamed


def _is_scrap(placed: PlacedSample, branch: Branch, filed: Filed) -> bool:
    least = least_documents(len(placed))
    least = least / 2 if branch.is_kept else max(least, _LEAST_LEFT * sum(map(len, branch.regions)))
    return not branch.is_pinned and len(filed[branch]) < least
