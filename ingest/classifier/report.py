"""What cross-validation says of each class, and of the labels that may be wrong."""

from collections.abc import Sequence

import numpy as np

from ...mappings import Json
from ...mappings.document import Document
from ...prose.reader import opening
from .classifier import SCORE_DECIMALS
from .learn import TrainingResult
from .reviewing import doubted
from .validation import f1

_DISAGREEMENTS = 50
_HEADING_CHARACTERS = 80


def report(learned: TrainingResult, documents: Sequence[Document]) -> Json:
    """Scores run from 0 to 1, and come from labelled documents that the model had not seen.

    There are none unless some classes have labels from a field: a few chosen examples would say little.
    """
    supervision = learned.supervision
    truth, chosen = supervision.truth[supervision.is_labelled], learned.chosen[supervision.is_labelled]
    sizes, found = truth.sum(axis=0), learned.given[~supervision.is_labelled].sum(axis=0)
    classes: list[Json] = [
        {"label": label, "examples": int(examples), "found": int(others)}
        for label, examples, others in zip(supervision.labels, sizes, found, strict=True)
    ]
    unlabelled = int((~supervision.is_labelled).sum())
    outcome = {
        "documents": len(truth),
        "unlabelled": unlabelled,
        "in_no_class": int((~supervision.is_labelled & ~learned.given.any(axis=1)).sum()),
        "multi_label": learned.classifier.multi_label,
        "classes": sorted(classes, key=lambda one: (-one["examples"], -one["found"] * (not one["examples"]))),
        "disagreements": [],
    }
    if not supervision.has_field_labels:
        return outcome
    right, scores = (truth & chosen).sum(axis=0), f1(chosen, truth, axis=0)
    for n in np.flatnonzero(sizes).tolist():
        classes[n] |= {
            "precision": _rounded(right[n] / max(chosen[:, n].sum(), 1)),
            "recall": _rounded(right[n] / sizes[n]),
            "f1": _rounded(scores[n]),
        }
    return outcome | {
        "micro_f1": _rounded(f1(chosen, truth)),
        "macro_f1": _rounded(scores[sizes > 0].mean()),
        "disagreements": _disagreements(learned, documents),
    }


def _disagreements(learned: TrainingResult, documents: Sequence[Document]) -> list[Json]:
    truth, labels = learned.supervision.truth, np.array(learned.classifier.labels, object)
    rows, doubts = (column[:_DISAGREEMENTS] for column in doubted(learned))
    return [
        {
            "id": documents[row].id,
            "title": opening(documents[row].title or documents[row].texts[0], _HEADING_CHARACTERS),
            "labels": labels[truth[row]].tolist(),
            "predicted": labels[learned.chosen[row]].tolist(),
            "doubt": _rounded(doubt),
        }
        for row, doubt in zip(rows, doubts, strict=True)
    ]


def _rounded(score: object) -> float:
    return np.asarray(score).round(SCORE_DECIMALS).item()
