"""When a model is due for a refit. `status`, `enrich` and `watch` advise by it, and `--auto-refit` acts."""

from collections.abc import Sequence
from math import sqrt

from ...mappings import Json
from ...mappings.languages import arrival

# A model is outgrown by this many times the documents that it was fitted on.
_OUTGROWN = 2
# Drift is unknown words beyond those that text like the collection's would have, in documents' worth.
_LEEWAY = 1.05
_SHARE_OF_COLLECTION = 0.004  # A twentieth more documents with 8 points more of unknown words, say.
_BY_CHANCE = 0.4  # Times the root of the new documents: two to four standard deviations.
# A refit reads every document, so it waits for this many new ones, and this share of the collection.
_LEAST_NEW, _LEAST_NEW_SHARE = 30, 0.05


def refit_reason(documents: int, fitted_on: int, drift: Json, newcomers: Sequence[str]) -> str:
    """Empty unless a refit is due. `drift` is that of the checkpoints."""
    if newcomers:
        return arrival(newcomers)
    if 0 < _OUTGROWN * fitted_on <= documents:
        return f"The model was fitted on {fitted_on:,} documents, and there are now {documents:,}."
    new, usual = drift["documents"], drift.get("usual")
    if usual is None or new < max(_LEAST_NEW, _LEAST_NEW_SHARE * fitted_on):
        return ""
    excess = drift["novelty"] - _LEEWAY * usual * new
    if excess < max(_SHARE_OF_COLLECTION * fitted_on, _BY_CHANCE * sqrt(new)):
        return ""
    share = drift["novelty"] / new
    return f"{share:.0%} of the words in {new:,} new texts are unknown, where {usual:.0%} is usual."


def refit_advice(index: str, reason: str) -> str:
    return f"{reason} To bring the model up to date, run `aboutness enrich {index} --refit`."
