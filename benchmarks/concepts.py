"""The concept tree: how many documents each level reaches, and how well it agrees with a corpus's labels."""

import random
from collections import Counter, defaultdict

import orjson

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import fit
from aboutness.mappings import PATH_SEPARATOR
from aboutness.mappings.settings import Settings

from . import corpora

CORPORA = ["reuters", "20newsgroups", "inspec"]


def enriched(rows):
    """The tree, and the paths and labels of each document that has text."""
    corpus = MemoryCorpus(corpora.documents(rows))
    model = fit(corpus, Settings())
    abouts = [about for analysis in corpus.analyses(model.analyser) for about in model.describe(analysis)]
    documents = [
        (about["concept_paths"], row["labels"])
        for about, row in zip(abouts, rows, strict=True)
        if row["title"] or row["text"]
    ]
    return orjson.loads(model.to_parts()["concepts"]), documents


def level_of(path):
    return path.count(PATH_SEPARATOR) + 1


def purity(groups):
    """Of the documents in all groups, the percentage that have their group's commonest label."""
    agreeing = sum(
        max(Counter(label for one in group for label in one).values(), default=0) for group in groups
    )
    return 100 * agreeing / sum(map(len, groups)) if agreeing else ""


def levels(name, tree, documents):
    by_chance = purity([[labels for _, labels in documents]])
    for level, concepts in sorted(Counter(level_of(concept["path"]) for concept in tree).items()):
        groups, reached = defaultdict(list), 0
        for paths, labels in documents:
            here = [path for path in paths if level_of(path) == level]
            reached += bool(here)
            for path in here:
                groups[path].append(labels)
        yield name, level, concepts, 100 * reached / len(documents), purity(groups.values()), by_chance


def main():
    parser = corpora.parser(__doc__)
    parser.add_argument("--edges", type=int, default=0, help="print this many random edges of each tree")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("names", nargs="*", default=CORPORA)
    options, table = parser.parse_args(), []
    for name in options.names:
        tree, documents = enriched(corpora.records(options.corpora, name))
        table += levels(name, tree, documents)
        print(f"{name}: {', '.join(concept['label'] for concept in tree if not concept['parent'])}\n")
        below = [concept["path"] for concept in tree if concept["parent"]]
        for path in random.Random(options.seed).sample(below, min(options.edges, len(below))):
            print("-", PATH_SEPARATOR.join(path.split(PATH_SEPARATOR)[-2:]))
    header = ["Corpus", "Level", "Concepts", "Documents reached, %", "Label purity, %", "With no tree, %"]
    corpora.print_markdown(header, table)


if __name__ == "__main__":
    main()
