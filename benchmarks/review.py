"""The review list: flipped labels that it finds, beside cleanlab, and what its suggestions teach."""

from importlib.util import find_spec

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

from aboutness.ingest.classifier.counterweights import counterweighted
from aboutness.ingest.classifier.learn import learn
from aboutness.ingest.classifier.reading import FeatureReader
from aboutness.ingest.classifier.reviewing import doubted, most_instructive, uncertainty
from aboutness.ingest.classifier.sample import ClassSample
from aboutness.ingest.classifier.supervision import Supervision
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.mappings.settings import Settings

from .corpora import documents, parser, print_markdown, records

CORPORA = "agnews", "20newsgroups", "stackoverflow", "banking77"
MOST_DOCUMENTS = 4000
FLIPPED_SHARE = 0.1
EXAMPLES, SUGGESTED, RANDOM_DRAWS = 8, 100, 3


class Labelled:
    """Documents in random order. Only the first half may be labelled, and the second is scored."""

    def __init__(self, rows):
        rows = [rows[row] for row in np.random.default_rng(0).permutation(len(rows))[:MOST_DOCUMENTS]]
        self.texts = [f"{row['title']}\n{row['text']}" for row in rows]
        model = fit(MemoryCorpus(texts := documents(rows)), Settings(), only=["statistics"])
        self.data = ClassSample.read(texts, FeatureReader(model.analyser, model.statistics))
        self.names, self.classes = np.unique([row["labels"][0] for row in rows], return_inverse=True)
        self.is_scored = np.arange(len(rows)) >= len(rows) // 2

    @classmethod
    def tested(cls, folder, name):
        return cls([row for row in records(folder, name) if row["split"] == "test"])

    def marked(self, classes, rows):
        table = np.zeros((len(self.classes), len(self.names)), bool)
        table[rows, classes[rows]] = True
        return table

    def first_examples(self):
        members = (np.flatnonzero((self.classes == one) & ~self.is_scored) for one in range(len(self.names)))
        return np.concatenate([rows[:EXAMPLES] for rows in members])

    def learned(self, rows, classes=None, rejected=None, corrected=()):
        truth = self.marked(self.classes if classes is None else classes, rows)
        rejected = np.zeros_like(truth) if rejected is None else rejected
        seeds = [None] * len(self.names)
        is_corrected = np.isin(np.arange(len(truth)), corrected)
        supervision = Supervision(
            self.names.tolist(), seeds, truth, rejected, np.zeros_like(truth), is_corrected
        )
        return learn(self.data, counterweighted(self.data, supervision))

    def accuracy(self, learned):
        return 100 * float((learned.log_odds.argmax(axis=1) == self.classes)[self.is_scored].mean())


def list_scores(listed, is_flipped):
    """Of a ranked list: its length, precision, recall, F1, and average precision."""
    ranks, found = np.zeros(len(is_flipped)), int(is_flipped[listed].sum())
    ranks[listed] = np.arange(len(listed), 0, -1)
    shares = found / len(listed), found / is_flipped.sum(), 2 * found / (len(listed) + is_flipped.sum())
    return [len(listed), *(100 * float(one) for one in (*shares, average_precision_score(is_flipped, ranks)))]


def flipped_labels(corpus):
    random, count = np.random.default_rng(1), len(corpus.classes)
    is_flipped = random.random(count) < FLIPPED_SHARE
    given = (corpus.classes + is_flipped * random.integers(1, len(corpus.names), count)) % len(corpus.names)
    learned = corpus.learned(np.arange(count), given)
    lists = {"review": doubted(learned)[0]}
    if find_spec("cleanlab"):
        from cleanlab.filter import find_label_issues

        words = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(corpus.texts)
        usual = cross_val_predict(LogisticRegression(C=10), words, given, cv=5, method="predict_proba")
        ours = learned.probabilities / learned.probabilities.sum(axis=1, keepdims=True)
        for name, chances in (("cleanlab, TF-IDF", usual), ("cleanlab, our probabilities", ours)):
            lists[name] = find_label_issues(
                given, chances, return_indices_ranked_by="self_confidence", n_jobs=1
            )
    return [[name, *list_scores(listed, is_flipped)] for name, listed in lists.items()]


def suggestions(corpus):
    first = corpus.learned(examples := corpus.first_examples())
    is_open = corpus.data.is_readable & ~corpus.is_scored & ~first.supervision.is_labelled
    suggested = most_instructive(uncertainty(first), corpus.data.meaning, is_open, SUGGESTED)
    random = np.random.default_rng(2)
    drawn = [random.choice(np.flatnonzero(is_open), SUGGESTED, replace=False) for _ in range(RANDOM_DRAWS)]
    *by_chance, by_review = (
        corpus.accuracy(corpus.learned(np.append(examples, rows), corrected=rows))
        for rows in (*drawn, suggested)
    )
    return [corpus.accuracy(first), float(np.mean(by_chance)), by_review]


def main():
    folder, doubts, gains = parser(__doc__).parse_args().corpora, [], []
    for name in CORPORA:
        corpus = Labelled.tested(folder, name)
        doubts += [[name, *row] for row in flipped_labels(corpus)]
        gains.append([name, *suggestions(corpus)])
    print_markdown(["corpus", "list", "length", "precision", "recall", "F1", "average precision"], doubts)
    means = np.mean([row[1:] for row in gains], axis=0).tolist()
    print_markdown(
        ["accuracy", "8 a class", "and 100 at random", "and 100 suggested"], [*gains, ["mean", *means]]
    )


if __name__ == "__main__":
    main()
