"""Precision of the top 500 of `aboutness terms` with no --method, against the best of six JATE rankers."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.ingest.resources import load_spacy
from aboutness.mappings.settings import Settings

from . import corpora

TOP = 500
ASKED = 600  # Some terms share their stems, and count once.
JATE_RANKERS = ["tfidf", "cvalue", "basic", "combobasic", "weirdness", "glossex"]


@dataclass(frozen=True)
class Task:
    corpus: str
    language: str = "en"
    documents: int | None = None
    """A sample of this many. The gold terms are still those of the whole corpus."""

    def read(self, folder):
        """The documents, and the gold list or else all the gold keyphrases. The ranker never saw either."""
        rows = corpora.records(folder, self.corpus)
        rows = [row for row in rows if row["split"] == "test"] or rows
        documents = MemoryCorpus(corpora.documents(rows)).sample(self.documents or len(rows))
        if (folder / f"{self.corpus}.terms.txt").exists():
            return documents, corpora.gold_terms(folder, self.corpus)
        return documents, [phrase for row in rows for phrase in row["keyphrases"]]


ACTER = [Task("acter-en-corp"), Task("acter-en-equi"), Task("acter-en-wind")]
OTHERS = [
    Task("genia", documents=400),
    Task("inspec"),
    Task("krapivin-abstracts"),
    Task("semeval2010", documents=8),
    Task("kdd"),
    Task("fao780", documents=12),
    Task("acter-fr-wind", "fr"),
    Task("acter-nl-wind", "nl"),
]


def ours(documents, language):
    corpus = MemoryCorpus(documents)
    model = fit(corpus, Settings(language=language), only=KEYPHRASES_ONLY)
    return [term for term, _ in model.ranked_terms(corpus, ASKED)]


def jate_rankings(documents, language):
    import jate

    with TemporaryDirectory() as folder:
        for number, document in enumerate(documents):
            Path(folder, f"{number}.txt").write_text(f"{document.title}\n\n{document.texts[0]}", "utf-8")
        results = jate.compare(folder, algorithms=JATE_RANKERS, model=str(load_spacy(language).path))
    return {name: [term.string for term in result][: 2 * TOP] for name, result in results.items()}


def measure(folder, task, with_peer):
    documents, gold = task.read(folder)
    row = [task.corpus, len(documents), corpora.precision_at(ours(documents, task.language), gold, TOP)]
    if with_peer:
        rankings = jate_rankings(documents, task.language).items()
        row += max((corpora.precision_at(terms, gold, TOP), name) for name, terms in rankings)
    return row


def main():
    parser = corpora.parser(__doc__)
    parser.add_argument("--no-peer", action="store_true", help="leave out JATE, which takes minutes")
    options = parser.parse_args()
    acter, others = (
        [measure(options.corpora, t, not options.no_peer) for t in part] for part in (ACTER, OTHERS)
    )
    header = ["Corpus", "Documents", "aboutness", "JATE", "JATE's best ranker"][: len(acter[0])]
    means = [mean(column) for column in list(zip(*acter, strict=True))[2:4]]
    corpora.print_markdown(header, [*acter, ["English ACTER, mean", "", *means, ""][: len(header)], *others])


if __name__ == "__main__":
    main()
