"""Classes learned from English examples, and the tree, on the other languages of debian-mixed."""

import hashlib
from collections import Counter
from dataclasses import replace

import numpy as np

from aboutness.ingest.classification.source import reader_of
from aboutness.ingest.classifier.learn import learn
from aboutness.ingest.classifier.sample import ClassSample
from aboutness.ingest.classifier.supervision import Supervision
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.model.language_choice import fit_languages
from aboutness.mappings.settings import Settings

from .corpora import best_path, documents, parser, print_markdown, records

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = "en", "de", "fr", "es"
FEW = 8


def english_examples(rows, most):
    """Marks so many of each section, by the MD5 of their ids."""
    seen, marked = Counter(), np.zeros(len(rows), bool)
    for n in sorted(range(len(rows)), key=lambda n: hashlib.md5(rows[n]["id"].encode()).digest()):
        if rows[n]["language"] == "en":
            seen.update(rows[n]["labels"])
            marked[n] = seen[rows[n]["labels"][0]] <= most
    return marked


def is_right(data, sections, is_example):
    """No label is a miss."""
    pairs = zip(data.documents, sections, is_example, strict=True)
    result = learn(data, Supervision.of([replace(one, labels=(label,) * has) for one, label, has in pairs]))
    return (
        np.array(result.supervision.labels)[result.log_odds.argmax(axis=1)] == sections
    ) & result.given.any(1)


def by_language(rows, is_true, counted):
    language = np.array([row["language"] for row in rows])
    groups = (is_true[counted & (language == code)] for code in LANGUAGES)
    return [float(100 * group.mean()) if len(group) else "" for group in groups]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--encoder", default=MULTILINGUAL, help="or an empty string for none")
    arguments.add_argument("--every", type=int, default=1, help="take one document in this many")
    options = arguments.parse_args()
    rows = records(options.corpora, "debian-mixed")[:: options.every]
    texts, sections = documents(rows), np.array([row["labels"][0] for row in rows])
    model = fit_languages(MemoryCorpus(texts), Settings(encoder=options.encoder), only=["concepts"])
    data, table = ClassSample.read(texts, reader_of(model)), []
    for name, most in ((f"{FEW} English examples a class", FEW), ("all the English ones", len(rows))):
        is_example = english_examples(rows, most)
        is_true = is_right(data, sections.tolist(), is_example.tolist())
        table.append([f"Accuracy from {name}", *by_language(rows, is_true, ~is_example)])

    tops = np.array([(best_path(about) or [""])[0] for about in model.describe(texts)])
    is_game, is_english = sections == "games", english_examples(rows, len(rows))
    ((usual, _),) = Counter(tops[is_game & is_english]).most_common(1)
    table.append(["Documents with a concept", *by_language(rows, tops != "", True)])
    table.append([f"Games under the top concept `{usual}`", *by_language(rows, tops == usual, is_game)])
    print_markdown(["%", *LANGUAGES], table)


if __name__ == "__main__":
    main()
