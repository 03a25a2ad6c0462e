"""What a first in-place run says before it writes: the two harms that no check can rule out."""

from collections.abc import Sequence

from ...mappings import ROOT
from ...mappings.marker import DEMO_KEY
from ..read.pager import RawHit
from ..read.shards import Index
from .external_versions import hints


def in_place_cautions(name: str, indices: Sequence[Index], hits: Sequence[RawHit]) -> list[str]:
    """None for the demo's index, which has no other writer or reader."""
    if all(DEMO_KEY in index.mapping.get("_meta", {}) for index in indices):
        return []
    found = " and ".join(hints(indices, hits))
    return [
        f"Enriching in place raises each document's version. If anything writes to {name} with external "
        "versions, which cannot always be seen from here, its next writes will fail: stop, and use --into."
        + (f" That may well be so, since {found}." if found else ""),
        f"Queries that name no fields will also search '{ROOT}', and may match and rank differently. "
        "To prevent that, set index.query.default_field, or use --into.",
    ]
