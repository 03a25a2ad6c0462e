"""The score-drop threshold, which decides how far down a ranked list to go."""

import numpy as np

from ..core.arrays import Array, places, run_lengths, run_starts


def before_drop(group: Array, scores: Array, drop: float) -> Array:
    """Marks the rows above the first score step that gains no more than `drop` times the rows already taken.

    Rows come by group, and within one by falling score.
    """
    steps = np.union1d(run_starts(group), run_starts(scores))
    stops = steps[run_lengths(steps, len(group)) <= drop * places(group)[steps]]
    first_stop = np.full(int(group.max(initial=0)) + 1, len(group))
    np.minimum.at(first_stop, group[stops], stops)
    return np.arange(len(group)) < first_stop[group]
