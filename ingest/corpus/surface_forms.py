"""One form for each term: the spelling that the collection uses most, in the nominative."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from ..core.arrays import Array, Groups, T, find, lookup, ranges, run_starts
from ..core.counts import CountTable
from ..core.layout import ARRAY, JSON, record
from ..text.analysis import Analysis
from ..text.citation import DECLINED, citation_form
from ..text.occurrences import Occurrences, span_sums
from ..text.tagger import TAGS, Tag
from ..text.words import Shape, Trait
from .truecasing import case_cues, spell

_TOLD_VOTES = 8  # A spelling that the author chose outweighs one whose case was guessed.
_HEADWORD_VOTES = 64  # And one that could head a dictionary entry outweighs any other.
_MIX = np.uint64(0x94D049BB133111EB)
_MIX_SHIFT, _BYTE = np.uint64(31), np.uint64(8)
_LONGEST_COUNTED, _LENGTH_SHIFT = 127, 56  # A spelling's length is the top byte of its number.


@dataclass(frozen=True)
class SurfaceForms:
    keys: Array
    """Sorted."""
    texts: list[str]

    @classmethod
    def of(cls, keys: Array, texts: list[str]) -> "SurfaceForms":
        """Where a key repeats, its first text is kept."""
        distinct, first = np.unique(np.asarray(keys, np.int64), return_index=True)
        return cls(distinct, pick(texts, first))

    def __len__(self) -> int:
        return len(self.keys)

    def at(self, keys: Array) -> list[str]:
        """The form of each key, or "" where there is none."""
        return [self.texts[row] if row >= 0 else "" for row in find(self.keys, keys).tolist()]

    def over(self, others: "SurfaceForms") -> "SurfaceForms":
        """These forms, and those of `others` for further keys."""
        if not len(self):
            return others
        return SurfaceForms.of(np.concatenate([self.keys, others.keys]), self.texts + others.texts)

    def where(self, marked: Array) -> "SurfaceForms":
        return SurfaceForms(self.keys[marked], pick(self.texts, np.flatnonzero(marked)))

    def keeping(self, earlier: "SurfaceForms") -> "SurfaceForms":
        """The same terms, under the form they had before if they had one."""
        return earlier.where(find(self.keys, earlier.keys) >= 0).over(self)


NO_FORMS = SurfaceForms(np.zeros(0, np.int64), [])
SURFACE_FORMS = record(SurfaceForms, keys=("keys", ARRAY), texts=("texts", JSON))

Spellings = list[tuple[int, str]]
"""Keys, each with the form that one document would give it."""


def forms_of(spellings: Spellings) -> SurfaceForms:
    """Where documents differ, the order they were read in does not decide."""
    ordered = sorted(spellings)
    return SurfaceForms.of(np.array([key for key, _ in ordered]), [form for _, form in ordered])


@dataclass(frozen=True)
class Votes:
    """How often each term is spelled each way."""

    form: Array
    key: Array
    votes: Array
    texts: list[str]
    tags: list[bytes]
    """Of each spelling's tokens, in a language whose phrases are declined."""
    language_code: str

    @classmethod
    def cast(
        cls, analysis: Analysis, words: CountTable, spans: Occurrences, ballot: Array | None = None
    ) -> "Votes":
        """Each span votes on its term's form, or in its `ballot`, which then stands as its key."""
        form, is_told = spelling_ids(analysis, spans)
        distinct = Groups(form if ballot is None else form ^ ballot)
        chosen = distinct.member
        votes = distinct.sum(np.where(_is_unfit(analysis, spans), 1, _HEADWORD_VOTES))
        votes *= np.where(is_told[chosen], _TOLD_VOTES, 1)
        texts = spell(analysis, words, spans.start[chosen], spans.length[chosen])
        stated = analysis.statements.rows(spans)[chosen]
        for row in np.flatnonzero(stated >= 0).tolist():
            texts[row] = analysis.statements.written(stated[row], texts[row])
        key, code = (spans.key if ballot is None else ballot)[chosen], analysis.passages.language_code
        bounds = zip(spans.start[chosen].tolist(), spans.length[chosen].tolist(), strict=True)
        tags = (
            [analysis.tags[at : at + length].tobytes() for at, length in bounds] if code in DECLINED else []
        )
        return cls(form[chosen], key, votes, texts, tags, code)

    @classmethod
    def total(cls, parts: Iterable["Votes"]) -> "Votes":
        parts = list(parts)
        distinct = Groups(np.concatenate([part.form for part in parts]))
        key = np.concatenate([part.key for part in parts])[distinct.member]
        votes = distinct.sum(np.concatenate([part.votes for part in parts]))
        texts, tags = (
            list(chain(*(part.texts for part in parts))),
            list(chain(*(part.tags for part in parts))),
        )
        tags = tags and pick(tags, distinct.member)
        return cls(distinct.keys, key, votes, pick(texts, distinct.member), tags, parts[-1].language_code)

    def winners(self) -> SurfaceForms:
        order = np.lexsort((self.form, -self.votes, self.key))
        best = order[run_starts(self.key[order])]
        texts = pick(self.texts, best)
        if self.tags:
            texts = list(map(citation_form, texts, pick(self.tags, best), repeat(self.language_code)))
        return SurfaceForms(self.key[best], texts)


def spelling_ids(analysis: Analysis, spans: Occurrences) -> tuple[Array, Array]:
    """A number for each span that is the same wherever it is written the same, and whether its case is told.

    Shorter spellings get lower numbers, so that a tie goes to the singular.
    """
    passages = analysis.passages
    length = spans.length.astype(np.int64)
    untold = passages.shape >= Shape.UNTOLD
    tokens, first = ranges(spans.start, length), np.cumsum(length) - length
    cue = case_cues(analysis, tokens).astype(np.uint64) + np.uint64(1)
    # An untold case rests on the tag, and so does any citation form. The two have votes of unlike weight.
    if_told = cue + np.uint64(TAGS + 1) if passages.language_code in DECLINED else np.uint64(0)
    guess = np.where(untold[tokens], cue, if_told)
    hashes = (passages.words["spelling"][passages.word[tokens]].astype(np.uint64) << _BYTE | guess) * _MIX
    hashes ^= hashes >> _MIX_SHIFT
    hashes *= (2 * (tokens - np.repeat(spans.start, length)) + 1).astype(np.uint64)
    wording = lookup(analysis.statements.wording, analysis.statements.rows(spans)).astype(np.uint64)
    form = (np.add.reduceat(hashes, first) + spans.key.view(np.uint64) + wording) * _MIX >> _BYTE
    characters = np.add.reduceat(passages.end[tokens] - passages.start[tokens], first).clip(
        0, _LONGEST_COUNTED
    )
    is_told = span_sums(untold, spans.start, length) == 0
    return form.view(np.int64) | characters.astype(np.int64) << _LENGTH_SHIFT, is_told


def _is_unfit(analysis: Analysis, spans: Occurrences) -> Array:
    """Marks the spans that may be a dateline, "BEIJING", or declined, "der künstlichen Intelligenz"."""
    passages = analysis.passages
    traits, start = passages.words["traits"].copy(), spans.start
    is_governed = (traits[passages.word[start - 1]] & Trait.OBLIQUE_MARKER > 0) & ~passages.opens[start]
    is_declined = (traits[passages.word[start]] & Trait.OBLIQUE > 0) & (analysis.tags[start] > Tag.NAME)
    return is_governed | is_declined | (passages.opens[start] & (passages.shape[start] == Shape.CAPITALS))


def pick(texts: list[T], rows: Array) -> list[T]:
    return list(map(texts.__getitem__, rows.tolist()))
