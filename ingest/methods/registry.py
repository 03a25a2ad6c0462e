"""Every method by the name that users give it. A method's file is imported only when it is used."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from ...errors import InputError
from ...mappings.settings import RANKER
from .parameters import Parameters, allowed


@dataclass(frozen=True)
class Method:
    function: str = ""
    """As "file.function" in this folder. Empty for what is not a formula, such as the trained ranker."""
    parameters: tuple[str, ...] = ()
    termhood: tuple[str, ...] = ()
    """For keyphrases: the functions that score the collection's terms beforehand."""
    reads: Literal["nouns", "stems"] = "nouns"
    """For a vocabulary: its kind of term."""
    needs: Literal["", "labels", "WordNet"] = ""
    counts: Literal["each document", "the collection", "a sample"] = "the collection"
    """For a vocabulary: what it must know to decide."""


_BASIC = ("nesting-weight",)
_CONTEXT = ("top-terms", "model-words")
_MODEL = (*_BASIC, *_CONTEXT, "least-share")

# (Mentions, Parameters) -> the chosen rows in order, and a score for every row
KEYPHRASES = {
    RANKER: Method(),
    "tfidf-position": Method("tfidf_position.choose", ("drop", "plus-words")),
    "basic": Method("tfidf_termhood.choose", _BASIC, ("basic.score",)),
    "coherence": Method(
        "post_rank.choose", (*_MODEL, "shortlist", "per-place"), ("basic.score", "coherence.for_documents")
    ),
    "nc-value": Method("tfidf_termhood.choose", _CONTEXT, ("nc_value.score",)),
    "term-extractor": Method("tfidf_termhood.choose", (), ("term_extractor.score",)),
}

# (TermEvidence, or TermsByLabel where labels are needed, Parameters) -> a score for every row
TERMS = {
    "termhood": Method(),
    "basic": Method("basic.score", _BASIC),
    "coherence": Method("coherence.score", (*_MODEL, "coherence-weight")),
    "nc-value": Method("nc_value.score", _CONTEXT),
    "term-extractor": Method("term_extractor.score"),
    "d1": Method("d1.score", ("drop",), needs="labels"),
    "d2": Method("d2.score", ("drop",), needs="labels"),
    "domain-model": Method("", _MODEL),
}

# (Postings, Parameters) -> a weight for every row, above 0 where the document keeps the term
VOCABULARIES = {
    "tp": Method("tp.keep", ("width",), counts="each document"),
    "entropy": Method("entropy.keep", ("entropy",)),
    "entropy+tp": Method("entropy_tp.keep", ("entropy", "width")),
    "tf-idf": Method("tf_idf.keep", ("tf-idf",), reads="stems"),
    "tf-df": Method("tf_df.keep", ("tf-df",), reads="stems"),
    "tf2": Method("tf2.keep", ("tf2",), reads="stems"),
    "all-weights": Method("all_weights.keep", ("tf-idf", "tf-df", "tf2"), reads="stems"),
    # These two take the Incidence of a sample, and give a weight for every term.
    "word-sets": Method("word_sets.keep", ("support", "largest-set"), reads="stems", counts="a sample"),
    "greedy": Method("greedy.keep", ("significance",), reads="stems", needs="labels", counts="a sample"),
}

# `domain_terms` also takes the parameters of the method in TERMS that fills it.
FIELDS = {
    "title_words": Method("", ("cutoff",)),
    "first_sentence_words": Method("", ("cutoff",)),
    "domain_terms": Method("", ("domain-terms", "plus-words")),
    "entities": Method("", ("cutoff", "plus-words")),
    "categories": Method("", ("cutoff",), needs="WordNet"),
}


def load(function: str) -> Callable[..., Any]:
    file, _, name = function.partition(".")
    return getattr(import_module(f".{file}", __package__), name)


def named(registry: Mapping[str, Method], name: str, kind: str) -> Method:
    if name not in registry:
        raise InputError(f"There is no {kind} '{name}'. Use one of: {', '.join(registry)}.")
    return registry[name]


def checked_parameters(given: Mapping[str, float], methods: Iterable[Method]) -> Parameters:
    """Raises `InputError` for a name that none of these methods takes, or a value out of range."""
    names = dict.fromkeys(name for method in methods for name in method.parameters)
    for name in given.keys() - names:
        offer = "; ".join(f"{known} ({allowed(known)})" for known in names)
        advice = f"They take: {offer}." if names else "They take none."
        raise InputError(f"The chosen methods have no parameter '{name}'. {advice} `--set none` clears all.")
    return Parameters.of(given)
