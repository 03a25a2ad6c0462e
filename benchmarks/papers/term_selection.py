"""The share of terms that each weighting removes, and what that does to k-means clusters."""

from collections import Counter

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from aboutness.ingest.core.counts import DOCUMENTS
from aboutness.ingest.methods.parameters import Parameters
from aboutness.ingest.methods.registry import VOCABULARIES
from aboutness.ingest.terminology.reduction import Reduction, Stems

from ..corpora import documents, print_markdown
from .shared import TermMatrix, beside, passes_over

WEIGHTS = ("tf-idf", "tf-df", "tf2", "all-weights")
GROUPS = ("alt.atheism", "comp.graphics", "comp.sys.ibm.pc.hardware")
THEIRS = {
    "Reuters": (3.24, 84.84, 88.10),
    "Classic": (16.80, 97.10, 97.10),
    GROUPS[0]: (77.34, 98.15, 99.46),
    GROUPS[1]: (69.27, 96.56, 99.38),
    GROUPS[2]: (62.65, 96.39, 99.27),
}
SEEDS = 5


def replicate(read, folder):
    reuters, news = read("reuters"), read("20newsgroups")
    classic = [row for row in read("classic4") if row["labels"][0].lower() != "cran"]
    corpora = {"Reuters": reuters, "Classic": classic} | {group: labelled(news, [group]) for group in GROUPS}
    removed = [row for name, rows in corpora.items() for row in removal_rows(name, rows)]
    print_markdown(["Corpus", "Removed, %", "Of", *(f"`{method}`" for method in WEIGHTS)], removed)

    largest = dict(Counter(row["labels"][0] for row in reuters if len(row["labels"]) == 1).most_common(8))
    corpora = {
        "Reuters, 8 labels": labelled(reuters, largest),
        "Classic": classic,
        "The three newsgroups": labelled(news, GROUPS),
    }
    methods = (*WEIGHTS, "word-sets", "greedy")
    clustered = [[name, *cluster_cells(rows, methods)] for name, rows in corpora.items()]
    print_markdown(["NMI with the labels, %", "All stems", *(f"`{method}`" for method in methods)], clustered)


def labelled(rows, labels):
    return [row for row in rows if len(row["labels"]) == 1 and row["labels"][0] in labels]


def reduced(passes, method):
    return Reduction(passes, VOCABULARIES[method], Parameters()).vocabulary()


def removal_rows(name, rows):
    passes = passes_over(documents(rows))
    found = [reduced(passes, method) for method in WEIGHTS]
    pairs = [100 - 100 * one.kept[DOCUMENTS].sum() / one.pairs for one in found]
    yield [name, "pairs", f"{found[0].pairs:,}", *map(beside, pairs, (*THEIRS[name], None))]
    yield [
        "",
        "stems",
        f"{found[0].terms:,}",
        *(beside(100 - 100 * len(one.kept) / one.terms) for one in found),
    ]


def cluster_cells(rows, methods):
    passes, labels = passes_over(documents(rows, labelled=True)), [row["labels"][0] for row in rows]
    matrix = TermMatrix(passes, Stems.of(passes).finder())
    for keys in (matrix.keys, *(reduced(passes, method).kept.keys for method in methods)):
        features = matrix.tf_idf(keys)
        runs = (
            KMeans(len(set(labels)), n_init=3, random_state=seed).fit_predict(features)
            for seed in range(SEEDS)
        )
        agreement = np.mean([normalized_mutual_info_score(labels, clusters) for clusters in runs])
        yield f"{100 * agreement:.1f} on {len(keys):,}"
