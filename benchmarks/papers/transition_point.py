"""The size and representativeness of each reduced vocabulary of the Quran, with a verse as a document."""

from aboutness.ingest.corpus import spans
from aboutness.ingest.methods.parameters import Parameters
from aboutness.ingest.methods.registry import VOCABULARIES
from aboutness.ingest.terminology.reduction import Reduction

from ..corpora import documents, gold_terms, print_markdown, stemmed
from .shared import beside, passes_over

# The size, and the share found in the smaller of the paper's two indexes.
THEIRS = {
    "all nouns": (2220, 11.17),
    "entropy": (1601, 12.68),
    "tp": (926, 14.36),
    "entropy+tp": (1772, 12.19),
}


def replicate(read, folder):
    passes = passes_over(documents(read("quran")))
    index = set(map(stemmed, gold_terms(folder, "quran")))
    nouns, table = passes.census(spans.nouns)[0].texts, []
    for name, (size, share) in THEIRS.items():
        method = VOCABULARIES.get(name)
        words = Reduction(passes, method, Parameters()).vocabulary().forms if method else nouns
        removed = 100 - 100 * len(words) / len(nouns), 100 - 100 * size / THEIRS["all nouns"][0]
        indexed = 100 * sum(stemmed(word) in index for word in words) / len(words)
        table.append(
            [
                f"`{name}`" if method else name,
                beside(len(words), size, 0),
                beside(*removed),
                beside(indexed, share),
            ]
        )
    print_markdown(["Vocabulary", "Size", "Removed, %", "Found in the index, %"], table)
