"""py3langid's opinion of a text."""

from functools import cache
from math import sqrt
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..resources import mapped_arrays

NO_LANGUAGE = "zxx"
"""What the detector calls code, figures and the like."""

# Latin takes what is merely technical. The others would split a language that has a model in two.
_LEFT_OUT = ("la", "bs", "nn")
_CODES = {"no": "nb"}
_ARRAYS = ("weights", "priors", "codes", "moves", "rows", "features")


def shortfalls(text: str, most: float) -> dict[str, float]:
    """How far each language scores below the best, if by less than `most`. Texts of any length compare."""
    ranked = _identifier().rank(text)
    best, scale = ranked[0][1], sqrt(len(text.encode(errors="replace")) or 1)
    least = best - most * scale
    return {code: (best - score) / scale for code, score in ranked if score >= least}


@cache
def _identifier() -> Any:
    from py3langid import __version__
    from py3langid.langid import LanguageIdentifier

    # Unpacking takes half a second and 100 MB, which no worker should spend.
    weights, priors, codes, moves, rows, features = mapped_arrays(
        f"py3langid/{__version__}", _ARRAYS, _unpacked
    )
    return LanguageIdentifier(
        weights, priors, codes.tolist(), moves.data, features.data, tk_row=rows.tolist()
    )


def _unpacked() -> list[Array]:
    """For the languages that have a code of two letters. The rest are mostly their dialects."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE
    from py3langid.modelio import load_model

    weights, priors, codes, moves, rows, features = load_model(MODEL_DIR / MODEL_FILE)
    kept = [
        n for n, code in enumerate(codes) if (len(code) == 2 or code == NO_LANGUAGE) and code not in _LEFT_OUT
    ]
    return [
        np.ascontiguousarray(weights[:, kept], np.float32),
        priors[kept],
        np.array([_CODES.get(codes[n], codes[n]) for n in kept]),
        np.asarray(moves),
        np.asarray(rows),
        np.array(features, np.int32),
    ]
