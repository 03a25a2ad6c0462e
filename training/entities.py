"""Fits the shipped tagger of English entities to spaCy's in varied text. No gold label is read."""

import re
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from aboutness.ingest.core.arrays import Groups, ranges
from aboutness.ingest.core.network import WEIGHT_STEP, Minibatch, Network, softmax, train
from aboutness.ingest.extra_fields import entity_tagger
from aboutness.ingest.extra_fields.entities import entities_at
from aboutness.ingest.extra_fields.entity_tagger import BEGINS, CONTINUES, OUTSIDE, EntityTagger
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.text.passages import cleaned_fields
from aboutness.ingest.text.recogniser import recognised
from aboutness.ingest.text.words import Shape
from benchmarks.corpora import parser

from .tagger import sample

# Characters taken from each corpus.
MIX = {
    "500n-kpcrowd": 1_300_000,
    "agnews": 900_000,
    "20newsgroups": 1_800_000,
    "reuters": 900_000,
    "inspec": 300_000,
    "www": 200_000,
    "stackoverflow": 100_000,
}
HIDDEN, MINIBATCH, EPOCHS = 48, 512, 8
SPREAD, RATE, DECAY = 0.02, 0.003, 0.05
LEAST_SIGHTINGS = 10
HIDDEN_FEATURE_SHARE = 0.45
# spaCy is lost in headlines. So they are left out, and some ordinary text is shown again as if it were one.
HEADLINE_STYLES = str.upper, lambda text: re.sub(r"\b[a-z](?=[a-z]{3})", lambda first: first[0].upper(), text)
HEADLINE_SHARE = 0.15
LEAST_LOWER_CASE = 0.25


def taught(options, name, characters):
    """The features of some tokens, and their roles."""
    documents, analyser = list(sample(options.corpora, name, characters)), Analyser()
    fields = cleaned_fields(documents, "en")
    analysis = analyser.analyse(documents, fields)
    passages = analysis.passages
    cached = options.cache / f"{name}-{crc32(passages.text.encode())}.npy"
    if not cached.exists():
        np.save(cached, recognised(passages, "en"))
    places = np.load(cached)
    lower = np.bincount(passages.passage, passages.shape == Shape.LOWER) / np.bincount(passages.passage)
    is_prose = np.append(lower[passages.passage] >= LEAST_LOWER_CASE, False)

    def examples(shown, share):
        tokens = entity_tagger.candidates(shown)
        original = np.searchsorted(passages.end, shown.passages.start[tokens], "right")
        is_drawn = np.random.default_rng(0).random(len(tokens)) < share
        kept = is_prose[original] & is_drawn
        return entity_tagger.features(shown, tokens).T[kept], roles(shown.passages, places)[tokens[kept]]

    yield examples(analysis, 1)
    for style in HEADLINE_STYLES:
        styled = [new if len(new := style(field)) == len(field) else field for field in fields]
        yield examples(analyser.analyse(documents, styled), HEADLINE_SHARE)


def roles(passages, places):
    found, role = entities_at(passages, places), np.full(len(passages), OUTSIDE)
    role[ranges(found.start, found.length.astype(int))] = CONTINUES
    role[found.start] = BEGINS
    return role


def fit(keys, answers):
    seen = Groups(keys.ravel())
    known = seen.keys[seen.sizes >= LEAST_SIGHTINGS]
    tagger = EntityTagger(known, Network.random(len(known) + 1, HIDDEN, CONTINUES + 1, SPREAD))
    rows, random = tagger.rows(keys), np.random.default_rng(0)

    def minibatch(_step):
        chosen = random.integers(len(answers), size=MINIBATCH)
        # Most names in a user's text are new to it.
        is_shown = (rows[chosen] >= 0) & (random.random(rows[chosen].shape) >= HIDDEN_FEATURE_SHARE)
        used, bounds = Groups(rows[chosen][is_shown]), np.append(0, is_shown.sum(axis=1).cumsum())
        inputs = csr_array((np.ones(bounds[-1], np.float32), used.index, bounds))
        return Minibatch(inputs, lambda outputs: softmax(outputs) - np.eye(3)[answers[chosen]], used.keys)

    network = train(tagger.network, minibatch, EPOCHS * len(answers) // MINIBATCH, RATE, DECAY).rounded()
    largest = np.iinfo(np.int8).max
    first = np.rint(network.first / WEIGHT_STEP).clip(-largest, largest).astype(np.int8)
    first[-1] = 0
    return EntityTagger(known, Network(first, network.second))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, default=Path("build/entities"))
    options = arguments.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    examples = [each for name, characters in MIX.items() for each in taught(options, name, characters)]
    tagger = fit(*map(np.concatenate, zip(*examples, strict=True)))
    Path("ingest/data/entities-en.npz").write_bytes(
        entity_tagger.ENTITY_TAGGER.to_bytes(tagger, compress=True)
    )


if __name__ == "__main__":
    main()
