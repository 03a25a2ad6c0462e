"""Learns a classifier in memory from names, a few examples or many labels, and the unlabelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ...mappings.document import Document
from ...progress import SILENT, Progress
from ..bag_of_words.space import Linear, Space
from ..bag_of_words.terms import TermCounts, Zone
from ..core.arrays import Array
from ..core.blas import one_blas_thread
from ..core.mapper import Mapper
from ..core.network import on_grid, probability, softmax
from ..meaning.vectors import GRID, Sparse
from .blending import blended, usual_blend
from .classifier import Classifier, ClassMeaning, Names
from .learners import choice_weights, focused_svm, largest, naive_bayes, plain_svm
from .phrases import PhraseEvidence
from .sample import ClassSample
from .scoring import Inputs, Weights
from .seeding import covers_collection, first_examples, picked_out
from .self_training import SelfTrainer
from .strangers import StrangerTest
from .supervision import Supervision, marked
from .unnamed import unnamed_subjects
from .validation import FOLDS, Judge, assign_folds, held_out_scores, learner_judge
from .vectors import meaning_vectors

MOST_FEATURES = 400_000
MOST_WEIGHTS = 10_000_000

_WORD_LEARNERS = plain_svm, focused_svm, naive_bayes
_MOST_PLAIN_WORDS = 40_000
# How well names predict labels, unless the labels show otherwise. They get a share of that beside examples.
_USUAL_NAME_WEIGHT, _NAME_FIRMNESS, _NAME_SHARE = np.array([2.0]), np.array([2.0]), 0.3


@dataclass(frozen=True)
class TrainingResult:
    """Rows are documents, columns classes. What is said of a labelled document was learned without it."""

    classifier: Classifier
    supervision: Supervision
    """Without the classes that nothing matched."""
    log_odds: Array
    chosen: Array
    """Before abstaining."""
    is_stranger: Array
    """Whether it is unreadable, or unlabelled and unlike any class."""

    @property
    def probabilities(self) -> Array:
        return probability(self.log_odds)

    @property
    def given(self) -> Array:
        """After abstaining, and without what an editor has rejected."""
        return self.chosen & ~self.is_stranger[:, None] & ~self.supervision.rejected


def truth_table(documents: Sequence[Document]) -> tuple[list[str], Array]:
    """The labels in order, and whether each document has each."""
    labels = sorted({label for document in documents for label in document.labels})
    return labels, marked([document.labels for document in documents], labels)


@one_blas_thread()
def learn(data: ClassSample, supervision: Supervision, progress: Progress = SILENT) -> TrainingResult:
    progress.start("Learning the classes", (len(_WORD_LEARNERS) + 1) * FOLDS + 2)
    supervision = replace(supervision, truth=supervision.truth & data.is_readable[:, None])
    most, (plain, inputs) = _most_features(supervision), plain_inputs(data, supervision)
    supervision, phrases, examples = seeded(data, supervision, plain, inputs, progress)
    test = StrangerTest.fit(data, examples, supervision.is_labelled)
    is_stranger = test.marks(data.word_use, data.features, data.vectors, data.languages)
    is_usual = ~is_stranger | supervision.is_labelled
    prior = phrases.weights.times(_name_weight(phrases.weights, inputs, supervision))
    trainer = SelfTrainer(inputs, data.neighbours, is_usual, supervision.rejected, prior)

    by_phrases = data.neighbours @ phrases.weights.scores(inputs)
    if covers := covers_collection(supervision, data.vectors.smoothed, examples, by_phrases):
        taught = trainer.fit(examples)
        shares = softmax(taught.scores(inputs))
        if unnamed := unnamed_subjects(data, supervision, phrases.general, shares, examples, progress):
            test = replace(test, unnamed=unnamed)
            is_usual &= ~unnamed.marks(meaning_vectors(data.vectors)) | supervision.is_labelled
            trainer = replace(trainer, is_candidate=is_usual)
            taught = trainer.fit(examples)
        truth = _balanced(supervision, taught.scores(inputs), is_usual) | supervision.guessed
        rows = np.flatnonzero(truth.any(axis=1))
    else:
        progress.note(
            "These classes are about part of the collection, so a document may be in none, or in several."
        )
        truth, is_clear = picked_out(data.meaning, examples, phrases.mentions, supervision.rejected)
        rows, taught = np.flatnonzero(is_clear & data.is_readable), prior.times(0)
    progress.advance()

    space = _space(data.counted, rows, plain, most)
    words = space.matrix(data.counted)
    vectors, truth = words[rows], truth[rows]
    is_exclusive = covers and bool(supervision.truth.sum(axis=1).max() <= 1)
    judges = [learner_judge(learner, vectors, truth) for learner in _WORD_LEARNERS]
    if covers and usual_blend(truth, is_exclusive)[-1] > 0:
        judges.append(_trainer_judge(trainer, examples, rows))
    folds = assign_folds([data.documents[row] for row in rows.tolist()], truth)
    # The first is a constant, and the last is the trainer's if it has a say.
    opinions = np.zeros((len(_WORD_LEARNERS) + 2, *truth.shape))
    opinions[0] = 1
    opinions[1 : 1 + len(judges)] = held_out_scores(judges, folds, truth.shape[1], data.mapper, progress)
    named = Names(supervision.labels, space, data.language).found(words)
    blend, decision = blended(opinions, truth, named[rows], is_exclusive)

    weights = _blended(vectors, truth, blend, _widened(taught, plain, space), data.mapper)
    progress.advance()
    scores = weights.scores(Inputs(words, data.meaning))
    scores[rows] = np.tensordot(blend, opinions, 1)
    log_odds = decision.log_odds(scores, named)
    meaning = ClassMeaning(data.space, on_grid(weights.meaning, GRID), test, data.language_means)
    classifier = Classifier(
        supervision.labels, data.language, Linear.of(space, weights.words), weights.bias, decision, meaning
    )
    return TrainingResult(classifier, supervision, log_odds, decision.chosen(log_odds), ~is_usual)


def _most_features(supervision: Supervision) -> int:
    return min(MOST_FEATURES, MOST_WEIGHTS // len(supervision.labels))


def plain_inputs(data: ClassSample, supervision: Supervision) -> tuple[Space, Inputs]:
    """Single words and meaning, which every document has."""
    plain = Space.fit(data.counted, min(_most_features(supervision), _MOST_PLAIN_WORDS), zone=Zone.WORDS)
    return plain, Inputs(plain.matrix(data.counted), data.meaning)


def seeded(
    data: ClassSample, supervision: Supervision, plain: Space, inputs: Inputs, progress: Progress = SILENT
) -> tuple[Supervision, PhraseEvidence, Array]:
    """Of the classes that have examples, given or guessed. Also says which those examples are."""
    phrases = PhraseEvidence.of(data, supervision, plain, inputs.words)
    examples = supervision.truth | first_examples(data, supervision, phrases, phrases.weights.scores(inputs))
    examples |= supervision.guessed
    kept = np.asarray(examples.any(axis=0))
    for label, concept in phrases.unused:
        progress.note(f"No document has the words of {concept!r}, a concept of {label!r}.")
    lacking = ", ".join(repr(label) for label, has in zip(supervision.labels, kept, strict=True) if not has)
    advice = "Give a description, a concept or an example. `aboutness terms` lists phrases to choose from."
    if not kept.any():
        raise InputError(f"No document is about {lacking}. {advice}")
    if lacking:
        progress.note(f"Leaving out {lacking}, which no document is about. {advice}")
    return supervision.of_classes(kept), phrases.of_classes(kept), examples[:, kept]


def _name_weight(phrases: Weights, inputs: Inputs, supervision: Supervision) -> float:
    """Labels such as "3" or "Tom's desk" say nothing about their documents, and the examples show that."""
    rows = np.flatnonzero(supervision.truth.sum(axis=1) == 1)
    scores = phrases.scores(inputs.where(rows))[None]
    return (
        _NAME_SHARE * choice_weights(scores, supervision.truth[rows], _USUAL_NAME_WEIGHT, _NAME_FIRMNESS)[0]
    )


def _balanced(supervision: Supervision, scores: Array, is_candidate: Array) -> Array:
    """The labels, and for a class with none as many sure guesses as the others usually have labels."""
    truth, shares = supervision.truth.copy(), softmax(scores) * ~supervision.rejected
    sizes, best = truth.sum(axis=0), shares.argmax(axis=1)
    for column in np.flatnonzero((sizes == 0) & sizes.any()).tolist():
        rows = np.flatnonzero((best == column) & is_candidate & ~supervision.is_labelled)
        usual = min(int(np.median(sizes[sizes > 0])), 1 + len(rows) // 2)
        truth[rows[largest(shares[rows, column], usual)], column] = True
    return truth


def _space(counted: Sequence[TermCounts], rows: Array, plain: Space, most: int) -> Space:
    """The plain words of all documents, and every other term that some example has."""
    starts = np.cumsum([0, *(terms.counts.shape[0] for terms in counted)])
    parts = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    examples = [terms.of_rows(own - start) for terms, own, start in zip(counted, parts, starts, strict=False)]
    return Space.fit(examples, most).updated(plain)


def _trainer_judge(trainer: SelfTrainer, examples: Array, rows: Array) -> Judge:
    def judge(held: Array) -> Array:
        others = examples.copy()
        others[rows[held]] = False
        return trainer.fit(others).scores(trainer.inputs.where(rows[held]))

    return judge


def _widened(weights: Weights, plain: Space, space: Space) -> Weights:
    words = np.zeros((len(space), len(weights.bias)), np.float32)
    words[np.searchsorted(space.keys, plain.keys)] = weights.words
    return replace(weights, words=words)


def _blended(words: Sparse, truth: Array, blend: Array, taught: Weights, mapper: Mapper) -> Weights:
    """A blend of linear models is one linear model."""
    total = taught.times(blend[-1])
    bias = total.bias + blend[0]
    shares = {one: share for one, share in zip(_WORD_LEARNERS, blend[1:-1].tolist(), strict=True) if share}
    learned = mapper(lambda learner: learner(words, truth), list(shares))
    for share, (own_weights, own_bias) in zip(shares.values(), learned, strict=True):
        total.words[:] += share * own_weights
        bias += share * own_bias
    return replace(total, bias=bias)
