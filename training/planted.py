"""Makes collections with strangers planted in them, from training splits."""

from dataclasses import dataclass, replace

import numpy as np
import orjson

from aboutness.ingest.bag_of_words.terms import TermCounts, Zone
from aboutness.ingest.classifier.reading import FeatureReader
from aboutness.ingest.classifier.sample import ClassSample
from aboutness.ingest.classifier.supervision import Seeds, Supervision
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.meaning.features import TextFeatures
from aboutness.ingest.model.fit import fit
from aboutness.mappings.settings import Settings
from benchmarks import corpora
from benchmarks.few_labels import PLANTED, rank

IN_BENCHMARK = {"stackoverflow": 8000, "banking77": 8000}  # Their first lines.

# A stranger shares no subject with the classes. A newsgroup has that of the first beginning that it has.
NEWSGROUPS = {
    "comp": "computing",
    "sci.crypt": "computing",
    "sci.electronics": "computing",
    "misc": "computing",
    "sci.med": "health",
    "sci.space": "science",
    "rec.sport": "sports",
    "rec": "vehicles",
    "talk.politics": "politics",
    "": "religion",
}
NEWS = {"tech": "computing", "business": "trade", "politics_us": "politics", "politics_world": "politics"}
SUBJECTS = {"reuters": "trade", "banking77": "bank accounts"}

# How often each is a collection, and how often a source of strangers. A view cuts texts short.
SOURCES = {
    ("20newsgroups", "whole"): (5, 2),
    ("20newsgroups", "opening"): (3, 2),
    ("20newsgroups", "title"): (1, 1),
    ("reuters", "whole"): (2, 2),
    ("reuters", "opening"): (1, 1),
    ("reuters", "title"): (1, 1),
    ("stackoverflow", "whole"): (2, 2),
    ("banking77", "whole"): (2, 3),
    ("500n-kpcrowd", "whole"): (1, 1),
    ("500n-kpcrowd", "opening"): (1, 2),
    ("inspec", "whole"): (0, 1),
    ("www", "whole"): (0, 1),
}
OPENING_WORDS = 40
SIZES = 150, 8000
GROUP_SHARES, SCATTERED = (0.003, 0.04), 3
UNSEEN_MEMBERS, UNSEEN_IN_ANOTHER_VIEW, UNSEEN_STRANGERS = 400, 10, 15


@dataclass(frozen=True)
class Pool:
    """The documents of one source, read once for all the collections."""

    data: ClassSample
    labels: np.ndarray
    subjects: np.ndarray


@dataclass(frozen=True)
class Planted:
    data: ClassSample
    supervision: Supervision
    is_stranger: np.ndarray
    unseen: tuple[TermCounts, TextFeatures]
    """Of documents that come after training."""
    is_unseen_stranger: np.ndarray


def viewed(document, view):
    if view == "title":
        return replace(document, title="", texts=(document.title,))
    if view == "opening":
        lines = (line for line in document.texts[0].splitlines() if not line.startswith(">"))
        return replace(document, texts=(" ".join(" ".join(lines).split()[:OPENING_WORDS]),))
    return document


def subject(corpus, label):
    if corpus == "20newsgroups":
        return next(found for start, found in NEWSGROUPS.items() if label.startswith(start))
    return NEWS.get(label, label) if corpus == "500n-kpcrowd" else SUBJECTS.get(corpus, "computing")


def pool_of(documents, corpus, names):
    bare = [replace(one, id=f"{corpus}-{one.id}", labels=()) for one in documents]
    model = fit(MemoryCorpus(bare), Settings(), only=("statistics",))
    data = ClassSample.read(bare, FeatureReader(model.analyser, model.statistics))
    labels = [one.labels[0] if one.labels else corpus for one in documents]
    subjects = [subject(corpus, label) for label in labels]
    data = replace(data, counted=[TermCounts.total([terms.of_zone(Zone.WORDS) for terms in data.counted])])
    return Pool(data, np.array([names.get(label, label) for label in labels]), np.array(subjects))


def read_pool(folder, corpus, view):
    rows = corpora.records(folder, corpus)
    in_benchmark = {one.id for one in sorted(corpora.documents(rows), key=rank)[:PLANTED]}
    rows = [row for row in rows[IN_BENCHMARK.get(corpus, 0) :] if row["split"] == "train"]
    kept = [
        one for one in corpora.documents(rows, True) if len(one.labels) < 2 and one.id not in in_benchmark
    ]
    file = folder / f"{corpus}.names.json"
    names = orjson.loads(file.read_bytes()) if file.exists() else {}
    return pool_of([viewed(one, view) for one in sorted(kept, key=rank)], corpus, names)


def members(pool, random):
    """The rows of some or all of its classes, and their labels: those of the corpus, or broad subjects."""
    is_broad = random.random() < 0.3 and len(set(pool.subjects)) > 1
    labels = pool.subjects if is_broad else pool.labels
    classes, sizes = np.unique(labels, return_counts=True)
    classes = random.permutation(classes[sizes >= 20])
    if random.random() < 0.5:
        classes = classes[: random.integers(3, len(classes) + 1)]
    rows = random.permutation(np.flatnonzero(np.isin(labels, classes) & pool.data.is_readable))
    return rows, labels[rows]


def otherwise(view, host, rows, used):
    """A few rows of another view of the host's unused documents: a member may be told at any length."""
    ids = {host.data.documents[row].id for row in rows[used:][:UNSEEN_IN_ANOTHER_VIEW]}
    return np.flatnonzero([one.id in ids for one in view.data.documents] & view.data.is_readable)


def planted(pools, random):
    """`pools` has one for each of the sources. Members may come from several, as a real index's do."""
    as_host, as_strangers = (column / column.sum() for column in np.array(list(SOURCES.values())).T)
    hosts = [pools[n] for n in random.choice(len(pools), random.choice([1, 1, 2, 3]), False, as_host)]
    size = np.exp(random.triangular(*np.log([*SIZES, SIZES[1]])))
    parts, later, labels, subjects = [], [], [], set()
    for host, share in zip(hosts, random.dirichlet([2] * len(hosts)), strict=True):
        rows, own = members(host, random)
        if len(hosts) > 1 and random.random() < 0.5:
            own = host.subjects[rows]
        count = min(1 + int(share * size), len(rows) * 9 // 10)
        parts.append((host, rows[:count]))
        later.append((host, rows[count:][: int(share * UNSEEN_MEMBERS)]))
        later += [(view, otherwise(view, host, rows, count)) for view in pools if view is not host]
        labels.append(own[:count])
        subjects.update(host.subjects[rows])
    labels, unseen_members = np.concatenate(labels), sum(len(rows) for _, rows in later)

    def strangers(count):
        pool = pools[random.choice(len(pools), p=as_strangers)]
        foreign = sorted(set(pool.subjects) - subjects)
        chosen = np.isin(pool.subjects, random.permutation(foreign)[:1]) & pool.data.is_readable
        return pool, random.permutation(np.flatnonzero(chosen))[:count]

    shares = np.exp(random.uniform(*np.log(GROUP_SHARES), random.integers(1, 5)))
    parts += [strangers(1 + int(share * len(labels))) for share in shares]
    parts += [strangers(1) for _ in range(random.integers(SCATTERED + 1))]
    later += [strangers(UNSEEN_STRANGERS) for _ in range(5)]
    return mixed(parts, labels, later, unseen_members, random)


def gathered(parts):
    terms = TermCounts.total([pool.data.counted[0].of_rows(rows) for pool, rows in parts])
    return terms, TextFeatures.total([pool.data.features.where(rows) for pool, rows in parts])


def mixed(parts, labels, later, unseen_members, random):
    """Each part is a pool and some of its rows. The members come first."""
    documents = [pool.data.documents[row] for pool, rows in parts for row in rows]
    order = random.permutation(len(documents))
    terms, features = gathered(parts)
    bare = [documents[row] for row in order]
    data = ClassSample(
        bare, parts[0][0].data.reader, [terms.of_rows(order)], features.where(order), np.full(len(bare), "en")
    )

    # Names alone, a few examples of each class, or labels on much of the collection.
    examples = random.choice([0, 0, 0, 3, 8, 8, 8, 30, len(labels) // len(set(labels)) // 2])
    for label in set(labels):
        own = np.flatnonzero(labels == label)
        for row in own[: min(examples, 1 + len(own) // 2)]:
            documents[row] = replace(documents[row], labels=(str(label),))
    seeds = {} if examples else {str(label): Seeds() for label in labels}
    supervision = Supervision.of([documents[row] for row in order], seeds)
    unseen = gathered(later)
    return Planted(
        data, supervision, order >= len(labels), unseen, np.arange(len(unseen[1])) >= unseen_members
    )
