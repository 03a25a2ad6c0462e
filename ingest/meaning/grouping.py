"""Groups unit vectors: spherical k-means, and Ward's linkage of the groups."""

import numpy as np

from ..core.arrays import Array
from .vectors import centroids, membership

_SEEDING_DOCUMENTS = 3000
_SEED_TRIALS = 6
_ROUNDS = 8
_SAME = 1e-2  # Rounding to the grid leaves a vector this far from itself at most.


def k_means(rows: Array, count: int, seed: int = 0) -> Array:
    """Each row's group. There are fewer than `count` if too few rows differ."""
    return _settled(rows, _seeds(rows[:_SEEDING_DOCUMENTS], count, np.random.default_rng(seed)))


def k_means_from(rows: Array, count: int, offered: Array) -> Array:
    """The same with no chance in it: each seed is the offered direction that brings the rows nearest."""
    similarity = rows[:_SEEDING_DOCUMENTS] @ offered.T
    nearest, chosen = np.zeros((len(similarity), 1), np.float32), []
    gains = similarity.clip(0).sum(axis=0, dtype=np.float64)
    while len(chosen) < count and (not chosen or gains.max() > _SAME):
        chosen.append(best := int(gains.argmax()))
        moved = np.flatnonzero(similarity[:, best] > nearest[:, 0])
        theirs, before = similarity[moved], nearest[moved]
        nearest[moved] = after = theirs[:, [best]]
        gains -= (theirs.clip(before, after) - before).sum(axis=0, dtype=np.float64)
    return _settled(rows, offered[chosen])


def _settled(rows: Array, centres: Array) -> Array:
    """Each row's group after Lloyd's iterations from these centres."""
    group = (rows @ centres.T).argmax(axis=1)
    for _ in range(_ROUNDS):
        group = (rows @ centroids(rows, group, len(centres)).T).argmax(axis=1)
    return renumbered(group)


def renumbered(group: Array) -> Array:
    """With no empty group, and the largest first."""
    return np.argsort(np.argsort(-np.bincount(group), kind="stable"))[group]


def ward(rows: Array, group: Array) -> list[tuple[int, int, float]]:
    """The merges down to one group: the one that is kept, the one that joins, and the rise in variance."""
    sizes = np.bincount(group).astype(np.float64)
    means = (membership(group, len(sizes)) @ rows) / sizes[:, None]
    squares = (means * means).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) * (
        sizes[:, None] * sizes / (sizes[:, None] + sizes)
    )
    np.fill_diagonal(costs, np.inf)
    merges = []
    for _ in range(len(sizes) - 1):
        kept, joining = sorted(divmod(int(costs.argmin()), len(sizes)))
        cost = costs[kept, joining]
        # Lance and Williams's update.
        updated = (
            (sizes[kept] + sizes) * costs[kept] + (sizes[joining] + sizes) * costs[joining] - sizes * cost
        )
        sizes[kept] += sizes[joining]
        costs[kept] = costs[:, kept] = updated / (sizes[kept] + sizes)
        costs[joining] = costs[:, joining] = np.inf
        merges.append((kept, joining, float(cost)))
    return merges


def merged(group: Array, merges: list[tuple[int, int, float]]) -> Array:
    """Each row's group after these merges."""
    target = np.arange(group.max() + 1)
    for kept, joining, _ in merges:
        target[target == joining] = kept
    return renumbered(target[group])


def _seeds(rows: Array, count: int, random: np.random.Generator) -> Array:
    """Greedy k-means++."""
    chosen = [0]
    distance = _distances(rows, chosen)[0]
    while len(chosen) < count and distance.any():
        running = np.cumsum(distance, dtype=np.float64)
        tried = np.searchsorted(running, random.random(_SEED_TRIALS) * running[-1], side="right")
        distances = np.minimum(distance, _distances(rows, tried))
        best = distances.sum(axis=1).argmin()
        chosen.append(int(tried[best]))
        distance = distances[best]
    return rows[chosen]


def _distances(rows: Array, points: Array | list[int]) -> Array:
    distances = 1 - rows[points] @ rows.T
    return distances * (distances > _SAME)
