"""The concept tree and the clusters: agreement with a corpus's labels, stability, and samples to read."""

import random

import orjson
from sklearn.metrics import normalized_mutual_info_score

from aboutness.ingest.clusters.finding import find_clusters
from aboutness.ingest.corpus.corpus import MemoryCorpus, sample_rank
from aboutness.ingest.encoder.texts import prose
from aboutness.ingest.model.fit import fit
from aboutness.mappings import PATH_SEPARATOR
from aboutness.mappings.settings import Settings

from . import corpora
from .corpora import best_path, described

LABELLED = ["agnews", "20newsgroups", "stackoverflow", "banking77"]
STRANGERS, STRANGER_COUNT = ("quran", "classic4"), 500
SHOWN_CHARACTERS, SHOWN_DOCUMENTS = 200, 4


def collection(folder, name):
    rows = corpora.records(folder, name)
    if name == "20newsgroups":
        return [row for row in rows if row["split"] == "test"]
    return rows[:8000] if name in ("stackoverflow", "banking77") else rows


def tree_of(model):
    return orjson.loads(model.to_parts()["concepts"])


def nmi(rows, groups):
    return 100 * normalized_mutual_info_score([(row["labels"] or [""])[0] for row in rows], groups)


def reach(abouts):
    return 100 * sum(bool(about["concepts"]) for about in abouts) / len(abouts)


def top_levels(model):
    return {(one["path"], one["id"]) for one in tree_of(model) if one["path"].count(PATH_SEPARATOR) < 2}


def stability(corpus, settings):
    """Of the paths and ids of the top two levels, the percentage that a refit with a tenth more keeps."""
    fewer = sorted(corpus.documents, key=lambda document: sample_rank(f"earlier {document.id}"))
    earlier = fit(MemoryCorpus(fewer[: round(len(fewer) / 1.1)]), settings)
    before, after = top_levels(earlier), top_levels(fit(corpus, settings, earlier))
    return 100 * len(before & after) / max(len(before), len(after))


def cluster_nmi(rows, model, corpus):
    documents = sorted(corpus.documents, key=lambda document: sample_rank(document.id))
    clusters, _ = find_clusters(
        documents,
        model.analyser,
        model.ranker,
        len({row["labels"][0] for row in rows}),
        encoder=model.encoder,
    )
    with_clusters = model.with_attachments({"clusters": clusters.to_bytes()}.get)
    return nmi(rows, [about.get("cluster", "") for about in described(with_clusters, corpus)])


def print_samples(tree, texts, abouts, count, seed):
    """The top two levels, and some documents under each of `count` random concepts."""
    chance = random.Random(seed)
    for top in (one for one in tree if not one["parent"]):
        print(f"{top['label']}: {', '.join(one['label'] for one in tree if one['parent'] == top['path'])}")
    for concept in chance.sample(tree, min(count, len(tree))):
        under = [
            text for text, about in zip(texts, abouts, strict=True) if concept["id"] in about["concept_ids"]
        ]
        print(f"\n# {concept['path']} ({len(under)})")
        for text in chance.sample(under, min(SHOWN_DOCUMENTS, len(under))):
            print("-", text[:SHOWN_CHARACTERS])


def main():
    parser = corpora.parser(__doc__)
    parser.add_argument(
        "--read", type=int, metavar="N", help="print each tree and N concepts, and measure no more"
    )
    parser.add_argument("--encoder", help="a sentence-transformers model")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("names", nargs="*", default=LABELLED)
    options, table = parser.parse_args(), []
    strangers = [
        MemoryCorpus(
            MemoryCorpus(corpora.documents(corpora.records(options.corpora, name))).sample(STRANGER_COUNT)
        )
        for name in STRANGERS
    ]
    for name in options.names:
        rows = collection(options.corpora, name)
        corpus = MemoryCorpus(corpora.documents(rows))
        model = fit(corpus, Settings(encoder=options.encoder))
        tree, abouts = tree_of(model), described(model, corpus)
        paths = list(map(best_path, abouts))
        agreement = max(
            nmi(rows, [PATH_SEPARATOR.join(path[:levels]) for path in paths]) for levels in (1, 2)
        )
        table.append([name, sum(not one["parent"] for one in tree), len(tree), agreement, reach(abouts)])
        if options.read is None:
            table[-1] += [
                *(reach(described(model, some)) for some in strangers),
                stability(corpus, model.settings),
                cluster_nmi(rows, model, corpus),
            ]
        else:
            print(f"\n## {name}")
            texts = [text for one in corpus.analyses(model.analyser) for text in prose(one, model.statistics)]
            print_samples(tree, texts, abouts, options.read, options.seed)
    header = ["Corpus", "Top subjects", "Concepts", "Tree's NMI", "Reach, %"]
    header += ["Quran reached, %", "Classic reached, %", "Kept by a refit, %", "Clusters' NMI"]
    corpora.print_markdown(header[: len(table[0])], table)


if __name__ == "__main__":
    main()
