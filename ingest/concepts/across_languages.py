"""Lets another language use the main language's tree, whose keys come from other rules of inflection."""

from dataclasses import replace

import numpy as np

from ...mappings.settings import Curation
from ..corpus.curator import phrase_keys
from ..text.analysis import Analyser
from .tree import Tree


def rekeyed(tree: Tree, main_language: str, curation: Curation, analyser: Analyser) -> Tree:
    """With this analyser's keys. A phrase of the user's is the same concept here as in the main language."""
    given = [*curation.blocked, *(phrase for pair in curation.aliases for phrase in pair)]
    given += [name for entry in curation.thesaurus for name in (entry.label, *entry.synonyms, *entry.broader)]
    phrase_of = dict(zip(phrase_keys(given, Analyser(main_language))[0].tolist(), given, strict=True))
    names = zip(tree.names[0].tolist(), [*tree.forms, *(form for _, _, form in tree.synonyms)], strict=True)
    keys = phrase_keys([phrase_of.get(key, form) for key, form in names], analyser)[0].tolist()
    synonyms = [
        (row, key, form) for (row, _, form), key in zip(tree.synonyms, keys[len(tree) :], strict=True)
    ]
    return replace(tree, keys=np.array(keys[: len(tree)], np.int64), synonyms=synonyms)
