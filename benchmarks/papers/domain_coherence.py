"""Keyphrases and ranked terms on Krapivin, FAO and GENIA, and the domain model beside LDA."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation

from aboutness.ingest.corpus import spans
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.passes import Passes
from aboutness.ingest.corpus.surface_forms import NO_FORMS
from aboutness.ingest.corpus.term_table import TermTable
from aboutness.ingest.keyphrases.termhood import fit_termhood
from aboutness.ingest.methods.coherence import fit_model
from aboutness.ingest.methods.parameters import Parameters
from aboutness.ingest.methods.registry import TERMS
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.ingest.terminology.domain_terms import rank_terms
from aboutness.mappings.settings import Settings

from ..corpora import distinct_stems, documents, f1_at, precision_at, print_markdown
from .shared import TermMatrix, beside

CORPORA = {"Krapivin": "krapivin", "FAO": "fao780", "GENIA": "genia"}
METHODS = ("basic", "coherence", "nc-value", "term-extractor")
VARIANTS = ({"per-place": 0}, {"model-words": 30})
"""Of `coherence`."""
TOPS = (5, 10, 15, 20)
THEIRS = {
    "Krapivin": [
        (12.24, 12.81, 12.14, 11.32),
        (13.42, 14.55, 13.72, 12.51),
        (6.77, 7.32, 7.18, 6.75),
        (1.41, 1.77, 1.95, 1.97),
    ],
    "FAO": [
        (3.17, 3.76, 4.03, 4.20),
        (5.0, 5.8, 5.62, 5.29),
        (4.65, 5.88, 6.09, 5.94),
        (0.2, 0.31, 0.34, 0.35),
    ],
    "GENIA": [
        (9.67, 15.71, 20.17, 23.19),
        (11.36, 17.63, 21.52, 23.55),
        (7.79, 11.97, 14.01, 14.6),
        (10.77, 17.75, 22.14, 24.63),
    ],
}
THEIR_WORDS = {
    "Krapivin": "development software framework information system",
    "FAO": "control farm supply food forest",
    "GENIA": "mechanism evidence antibody molecule system",
}
DEPTHS = (100, 500, 2000, 4000, 6000, 8000, 10_000)
LDA_TOPICS, LDA_DOCUMENTS = 75, 400


def replicate(read, folder):
    keyphrases, precisions, words = [], [], []
    for title, name in CORPORA.items():
        rows = read(name)
        corpus = MemoryCorpus(documents(rows))
        model = fit(corpus, Settings(top=max(TOPS)), only=KEYPHRASES_ONLY)
        table = TermTable(Passes(corpus, model.analyser, model.statistics, model.terms.forms))
        keyphrases += f1_rows(title, rows, model, table)
        precisions += precision_rows(title, rows, table)
        words += word_rows(title, table)
    print_markdown(["Corpus", "Method", *(f"F@{top}" for top in TOPS)], keyphrases)
    print_markdown(["Corpus", "Method", *(f"P@{depth:,}" for depth in DEPTHS)], precisions)
    print_markdown(["Corpus", "Model", "First words", "Of the paper's five, in the 100"], words)


def f1_rows(title, rows, model, table):
    """Statistics come from all the text. Where there is a test split, only it is scored."""
    scored = [row for row in rows if row["split"] == "test"] or rows
    analyses = MemoryCorpus(documents(scored)).analyses(model.analyser)
    gold = [row["keyphrases"] for row in scored]
    trials = [(method, {}, theirs) for method, theirs in zip(METHODS, THEIRS[title], strict=True)]
    trials[2:2] = [("coherence", variant, [None] * len(TOPS)) for variant in VARIANTS]
    for method, parameters, theirs in (*trials, ("ranker", {}, [None] * len(TOPS))):
        name = ", ".join([f"`{method}`", *(f"`{key}={value}`" for key, value in parameters.items())])
        tried = model
        if method != "ranker":
            settings = model.settings.changed(keyphrases=method, parameters=parameters)
            tried = replace(
                model,
                settings=settings,
                learned={**model.learned, "keyphrases": fit_termhood(table, settings)},
            )
        found = [phrases for analysis in analyses for phrases in tried.extractor.phrases(analysis)]
        yield [
            title,
            name,
            *(beside(f1_at(found, gold, top), f1) for top, f1 in zip(TOPS, theirs, strict=True)),
        ]


def precision_rows(title, rows, table):
    """As in the paper, GENIA's gold terms in under 1% of the documents are left out."""
    holders = Counter(stem for row in rows for stem in distinct_stems(row["keyphrases"]))
    gold = [term for row in rows for term in row["keyphrases"]]
    if title == "GENIA":
        gold = [term for term in set(gold) if holders["".join(distinct_stems([term]))] >= len(rows) / 100]
    for method in METHODS:
        keys = rank_terms(table, TERMS[method], Parameters()).first(2 * max(DEPTHS)).keys
        terms = table.passes.forms(spans.noun_phrases, keys).at(keys)
        yield [title, f"`{method}`", *(precision_at(terms, set(gold), depth) for depth in DEPTHS)]


def word_rows(title, table):
    model = fit_model(table, Parameters())
    models = {
        f"Domain model, share {model.share:.0%}": table.context.keys[model.words],
        "LDA": lda_words(table),
    }
    for name, keys in models.items():
        words = replace(table.passes, known=NO_FORMS).forms(spans.words, keys).at(keys)
        stems = set(distinct_stems(words))
        shared = [word for word in THEIR_WORDS[title].split() if stems.issuperset(distinct_stems([word]))]
        yield [title, name, ", ".join(words[:10]), ", ".join(shared) or "none"]


def lda_words(table):
    """The likeliest word of each topic, heaviest topics first, then the second likeliest, and so on."""
    matrix = TermMatrix(table.passes, lambda analysis: spans.among(table.context.keys, analysis.words))
    counts = matrix.counts.tocsr()[:: max(1, matrix.counts.shape[0] // LDA_DOCUMENTS)]
    topics = (
        LatentDirichletAllocation(LDA_TOPICS, max_doc_update_iter=20, random_state=0).fit(counts).components_
    )
    ranked = np.argsort(-topics[np.argsort(-topics.sum(axis=1))], axis=1).T.ravel()
    return matrix.keys[list(dict.fromkeys(ranked.tolist()))[: Parameters.model_words]]
