"""What cross-validation says of each class, and of the labels that may be wrong."""

from collections.abc import Sequence

import numpy as np

from ...mappings import Json
from ...mappings.document import Document
from .classifier import SCORE_DECIMALS
from .decision import probability
from .learn import TrainingResult
from .validation import FOLDS, f1

_DISAGREEMENTS = 50
_HEADING_CHARACTERS = 80


def report(learned: TrainingResult, documents: Sequence[Document]) -> Json:
    """Every figure comes from examples that the model had not seen. Scores run from 0 to 1."""
    truth, chosen = learned.truth, learned.chosen
    right, sizes, scores = (truth & chosen).sum(axis=0), truth.sum(axis=0), f1(chosen, truth, axis=0)
    classes = [
        {
            "label": learned.classifier.labels[n],
            "examples": int(sizes[n]),
            "precision": _rounded(right[n] / max(chosen[:, n].sum(), 1)),
            "recall": _rounded(right[n] / sizes[n]),
            "f1": _rounded(scores[n]),
        }
        for n in np.argsort(-sizes, kind="stable")
    ]
    return {
        "documents": len(documents),
        "multi_label": bool(truth.sum(axis=1).max() > 1),
        "micro_f1": _rounded(f1(chosen, truth)),
        "macro_f1": _rounded(scores.mean()),
        "classes": classes,
        "disagreements": _disagreements(learned, documents),
    }


def _disagreements(learned: TrainingResult, documents: Sequence[Document]) -> list[Json]:
    """Those with the surest mistake come first. A class too small to be learned proves nothing."""
    truth, labels = learned.truth, np.array(learned.classifier.labels, object)
    wrong = (truth != learned.chosen) & ~(truth & (truth.sum(axis=0) <= FOLDS)).any(axis=1, keepdims=True)
    against = np.where(wrong, probability(np.where(truth, -learned.log_odds, learned.log_odds)), 0)
    # A label that should go and another that should come make a stronger case than either alone.
    doubt = ((against * truth).max(axis=1) + (against * ~truth).max(axis=1)) / 2
    return [
        {
            "id": documents[row].id,
            "title": _heading(documents[row]),
            "labels": labels[truth[row]].tolist(),
            "predicted": labels[learned.chosen[row]].tolist(),
            "doubt": _rounded(doubt[row]),
        }
        for row in np.argsort(-doubt, kind="stable")[:_DISAGREEMENTS]
        if doubt[row]
    ]


def _heading(document: Document) -> str:
    """A text that was cut short may end in half a surrogate pair, which cannot be printed."""
    heading = " ".join((document.title or document.texts[0]).split())
    return heading[:_HEADING_CHARACTERS].encode(errors="replace").decode()


def _rounded(score: object) -> float:
    return np.asarray(score).round(SCORE_DECIMALS).item()
