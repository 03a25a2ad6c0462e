"""Reuters categorisation, with each kind of term as the feature space of a linear SVM."""

from collections import Counter
from dataclasses import replace

import numpy as np
import orjson
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from aboutness.engine.downloads.cache import cache_dir
from aboutness.ingest.corpus import spans
from aboutness.ingest.corpus.term_table import TermTable
from aboutness.ingest.extra_fields import entities
from aboutness.ingest.methods.parameters import Parameters
from aboutness.ingest.methods.registry import TERMS
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.ingest.terminology.domain_terms import rank_terms
from aboutness.ingest.text.recogniser import RECOGNISED
from aboutness.mappings.settings import Settings

from ..corpora import documents, print_markdown
from .shared import TermMatrix, beside, passes_over

LEVELS = {1: 0.02, 2: 0.04, 3: 0.06}
"""Each cut-off, and the score drop that goes with it."""
SHUFFLES = 10_000
# The kinds of term: B is the single words at cut-off 3. Then whether phrases count too, and the paper's F1.
ROWS = {
    "Single words": ("W", False, (77.80, 78.09, 78.54)),
    "Title words (T)": ("T", False, (78.09, 78.18, 78.18)),
    "First-sentence words (F)": ("F", False, (78.18, 78.09, 77.98)),
    "Keyphrases (K)": ("K", False, (78.57, 78.07, 78.27)),
    "Keyphrases, 1+NP": ("K", True, (78.36, 78.24, 78.24)),
    "Domain terms (D1)": ("D1", False, (77.00, 76.50, 74.49)),
    "Domain terms (D2)": ("D2", False, (75.58, 73.90, 72.98)),
    "Entities (N)": ("N", False, (76.91, 76.35, 75.76)),
    "T+F+K+D1+N, 1+NP": ("T F K D1 N", True, (78.66, 78.30, 78.48)),
    "T+F+K+D2+N, 1+NP": ("T F K D2 N", True, (78.69, 78.63, 78.77)),
    "Single words + K, 1+NP": ("B K", True, (78.83, 78.89, 78.69)),
    "Single words + T+F+K+D2+N, 1+NP": ("B T F K D2 N", True, (78.95, 78.89, 78.98)),
}
TEN_LARGEST = {
    "Single words": ("B", False, 3, 89.55),
    "Keyphrases": ("K", False, 1, 89.59),
    "Single words + K, 1+NP": ("B K", True, 2, 89.96),
    "T+F+K+D2+N, 1+NP": ("T F K D2 N", True, 3, 90.02),
    "Single words + T+F+K+D2+N, 1+NP": ("B T F K D2 N", True, 3, 90.07),
}


def replicate(read, folder):
    rows = read("reuters")
    is_train = np.array([row["split"] == "train" for row in rows])
    # The labels of the test split are never an input.
    seen = [row if train else row | {"labels": []} for row, train in zip(rows, is_train, strict=True)]
    spaces = Spaces(passes_over(documents(seen, labelled=True)))

    task = Task([row["labels"] for row in rows], is_train, spaces.features("B", False, 3))
    table = [
        [name, *(task.cell(spaces.features(kinds, phrases, level), theirs[level - 1]) for level in LEVELS)]
        for name, (kinds, phrases, theirs) in ROWS.items()
    ]
    print_markdown(
        ["Micro F1, 90 labels", *(f"Cut-off {n}, drop {drop:.0%}" for n, drop in LEVELS.items())], table
    )

    largest = dict(Counter(label for row in seen for label in row["labels"]).most_common(10))
    labels = [[label for label in row["labels"] if label in largest] for row in rows]
    task = Task(labels, is_train, spaces.features("B", False, 3))
    table = [
        [name, task.cell(spaces.features(*space), theirs)] for name, (*space, theirs) in TEN_LARGEST.items()
    ]
    print_markdown(["Ten largest labels", "Micro F1"], table)


class Spaces:
    """The terms of each kind at each level. A document is indexed by those that it has anywhere."""

    def __init__(self, passes):
        self.kinds = {}
        self.analyses = passes.corpus.analyses(passes.analyser)
        recognise_once(self.analyses)
        self.spans = {id(analysis): every_span(analysis) for analysis in self.analyses}
        self.matrix = TermMatrix(passes, lambda analysis: self.spans[id(analysis)])
        finders = {
            "W": spans.words,
            "T": spans.title_words,
            "F": spans.first_sentence_words,
            "N": lambda analysis: entities.spacy_entities(analysis, "en"),
        }
        for kind, finder in finders.items():
            forms, counts = passes.census(finder)
            self.kinds |= {(kind, level): self._with_words(forms.keys[counts >= level]) for level in LEVELS}
        table = TermTable(passes)
        model = fit(passes.corpus, Settings(top=100, keyphrases="tfidf-position"), only=KEYPHRASES_ONLY)
        for level, drop in LEVELS.items():
            self.kinds["B", level] = self.kinds["W", 3]
            dropping = replace(model, settings=model.settings.changed(parameters={"drop": drop}))
            chosen = np.concatenate(
                [dropping.extractor.keyphrases(analysis).key for analysis in self.analyses]
            )
            self.kinds["K", level] = self._with_words(np.unique(chosen))
            for kind in ("D1", "D2"):
                ranking = rank_terms(table, TERMS[kind.lower()], Parameters(drop=drop))
                self.kinds[kind, level] = self._with_words(np.unique(ranking.keys))

    def features(self, kinds, phrases, level):
        chosen = [self.kinds[kind, level] for kind in kinds.split()]
        return self.matrix.tf_idf(np.concatenate([keys for pair in chosen for keys in pair[: 1 + phrases]]))

    def _with_words(self, keys):
        """The keys of the terms' words, and their own."""
        words = []
        for analysis in self.analyses:
            both = spans.plus_words(analysis, spans.among(keys, self.spans[id(analysis)]))
            words.append(both.key[both.length == 1])
        return np.unique(np.concatenate(words)), keys


def every_span(analysis):
    found = spans.noun_phrases(analysis)
    for more in (analysis.words, entities.spacy_entities(analysis, "en")):
        found = found.after(more.key, more.start, more.length, more.marks)
    return found


def recognise_once(analyses):
    """spaCy takes minutes, so what it finds is kept in the user's cache."""
    file = cache_dir() / "replication-recognised.json"
    RECOGNISED.update(orjson.loads(file.read_bytes()) if file.exists() else {})
    for analysis in analyses:
        entities.spacy_entities(analysis, "en")
    file.write_bytes(orjson.dumps(RECOGNISED))


class Task:
    """Predicts one label for each test document, as the paper's precision and recall imply that it did."""

    def __init__(self, labels, is_train, benchmark):
        truth = MultiLabelBinarizer().fit_transform(labels)
        self.train, self.test = is_train & truth.any(axis=1), ~is_train & truth.any(axis=1)
        self.truth, self.learnable = truth, np.flatnonzero(truth[self.train].any(axis=0))
        self.benchmark = self.hits(benchmark)

    def hits(self, features):
        train, test = features[self.train], features[self.test]
        fitted = (
            LinearSVC(random_state=0, tol=0.01).fit(train, self.truth[self.train, n]) for n in self.learnable
        )
        predicted = self.learnable[np.argmax([svm.decision_function(test) for svm in fitted], axis=0)]
        return self.truth[np.flatnonzero(self.test), predicted]

    def cell(self, features, theirs):
        """Marked where it differs from the single words at cut-off 3 with p < 0.05."""
        hits = self.hits(features)
        f1 = 200 * hits.sum() / (len(hits) + self.truth[self.test].sum())
        mark = " ▲" if hits.sum() > self.benchmark.sum() else " ▼"
        return beside(f1, theirs) + (mark if randomisation(hits, self.benchmark) < 0.05 else "")


def randomisation(hits, others):
    """The p of approximate randomisation: how often swapping answers at random gives so large a gap."""
    gaps = (hits - others)[hits != others]
    shuffled = np.random.default_rng(0).choice([-1, 1], (SHUFFLES, len(gaps))) @ gaps
    return (np.count_nonzero(abs(shuffled) >= abs(gaps.sum())) + 1) / (SHUFFLES + 1)
