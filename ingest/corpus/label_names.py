"""Which spellings of the user's labels are one label."""

import re
from collections.abc import Mapping

_WHOLE_NUMBER = re.compile(r"\A(-?\d+)\.0\Z")


def label_key(label: str) -> str:
    """The same for `Sport` and `sport`, and for 1 and 1.0."""
    return _WHOLE_NUMBER.sub(r"\1", label.strip().casefold())


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each spelling, the commonest one of the same label, without any half of a surrogate pair."""
    usual: dict[str, str] = {}
    ranked = sorted(counts, key=lambda spelling: (-counts[spelling], spelling))
    return {one: usual.setdefault(label_key(one), one.encode(errors="replace").decode()) for one in ranked}
