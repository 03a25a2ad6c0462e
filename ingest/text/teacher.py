"""Fits the fast tagger to what a spaCy model says of the same text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array, Groups, run_lengths, run_starts
from ..core.network import WEIGHT_STEP, Minibatch, Network, softmax, train
from . import korean
from .passages import Passages
from .tagger import FIXED_CUES, OFFSETS, SHAPE_CUE, TAGS, UNKNOWN, Tag, Tagger
from .words import Kind, Shape

_TAGS = {"NOUN": Tag.NOUN, "PROPN": Tag.NAME, "ADJ": Tag.ADJECTIVE, "VERB": Tag.VERB, "ADV": Tag.ADVERB}
_TAGS |= {"X": Tag.NOUN, "AUX": Tag.VERB}
_MODIFIERS = ("amod", "compound", "nmod")
_TOKENS_A_TEXT = 300
_HIDDEN = 32
_MINIBATCH = 1024
_INITIAL_SPREAD, _RATE, _DECAY = 0.02, 0.004, 0.02
_LEAST_STEPS = 200
_HIDDEN_WORD_SHARE, _HIDDEN_CASE_SHARE = 0.08, 0.1
_LARGEST_WEIGHT = 1000  # In steps, so that a window's sum fits in 16 bits.


def spacy_tags(passages: Passages, nlp: Any) -> Array:
    """spaCy's opinion of each token, as a `Tag`."""
    openings = np.flatnonzero(passages.opens)
    # Each document is cut by its own length, so that its neighbours in the batch cannot change a tag.
    document_start = passages.document_start[passages.document[openings]]
    first = openings[run_starts(openings - (openings - document_start) % _TOKENS_A_TEXT)]
    pieces = [
        _readable(passages, at, n, nlp.lang == "de")
        for at, n in zip(first, run_lengths(first, len(passages)), strict=True)
    ]
    tags = np.full(len(passages), Tag.OTHER, np.uint8)
    for at, (_, ends), parsed in zip(first, pieces, nlp.pipe(text for text, _ in pieces), strict=True):
        # spaCy may split a word further, and then its last part decides.
        last_parts = np.searchsorted([token.idx for token in parsed], ends) - 1
        tags[at : at + len(ends)] = [_tag(parsed[part]) for part in last_parts.tolist()]
    return np.where(passages.kind == Kind.CONTENT, tags, Tag.OTHER).astype(np.uint8)


def _readable(passages: Passages, first: int, count: int, keeps_capitals: bool) -> tuple[str, list[int]]:
    """The tokens as spaCy reads them best, and where each ends. It takes a heading's capitals for names."""
    text, ends = "", []
    for row in range(first, first + count):
        word = passages.text[passages.start[row] : passages.end[row]]
        if passages.shape[row] == Shape.UNTOLD:
            word = word.capitalize() if passages.opens[row] or keeps_capitals else word.lower()
        if row > first and passages.opens[row] and passages.kind[row - 1] != Kind.SENTENCE_END:
            text += "."
        text += " " * bool(row > first and passages.start[row] > passages.end[row - 1]) + word
        ends.append(len(text))
    return text, ends


def _tag(token: Any) -> int:
    tag = _TAGS.get(token.pos_, Tag.OTHER)
    if token.lang_ == "ko" and tag != Tag.NAME and korean.is_noun(token.tag_):
        return Tag.NOUN
    hyphenated = token.i > 1 and token.nbor(-1).text == "-" and not token.nbor(-1).whitespace_
    if tag == Tag.VERB and token.dep_ in _MODIFIERS and token.head.i > token.i:
        return Tag.PARTICIPLE
    return Tag.ADJECTIVE if hyphenated and tag > Tag.PARTICIPLE else tag


def fit_tagger(taught: Sequence[tuple[Passages, Array]], least: int = 2, epochs: int = 4) -> Tagger:
    """Learns from passages and their tags. Words and endings seen fewer than `least` times stay unknown."""
    seen = Groups(np.concatenate([passages.of_words("cues").ravel() for passages, _ in taught]))
    cues = seen.keys[seen.sizes >= least]
    tagger = Tagger(
        cues, Network.random(len(OFFSETS) * (FIXED_CUES + len(cues)), _HIDDEN, TAGS, _INITIAL_SPREAD)
    )
    windows = np.concatenate([_windows(tagger, passages) for passages, _ in taught])
    answers = np.concatenate([tags[passages.kind == Kind.CONTENT] for passages, tags in taught])
    random = np.random.default_rng(0)

    def minibatch(_step: int) -> Minibatch:
        from scipy.sparse import csr_array

        chosen = random.integers(len(answers), size=_MINIBATCH)
        window = windows[chosen]
        # Practice on what real text brings: words never seen, and headings whose case says nothing.
        window[:, :, 0][random.random(window.shape[:2]) < _HIDDEN_WORD_SHARE] = UNKNOWN
        shapes = window[:, :, SHAPE_CUE]
        shapes[(random.random((_MINIBATCH, 1)) < _HIDDEN_CASE_SHARE) & (shapes < Shape.CASELESS)] = (
            Shape.UNTOLD
        )
        used = Groups((window * len(OFFSETS) + np.arange(len(OFFSETS))[:, None]).ravel())
        bounds = np.arange(_MINIBATCH + 1) * window[0].size
        inputs = csr_array((np.ones(window.size, np.float32), used.index, bounds))
        return Minibatch(inputs, lambda outputs: softmax(outputs) - np.eye(TAGS)[answers[chosen]], used.keys)

    steps = max(_LEAST_STEPS, epochs * len(answers) // _MINIBATCH)
    network = train(tagger.network, minibatch, steps, _RATE, _DECAY).rounded()
    first = np.rint(network.first / WEIGHT_STEP).clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT).astype(np.int16)
    return Tagger(cues, Network(first, network.second))


def _windows(tagger: Tagger, passages: Passages) -> Array:
    cues, neighbours = tagger.inputs(passages)
    return cues.astype(np.int32)[np.column_stack(neighbours)]
