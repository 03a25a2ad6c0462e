"""When to tell the user that a model needs fitting again."""

from collections.abc import Sequence

from ...mappings.languages import arrival

# A model is outgrown by this many times the documents that it was fitted on.
OUTGROWN = 2


def refit_advice(index: str, documents: int, fitted_on: int, newcomers: Sequence[str] = ()) -> str:
    """Empty unless the index has outgrown its model, or has new languages."""
    if newcomers:
        return f"{arrival(newcomers)} To give them fields, run `aboutness enrich {index} --refit`."
    if not 0 < OUTGROWN * fitted_on <= documents:
        return ""
    return (
        f"The model was fitted on {fitted_on:,} documents, and there are now {documents:,}. "
        f"For better phrases and concepts, run `aboutness enrich {index} --refit`."
    )
