"""What a reduced vocabulary costs: how well the user's own labels can be learned from only its words."""

from collections.abc import Iterable

import numpy as np

from ...engine.connection import Engine
from ...mappings.languages import ENGLISH
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..bag_of_words.space import Space
from ..bag_of_words.terms import Zone, count_terms, word_keys
from ..classifier.decision import chosen
from ..classifier.learn import MOST_WEIGHTS, truth_table
from ..classifier.learners import plain_svm
from ..classifier.validation import assign_folds, f1, held_out_scores, learner_judge, tune_thresholds
from ..corpus.corpus import batches
from .source import ExampleSource

_THRESHOLD_REACH = 0.3


class LabelledWords:
    """The labelled documents of an index, read once to try many vocabularies on.

    Without `label_field`, they are those of the last training, or else of the enrichment's label field.
    With `settings`, the index need not be enriched.
    """

    def __init__(
        self,
        engine: Engine,
        index: str,
        label_field: str | None = None,
        progress: Progress = SILENT,
        settings: Settings | None = None,
    ) -> None:
        source = ExampleSource(engine, index, progress, settings)
        store = source.store
        documents = [
            example.document for example in source.labelled(*source.choose_labels(label_field, None))
        ]
        named = source.settings.named_languages or (store.languages().modelled if store.exists() else ())
        self._language = (*named, ENGLISH)[0]
        self._counted = [
            count_terms(batch, [{}] * len(batch), self._language) for batch in batches(documents)
        ]
        _, self._truth = truth_table(documents)
        self._folds = assign_folds(documents, self._truth)

    def accuracy(self, vocabulary: Iterable[str] | None = None) -> float:
        """Cross-validated micro F1, from 0 to 1, of an SVM that sees only these words, or else all words.

        A phrase stands for each of its words.
        """
        if vocabulary is None:
            only = np.unique(np.concatenate([t.keys[Zone.of(t.keys) == Zone.WORDS] for t in self._counted]))
        else:
            only = word_keys(vocabulary, self._language)
        space = Space.fit(self._counted, MOST_WEIGHTS // self._truth.shape[1], only)
        judge = learner_judge(plain_svm, space.matrix(self._counted), self._truth)
        (scores,) = held_out_scores([judge], self._folds, self._truth.shape[1])
        exhaustive = bool(self._truth.any(axis=1).all())
        thresholds = tune_thresholds(scores, self._truth, exhaustive, _THRESHOLD_REACH)
        return float(f1(chosen(scores, thresholds, exhaustive), self._truth))
