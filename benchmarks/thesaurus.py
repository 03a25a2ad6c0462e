"""How often a thesaurus of Debian's section names puts a package's own section first."""

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import adjust, fit
from aboutness.mappings.settings import Entry, Settings

from .corpora import described, documents, parser, print_markdown, records

# The others are words already.
SECTIONS = {
    "admin": "system administration",
    "database": "databases",
    "hamradio": "amateur radio",
    "math": "mathematics",
    "net": "networking",
    "tex": "TeX",
    "text": "text processing",
    "vcs": "version control systems",
}
ELSEWHERE = "cooking gardening wedding opera beekeeping skiing poetry dentistry fashion tourism".split()


def concepts(model, corpus, names):
    """Each document's concepts of a thesaurus of these names."""
    model = adjust(model, model.settings.changed(curation={"thesaurus": [Entry(name) for name in names]}))
    return [[name for name in about["concepts"] if name in names] for about in described(model, corpus)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--encoder")
    options = arguments.parse_args()
    rows = records(options.corpora, "debian-packages")
    corpus, truth = (
        MemoryCorpus(documents(rows)),
        [SECTIONS.get(r["labels"][0], r["labels"][0]) for r in rows],
    )
    model = fit(corpus, Settings(encoder=options.encoder), only=["concepts"])
    found, foreign = concepts(model, corpus, set(truth)), concepts(model, corpus, ELSEWHERE)
    right = sum(own[:1] == [section] for own, section in zip(found, truth, strict=True))
    shares = [100 * count / len(rows) for count in (right, sum(map(bool, found)), sum(map(bool, foreign)))]
    print_markdown(["right one first, %", "any section, %", "any of 10 unrelated concepts, %"], [shares])


if __name__ == "__main__":
    main()
