"""Reading the public corpora, and scoring against their gold phrases."""

import argparse
import gzip
import re
from functools import cache
from pathlib import Path

import orjson

from aboutness.mappings import PATH_SEPARATOR
from aboutness.mappings.document import Document


def parser(description):
    """The options that every benchmark takes."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--corpora", type=Path, required=True, help="folder of NAME.jsonl.gz files")
    return arguments


def records(folder, name):
    """Each line of a corpus: `id`, `title`, `text`, `split`, `keyphrases` and `labels`."""
    with gzip.open(Path(folder) / f"{name}.jsonl.gz") as lines:
        return [orjson.loads(line) for line in lines]


def documents(rows, labelled=False):
    """The text alone, so that no gold value can be an input."""
    return [
        Document(str(row["id"]), row["title"] or "", (row["text"],), tuple(row["labels"]) if labelled else ())
        for row in rows
    ]


def described(model, corpus):
    return [about for analysis in corpus.analyses(model.analyser) for about in model.describe(analysis)]


def best_path(about):
    """The one that ends in a document's first concept."""
    paths = (path.split(PATH_SEPARATOR) for path in about["concept_paths"])
    return next((path for path in paths if path[-1] == about["concepts"][0]), [])


def gold_terms(folder, name):
    return (Path(folder) / f"{name}.terms.txt").read_text(encoding="utf-8").splitlines()


@cache
def _stemmer():
    from nltk.stem import PorterStemmer

    return cache(PorterStemmer().stem)


def stemmed(phrase):
    """Lower case, split on non-word characters, Porter stems."""
    return " ".join(map(_stemmer(), re.findall(r"\w+", phrase.lower())))


def distinct_stems(phrases, top=None):
    return [stem for stem in dict.fromkeys(map(stemmed, phrases)) if stem][:top]


def f1_at(predicted, gold, top=10):
    """The mean over documents of 2 · matches / (top + gold phrases), in percent. Absent gold counts."""
    scores = []
    for phrases, wanted in zip(predicted, gold, strict=True):
        wanted = set(distinct_stems(wanted))
        scores.append(2 * len(wanted.intersection(distinct_stems(phrases, top))) / (top + len(wanted)))
    return 100 * sum(scores) / len(scores)


def precision_at(terms, gold, top=500):
    return 100 * len(set(distinct_stems(gold)).intersection(distinct_stems(terms, top))) / top


def print_markdown(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
