"""The user's blocked phrases, aliases and thesaurus, as keys."""

from collections.abc import Sequence

import numpy as np

from ...mappings.document import Document
from ...mappings.settings import Curation
from ..core.arrays import KEY_BITS, Array, find, lookup
from ..text.analysis import Analyser
from ..text.occurrences import Occurrences, SpanMark, span_keys
from ..text.passages import Passages
from ..text.words import Kind
from .capitals import has_capitals, needing_capitals
from .statistics import Statistics
from .surface_forms import SurfaceForms

_LONGEST = 12
_LONGEST_CHAIN = 8
_FILTER_BITS = 22
_WITHOUT_CAPITALS = 1  # Flipped in the key of "map" when the user has "MAP".


def phrase_keys(phrases: Sequence[str], analyser: Analyser) -> tuple[Array, Array]:
    """The key that each phrase would have in a text, and its number of tokens. With none, the key is -1."""
    keys = np.full(len(phrases), -1)
    if not phrases:
        return keys, keys
    passages = analyser.read([Document("", phrase) for phrase in phrases])
    start, length = passages.document_start[:-1], np.diff(passages.document_start)
    worded = length > 0
    keys[worded] = span_keys(passages, start[worded], length[worded])
    return keys, length


class Curator:
    def __init__(self, curation: Curation, analyser: Analyser, statistics: Statistics | None = None) -> None:
        entries = sorted(curation.vocabulary, key=lambda entry: entry.label)
        # Earlier pairs win: an alias over the thesaurus, and a form over another concept's synonym.
        pairs = [*curation.aliases, *((entry.label, entry.label) for entry in entries)]
        pairs += [(synonym, entry.label) for entry in entries for synonym in entry.synonyms]
        pairs += [(form, form) for _, form in curation.aliases]
        phrases, forms = [phrase for phrase, _ in pairs], [form for _, form in pairs]
        keys, lengths = phrase_keys(phrases, analyser)
        cased = np.flatnonzero(needing_capitals(phrases, analyser.language) if pairs else [])
        self._analyser, self._cased = analyser, np.unique(keys[cased])
        lower_case = SurfaceForms.of(keys[cased] ^ _WITHOUT_CAPITALS, [phrases[row].lower() for row in cased])
        keys, targets = self.by_case(keys, phrases), self.keys_of(forms)

        self.keys, first = np.unique(keys, return_index=True)
        self.targets = targets[first]
        for _ in range(_LONGEST_CHAIN):  # A form may itself be an alias of another.
            onward = self.resolved(self.targets)
            self.targets = np.where(self.resolved(onward) == onward, onward, self.targets)
        self.forms = SurfaceForms.of(targets, [" ".join(form.split()) for form in forms]).over(lower_case)
        self.preferred = np.unique(self.resolved(self.keys_of([entry.label for entry in entries])))
        broader = {name for entry in curation.thesaurus for name in entry.broader}
        bare = [entry.label for entry in entries if entry.label in broader and not entry.synonyms]
        grouping = np.unique(self.resolved(self.keys_of(bare)))
        self.headings = grouping[statistics.is_widespread(grouping)] if statistics else grouping[:0]
        """Common words with narrower entries and no synonym, such as "Tables". They are there to group, so
        they are neither looked for nor ranked higher, or every document that has one would get it."""
        self.blocked = np.unique(phrase_keys(curation.blocked, analyser)[0])
        self._longest = min(int(lengths.max(initial=0)) + 1, _LONGEST)
        # A bit for each key spares a search for nearly every span of a text.
        self._maybe = np.zeros(2**_FILTER_BITS if pairs else 0, bool)
        self._maybe[self.keys >> KEY_BITS - _FILTER_BITS] = True

    def keys_of(self, phrases: Sequence[str]) -> Array:
        return self.by_case(phrase_keys(phrases, self._analyser)[0], phrases)

    def by_case(self, keys: Array, spellings: Sequence[str]) -> Array:
        """The keys, with another for each term that lacks the capitals of a phrase of the user's."""
        keys = keys.copy()
        for row in np.flatnonzero(find(self._cased, keys) >= 0).tolist():
            if not any(word.removesuffix("s").isupper() for word in spellings[row].split()):
                keys[row] ^= _WITHOUT_CAPITALS
        return keys

    def values(self, phrases: Occurrences, shared: Array, passages: Passages) -> Array:
        """The key of each span's value. `shared` is the one that the collection would give it."""
        written = self._in_text(phrases.key, phrases.start, phrases.length, passages)
        is_own = (find(self.keys, written) >= 0) | (written != phrases.key)
        return self.resolved(np.where(is_own, written, shared))

    def resolved(self, keys: Array) -> Array:
        rows = find(self.keys, keys)
        return np.where(rows >= 0, lookup(self.targets, rows), keys)

    def is_blocked(self, keys: Array) -> Array:
        return find(self.blocked, keys) >= 0

    def written(self, keys: Array, spellings: Sequence[str]) -> tuple[list[str], Array]:
        """Each term in the user's form, and whether it is blocked, or is an alias of a phrase that is."""
        targets = self.resolved(self.by_case(keys, spellings))
        forms = [theirs or ours for theirs, ours in zip(self.forms.at(targets), spellings, strict=True)]
        return forms, self.is_blocked(keys) | self.is_blocked(targets)

    def with_matches(self, phrases: Occurrences, passages: Passages, usable: Array) -> Occurrences:
        """Adds each place where a text has one of the user's phrases, be it a noun phrase or not."""
        if not len(self.keys):
            return phrases
        start = np.flatnonzero(((passages.kind == Kind.CONTENT) | (passages.kind == Kind.NUMBER)) & usable)
        continues = np.append(~passages.opens, False)
        found = []
        for length in range(1, self._longest + 1):
            keys = span_keys(passages, start, np.full(len(start), length))
            rows = np.flatnonzero(self._maybe[keys >> KEY_BITS - _FILTER_BITS])
            written = self._in_text(keys[rows], start[rows], np.full(len(rows), length), passages)
            rows = rows[(find(self.keys, written) >= 0) & (find(self.headings, written) < 0)]
            found.append((keys[rows], start[rows], np.full(len(rows), length)))
            start = start[continues[start + length]]
        keys, start, length = map(np.concatenate, zip(*found, strict=True))
        return phrases.after(keys, start, length, np.full(len(keys), SpanMark.WHOLE | SpanMark.TAIL))

    def _in_text(self, keys: Array, start: Array, length: Array, passages: Passages) -> Array:
        """As `by_case`, for spans."""
        keys, rows = keys.copy(), np.flatnonzero(find(self._cased, keys) >= 0)
        if len(rows):
            keys[rows[~has_capitals(passages, start[rows], length[rows])]] ^= _WITHOUT_CAPITALS
        return keys
