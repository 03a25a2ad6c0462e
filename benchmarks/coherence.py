"""Whether `about.coherence` finds strangers: documents of one corpus planted among those of another."""

from dataclasses import replace

import numpy as np

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.mappings.settings import Settings

from . import corpora

HOSTS = 2000
MIXTURES = [
    ("inspec", "20newsgroups", 0.01),
    ("inspec", "20newsgroups", 0.05),
    ("inspec", "20newsgroups", 0.10),
    ("inspec", "reuters", 0.05),
    ("inspec", "genia", 0.05),
    ("genia", "inspec", 0.05),
    ("reuters", "20newsgroups", 0.05),
    ("reuters", "inspec", 0.05),
    ("kdd", "500n-kpcrowd", 0.05),
    ("20newsgroups", "genia", 0.05),
    ("20newsgroups", "inspec", 0.05),
]


def some(folder, name, count):
    documents = corpora.documents(corpora.records(folder, name))
    return MemoryCorpus([replace(one, id=f"{name}/{one.id}") for one in documents]).sample(count)


def coherence(documents):
    """As it is written: to two decimals, by a model fitted on these documents."""
    corpus = MemoryCorpus(documents)
    model = fit(corpus, Settings())
    return np.array([about["coherence"] for about in corpora.described(model, corpus)])


def auc(higher, lower):
    """The chance that one of the first outscores one of the second. A tie counts half."""
    return (np.sign(higher[:, None] - lower).mean() + 1) / 2


def measure(folder, host, stranger, share):
    hosts = some(folder, host, HOSTS)
    scores = coherence(hosts + some(folder, stranger, round(len(hosts) * share / (1 - share))))
    of_hosts, of_strangers = scores[: len(hosts)], scores[len(hosts) :]
    deciles = " / ".join(f"{value:.2f}" for value in np.quantile(of_hosts, [0.1, 0.5, 0.9]))
    separation = f"{auc(of_hosts, of_strangers):.3f}"
    return host, stranger, f"{share:.0%}", separation, deciles, f"{np.median(of_strangers):.2f}"


if __name__ == "__main__":
    folder = corpora.parser(__doc__).parse_args().corpora
    header = [
        "Collection",
        "Strangers",
        "Share",
        "AUC",
        "Collection: 10% / median / 90%",
        "Strangers: median",
    ]
    corpora.print_markdown(header, (measure(folder, *mixture) for mixture in MIXTURES))
