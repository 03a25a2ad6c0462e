"""WordNet's 41 categories of nouns and verbs: dog and cat are both `noun.animal`."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from ...progress import SILENT, Progress
from ..core.arrays import Array
from ..corpus.surface_forms import SurfaceForms
from ..resources import mapped_arrays, wordnet
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences
from ..text.tagger import Tag

if TYPE_CHECKING:
    from nltk.corpus.reader import WordNetCorpusReader


def nouns_and_verbs(analysis: Analysis) -> Occurrences:
    """A word is another term as a verb than as a noun: the last bit of its key says which."""
    tags = analysis.tags[analysis.words.start]
    words = analysis.words.where((tags <= Tag.NAME) | (tags == Tag.VERB))
    keys = words.key & ~1 | (analysis.tags[words.start] == Tag.VERB)
    return Occurrences.of(keys, words.start, words.length, words.marks)


def categorised(words: SurfaceForms) -> SurfaceForms:
    """For each of these `nouns_and_verbs` that WordNet has, the category of its lemma's commonest sense."""
    forms, categories = category_table()
    pairs = zip(words.keys.tolist(), words.texts, strict=True)
    asked = np.array([_entry(word.lower(), "nv"[key & 1]) for key, word in pairs], bytes)
    rows = np.searchsorted(forms, asked).clip(max=len(forms) - 1)
    is_known = forms[rows] == asked
    return SurfaceForms(words.keys[is_known], categories[rows[is_known]].astype(str).tolist())


def category_table(progress: Progress = SILENT) -> list[Array]:
    """Every form that WordNet knows, sorted, and its category. NLTK's reader takes seconds to load."""
    return mapped_arrays("wordnet-categories-1", ("forms", "categories"), partial(_tabulated, progress))


def _tabulated(progress: Progress) -> list[Array]:
    progress.note("The field 'categories' needs WordNet, which is downloaded on first use.")
    reader = wordnet(progress)

    @cache
    def category(lemma: str, part_of_speech: str) -> str:
        sense = reader.synset(f"{lemma}.{part_of_speech}.01")
        return sense.lexname() if sense else ""

    table = {
        _entry(form, part_of_speech): category(lemma, part_of_speech)
        for part_of_speech, name in (("n", "noun"), ("v", "verb"))
        for form in _forms(reader, part_of_speech, name)
        if (lemma := reader.morphy(form, part_of_speech))
    }
    return [np.array(column, bytes) for column in zip(*sorted(table.items()), strict=True)]


def _forms(reader: "WordNetCorpusReader", part_of_speech: str, name: str) -> Iterator[str]:
    """All the single words that `morphy` could trace to a lemma."""
    yield from (line.split()[0] for line in str(reader.raw(f"{name}.exc")).splitlines())
    endings = [("", ""), *reader.MORPHOLOGICAL_SUBSTITUTIONS[part_of_speech]]
    for lemma in reader.all_lemma_names(part_of_speech):
        if "_" not in lemma:
            yield from (lemma.removesuffix(base) + ending for ending, base in endings if lemma.endswith(base))


def _entry(word: str, part_of_speech: str) -> bytes:
    return f"{part_of_speech}{word}".encode(errors="replace")
