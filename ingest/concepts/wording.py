"""What the words of a term's written form say about it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...mappings.document import Document
from ..core.arrays import Array, find, run_starts
from ..core.counts import CountTable
from ..corpus.surface_forms import pick
from ..meaning.vectors import Sparse, sparse_cells
from ..text.analysis import Analyser
from ..text.words import ZIPF_STEPS, Kind, Trait

_LEAST_AS_NOUN = 0.55
_MOST_WORDS = 3
_EVERYDAY_ZIPF = 4.45


@dataclass(frozen=True)
class Wording:
    """Arrays have a row for each form, or else for each content word of one."""

    forms: list[str]
    is_capitalised: Array
    """Where that marks a name. An acronym's capitals do not."""
    is_qualified: Array
    """Whether it says more than its content words do, as "Drupal 6" and "cannot pay" do."""
    form: Array
    """With `key`, `is_vague` and `zipf`: the content words, in order."""
    key: Array
    is_vague: Array
    zipf: Array

    @classmethod
    def of(cls, forms: list[str], analyser: Analyser) -> "Wording":
        passages = analyser.read([Document("", form) for form in forms])
        tokens = np.flatnonzero(passages.kind == Kind.CONTENT)
        word = passages.word[tokens]
        is_capitalised = np.array([form[:1].isupper() and not form.isupper() for form in forms], bool)
        return cls(
            forms,
            is_capitalised & (not analyser.language.capitalises_nouns),
            np.bincount(passages.document, np.isin(passages.kind, (Kind.NUMBER, Kind.FUNCTION)), len(forms))
            > 0,
            passages.document[tokens],
            passages.word_keys[word],
            passages.words["traits"][word] & (Trait.VAGUE | Trait.WEAK) > 0,
            passages.words["zipf"][word] / ZIPF_STEPS,
        )

    @property
    def is_everyday(self) -> Array:
        """Marks the words, such as "line", that say little alone."""
        return self.zipf >= _EVERYDAY_ZIPF

    @cached_property
    def is_code(self) -> Array:
        return np.array(["_" in form for form in self.forms], bool)

    def where(self, marked: Array) -> "Wording":
        words = marked[self.form]
        forms, form = pick(self.forms, np.flatnonzero(marked)), (np.cumsum(marked) - 1)[self.form[words]]
        return Wording(
            forms,
            self.is_capitalised[marked],
            self.is_qualified[marked],
            form,
            self.key[words],
            self.is_vague[words],
            self.zipf[words],
        )

    def count(self, marked: Array | None = None) -> Array:
        """How many content words each form has, or how many of the marked ones."""
        return np.bincount(self.form, marked, len(self.forms))

    def matrix(self, keys: Array) -> Sparse:
        """A row for each form marks its words among these sorted keys."""
        column = find(keys, self.key)
        return sparse_cells(self.form[column >= 0], column[column >= 0], (len(self.forms), len(keys))).sign()

    def is_sound(self, words: CountTable) -> Array:
        """Marks those that read as a term. "Card work" is a tagger's slip, and "oid oid" a table's row."""
        usage = words.at(self.key, "count", "noun")
        is_last = np.zeros(len(self.form), bool)
        is_last[run_starts(self.form) - 1] = True
        ends_in_verb = self.count(is_last & (usage["noun"] < _LEAST_AS_NOUN * usage["count"])) > 0
        repeats = self.matrix(np.unique(self.key)).sum(axis=1) < self.count()
        is_code = np.array(["_" in form and " " in form for form in self.forms], bool)
        is_long = (self.count() > _MOST_WORDS) & ~self.is_capitalised
        return ~(ends_in_verb | repeats | is_code | is_long)
