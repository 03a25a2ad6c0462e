"""Fits the shipped English tagger to spaCy's tags of varied text. No gold label is read."""

from pathlib import Path
from zlib import crc32

import numpy as np
import spacy

from aboutness.ingest.corpus.corpus import sample_rank
from aboutness.ingest.resources import wordnet
from aboutness.ingest.text.english import ENGLISH
from aboutness.ingest.text.passages import read_passages
from aboutness.ingest.text.tagger import Tag
from aboutness.ingest.text.teacher import fit_tagger, spacy_tags
from aboutness.ingest.text.words import Kind
from aboutness.mappings.document import Document
from benchmarks.corpora import documents, parser, records

# Characters taken from each corpus, and the most taken from one document.
MIX = {
    "500n-kpcrowd": 1_300_000,
    "20newsgroups": 6_000_000,
    "reuters": 3_000_000,
    "inspec": 1_300_000,
    "www": 1_200_000,
    "krapivin": 2_500_000,
    "agnews": 900_000,
    "banking77": 600_000,
}
LONGEST = 4000
EPOCHS = 10

SENTENCES_A_DOCUMENT = 20
LEAST_SIGHTINGS = 4
UNSEEN_DOCUMENTS = 150


def sample(folder, name, characters):
    rows = sorted((row for row in records(folder, name) if row["split"] != "test"), key=rank)
    for document in documents(rows):
        text = document.texts[0][:LONGEST]
        yield Document(document.id, document.title, (text,))
        if (characters := characters - len(text)) <= 0:
            return


def rank(row):
    return sample_rank(str(row["id"]))


def simple_sentences():
    """The corpora are short of plain sentences about everyday things, and WordNet's examples are that."""
    examples = sorted({example for synset in wordnet().all_synsets() for example in synset.examples()})
    sentences = [
        one[0].upper() + one[1:] + "." for one in examples if one[-1:].isalpha() and one.count(" ") > 2
    ]
    return [
        Document(str(at), "", (" ".join(sentences[at : at + SENTENCES_A_DOCUMENT]),))
        for at in range(0, len(sentences), SENTENCES_A_DOCUMENT)
    ]


def taught(options):
    nlp = spacy.load(options.teacher, exclude=["ner", "lemmatizer"])
    options.cache.mkdir(parents=True, exist_ok=True)
    texts = {name: list(sample(options.corpora, name, characters)) for name, characters in MIX.items()}
    for name, collection in (texts | {"wordnet": simple_sentences()}).items():
        passages = read_passages(collection, ENGLISH)
        digest = crc32(passages.text.encode() + passages.start.tobytes() + passages.kind.tobytes())
        cached = options.cache / f"{name}-{digest}.npy"
        if not cached.exists():
            np.save(cached, spacy_tags(passages, nlp))
        print(name, len(passages), "tokens", flush=True)
        yield passages, np.load(cached)


def main():
    arguments = parser(__doc__)
    arguments.add_argument(
        "--teacher", default="en_core_web_md", help="an installed spaCy model, or its folder"
    )
    arguments.add_argument("--cache", type=Path, default=Path("build/tags"))
    options = arguments.parse_args()
    examples = list(taught(options))
    tagger = fit_tagger(examples, least=LEAST_SIGHTINGS, epochs=EPOCHS)
    Path("ingest/data/tagger-en.npz").write_bytes(tagger.to_bytes())

    unseen = read_passages(documents(records(options.corpora, "kdd")[:UNSEEN_DOCUMENTS]), ENGLISH)
    theirs = spacy_tags(unseen, spacy.load(options.teacher, exclude=["ner", "lemmatizer"]))
    agree = (tagger.tag(unseen) <= Tag.PARTICIPLE) == (theirs <= Tag.PARTICIPLE)
    share = agree[unseen.kind == Kind.CONTENT].mean()
    print(f"Agrees with spaCy on whether an unseen content word is part of a noun phrase: {share:.1%}")


if __name__ == "__main__":
    main()
