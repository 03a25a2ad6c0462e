"""Another processor rounds an encoder's sums differently, which is no reason to write a document again."""

from ...mappings import Json

_SCORES = "label_scores"
_NOISE = 0.01


def steadied(about: Json, written: Json | None) -> Json:
    """With the scores that are written already, if the labels are the same and the scores all but so."""
    if not written or written.get("labels") != about.get("labels"):
        return about
    old, new = written.get(_SCORES) or [], about.get(_SCORES) or []
    if not new or len(old) != len(new) or any(abs(a - b) > _NOISE for a, b in zip(old, new, strict=True)):
        return about
    return about | {_SCORES: old}
