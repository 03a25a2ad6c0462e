"""Classes in the languages that have no examples: a multilingual thesaurus carries them there."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ...mappings.document import Document
from ...mappings.languages import language_name
from ...progress import Progress
from ..classifier.supervision import Supervision
from ..core.arrays import Array
from ..corpus.corpus import batches
from ..model.multilingual import MultilingualModel

_DOUBT = 1.0  # Examples' worth, which speak for no class. So one example cannot vouch for a concept.
_LEAST_SHARE = 0.5
_FEW_EXAMPLES = 0.1  # Of the share that is labelled in the best served language.


def bridged_examples(
    model: MultilingualModel, documents: Sequence[Document], supervision: Supervision
) -> Array:
    """Guesses in the shape of `supervision.truth`: a document is in the class that its concepts go with."""
    guesses, is_labelled = np.zeros_like(supervision.truth), supervision.is_labelled
    if len(model.models) < 2 or not model.settings.curation.is_multilingual or not is_labelled.any():
        return guesses
    abouts = [about for batch in batches(documents) for about in model.describe(batch)]
    language = np.unique([about.get("language", "") for about in abouts], return_inverse=True)[1]
    labelled = np.bincount(language, is_labelled) / np.bincount(language)
    is_wanting = (labelled < _FEW_EXAMPLES * labelled.max())[language] & ~is_labelled

    has = _concept_matrix([about.get("concept_ids", ()) for about in abouts])
    examples = has.T @ is_labelled.astype(float)
    shares = has.T @ supervision.truth.astype(float) / (examples[:, None] + _DOUBT)
    # A concept counts by how plainly it speaks, so a broad or vague one hardly does.
    clarity = shares.max(axis=1, initial=0) ** 2
    scores = has @ (shares * clarity[:, None]) / np.maximum(has @ clarity, np.finfo(float).tiny)[:, None]
    scores[supervision.rejected] = 0
    rows = np.flatnonzero(is_wanting & (scores.max(axis=1) >= _LEAST_SHARE))
    guesses[rows, scores[rows].argmax(axis=1)] = True
    return guesses


def taught_languages(
    model: MultilingualModel, languages: Array, supervision: Supervision, progress: Progress
) -> tuple[str, ...]:
    """Those with examples, or else the main one, in which names are read. In another most labels would be
    wrong. Empty if the classes need no examples. `languages` are those of the documents.
    """
    encoder = model.main.encoder
    if encoder and encoder.is_multilingual:
        return ()
    with_examples = set(languages[supervision.is_labelled | supervision.guessed.any(axis=1)].tolist())
    if any(seeds and (seeds.is_described or seeds.concepts) for seeds in supervision.seeds):
        with_examples.add(model.languages.main)
    taught = tuple(code for code in model.models if code in with_examples)
    if names := ", ".join(language_name(code) for code in model.models if taught and code not in taught):
        progress.note(
            f"Documents in {names} get no labels, since no example is in their language. "
            "Label some, or enrich with a multilingual --encoder or --thesaurus."
        )
    return taught


def _concept_matrix(ids: Sequence[Sequence[str]]) -> sparse.csr_array:
    """A row for each document, and a column for each concept."""
    distinct, columns = np.unique([id for own in ids for id in own], return_inverse=True)
    starts = np.cumsum([0, *map(len, ids)])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(ids), len(distinct)))
