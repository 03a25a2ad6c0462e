"""What the next fit or training gains from 200 corrections, on the documents that were not corrected."""

import random
from collections import Counter

import numpy as np

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.corpus.judged import JudgedDocument
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.corrections import Correction
from aboutness.mappings.settings import Settings

from .corpora import best_path, described, documents, f1_at, parser, print_markdown, records, stemmed
from .review import CORPORA, MOST_DOCUMENTS, Labelled

CORRECTIONS = 200
KEYWORDED = "inspec", "kdd", "fao780"
OPENING_CHARACTERS = 5000


def tested(folder, name):
    """Test documents, in an order that depends on nothing else."""
    rows = [row for row in records(folder, name) if row["split"] == "test"]
    # The first half of fao780 was used to choose the method.
    rows = rows[len(rows) // 2 :] if name == "fao780" else rows
    random.Random(0).shuffle(rows)
    return [row | {"text": row["text"][:OPENING_CHARACTERS]} for row in rows[:MOST_DOCUMENTS]]


def judged(corpus, field, verdicts):
    """A verdict is a row of the corpus, a value, whether it is added, and a concept's id if any."""
    said = {}
    for row, value, is_added, *id in verdicts:
        said.setdefault(row, []).append(Correction("", field, value, is_added, "", None, "", False, *id))
    return [JudgedDocument(corpus.documents[row], own) for row, own in said.items()]


def fitted(corpus, only, previous=None, corrected=()):
    model = fit(corpus, Settings(), previous, only=only, corrected=corrected)
    return model, described(model, corpus)


def keyphrase_gain(rows):
    """The editor sees the first 200 documents, and knows their gold phrases."""
    corpus = MemoryCorpus(documents(rows))
    _, abouts = fitted(corpus, KEYPHRASES_ONLY)
    faults = []
    for row, (about, record) in enumerate(zip(abouts[:CORRECTIONS], rows, strict=False)):
        given, gold = ({stemmed(phrase): phrase for phrase in one["keyphrases"]} for one in (about, record))
        text = stemmed(f"{record['title']} {record['text']}")
        faults += [(row, given[stem], False) for stem in given if stem not in gold]
        faults += [(row, gold[stem], True) for stem in gold if stem not in given and stem in text]
    rejections = [fault for fault in faults if not fault[2]]
    choices = [*(random.Random(0).sample(some, CORRECTIONS) for some in (faults, rejections)), faults]
    refits = [fitted(corpus, KEYPHRASES_ONLY, None, judged(corpus, "keyphrases", one))[1] for one in choices]
    gold = [row["keyphrases"] for row in rows[CORRECTIONS:]]
    return [f1_at([about["keyphrases"] for about in one[CORRECTIONS:]], gold) for one in (abouts, *refits)]


def top_concept(about):
    """That above the document's first concept."""
    return next(iter(best_path(about)), None)


def concept_gain(rows):
    """A top concept stands for its commonest label. The editor moves 200 misfiled documents of one half."""
    corpus, labels, half = MemoryCorpus(documents(rows)), [row["labels"][0] for row in rows], len(rows) // 2
    model, abouts = fitted(corpus, ["precedents"])
    tops = list(map(top_concept, abouts))
    ids = {one["path"]: one["id"] for one in model.concept_tree.to_json()}
    meaning, homes = {}, {}
    for (top, label), _ in Counter(zip(tops, labels, strict=True)).most_common():
        if top and meaning.setdefault(top, label) == label:
            homes.setdefault(label, top)
    misfiled = [row for row in range(half) if tops[row] and meaning[tops[row]] != labels[row] in homes]
    verdicts = [
        (row, top, is_added, ids[top])
        for row in misfiled[:CORRECTIONS]
        for top, is_added in ((tops[row], False), (homes[labels[row]], True))
    ]
    _, refitted = fitted(corpus, ["precedents"], model, judged(corpus, "concepts", verdicts))
    return len(verdicts) // 2, *(
        100
        * sum(meaning.get(top_concept(one[row])) == labels[row] for row in range(half, len(rows)))
        / (len(rows) - half)
        for one in (abouts, refitted)
    )


def label_gain(corpus):
    """From 8 examples a class. The editor corrects 200 wrong labels of one half, or only rejects them."""
    first = corpus.learned(examples := corpus.first_examples())
    predicted = first.log_odds.argmax(axis=1)
    is_open = ~corpus.is_scored & ~first.supervision.is_labelled
    wrong = np.flatnonzero((predicted != corpus.classes) & is_open)[:CORRECTIONS]
    rejected = corpus.marked(predicted, wrong)
    retrained = (
        corpus.learned(rows, None, rejected, wrong) for rows in (np.append(examples, wrong), examples)
    )
    return len(wrong), *map(corpus.accuracy, (first, *retrained))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", default=["keyphrases", "concepts", "labels"], help="fields")
    options = arguments.parse_args()
    if "keyphrases" in options.only:
        print_markdown(
            ["keyphrases, F1@10", "before", "200 corrections", "200 rejections", "200 documents in full"],
            [[name, *keyphrase_gain(tested(options.corpora, name))] for name in KEYWORDED],
        )
    if "concepts" in options.only:
        print_markdown(
            ["top concept right, %", "documents moved", "before", "after"],
            [[name, *concept_gain(tested(options.corpora, name))] for name in CORPORA],
        )
    if "labels" in options.only:
        print_markdown(
            ["labels, accuracy", "documents", "before", "corrected", "only rejected"],
            [[name, *label_gain(Labelled.tested(options.corpora, name))] for name in CORPORA],
        )


if __name__ == "__main__":
    main()
