"""WordNet's 41 categories of nouns and verbs: dog and cat are both `noun.animal`."""

import numpy as np

from ..corpus.surface_forms import SurfaceForms
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences
from ..text.tagger import Tag


def nouns_and_verbs(analysis: Analysis) -> Occurrences:
    """A word is another term as a verb than as a noun: the last bit of its key says which."""
    tags = analysis.tags[analysis.words.start]
    words = analysis.words.where((tags <= Tag.NAME) | (tags == Tag.VERB))
    keys = words.key & ~1 | (analysis.tags[words.start] == Tag.VERB)
    return Occurrences.of(keys, words.start, words.length, words.marks)


def categorised(words: SurfaceForms) -> SurfaceForms:
    """For each of these `nouns_and_verbs` that WordNet has, the category of its lemma's commonest sense."""
    from ..resources import wordnet

    reader = wordnet()

    def category(word: str, part_of_speech: str) -> str:
        lemma = reader.morphy(word.lower(), part_of_speech)
        sense = reader.synset(f"{lemma}.{part_of_speech}.01") if lemma else None
        return sense.lexname() if sense else ""

    names = [
        category(word, "nv"[key & 1]) for key, word in zip(words.keys.tolist(), words.texts, strict=True)
    ]
    return SurfaceForms(words.keys, names).where(np.array(list(map(bool, names)), bool))
