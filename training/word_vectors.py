"""Makes the shipped word vectors: a table whose sums reproduce all-MiniLM-L6-v2's vectors of sentences.

The sentences are WordNet's definitions and examples, so no corpus that is measured on is read.
Needs `pip install onnxruntime huggingface_hub`, and about seven minutes of one core.
"""

import argparse
import re
from functools import cache
from pathlib import Path

import numpy as np
import orjson
import wordfreq

from aboutness.ingest.meaning.vectors import lengths
from aboutness.ingest.meaning.word_vectors import CONTINUES, WordPieces, WordVectors
from aboutness.ingest.resources import wordnet

TEACHER = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2, as int8 ONNX.
TEACHER_TOKENS, BATCH_TOKENS = 62, 768
ROWS, DIMENSIONS = 48_000, 192
WORDS, LEAST_ZIPF = 70_000, 2.5

STEPS, RATE, MOMENTUM = 15, 0.25, 0.7
DIRECTION_PRIOR, LENGTH_PRIOR = 0.3, 0.09  # How firmly a piece is held to the teacher's vector of it alone.
SMOOTH_FREQUENCY, CONTINUATION_LENGTH, SHORTEST_SUM = 1e-3, 0.3, 0.3
HELD_OUT = 50  # One sentence in so many.


def download(name):
    from huggingface_hub import hf_hub_download

    return hf_hub_download(TEACHER, name)


@cache
def teacher_pieces():
    return orjson.loads(Path(download("tokenizer.json")).read_bytes())["model"]["vocab"]


def teacher_tokens(texts):
    vocabulary = teacher_pieces()
    pieces = WordPieces(sorted(vocabulary, key=vocabulary.get))

    def cut(token):
        return pieces.of_word(token) if token.isascii() and token.isalnum() else [vocabulary.get(token)]

    tokens = (
        [row for token in re.findall(r"[^\W_]+|\S", text.lower()) for row in cut(token)] for text in texts
    )
    return [[row for row in rows if row][:TEACHER_TOKENS] for rows in tokens]


def encode(token_lists):
    """Texts of one length go together, so that none is padded."""
    import onnxruntime

    session, vocabulary = (
        onnxruntime.InferenceSession(download("onnx/model_quantized.onnx")),
        teacher_pieces(),
    )
    sizes, vectors = np.array(list(map(len, token_lists))), [None] * len(token_lists)
    for size in np.unique(sizes):
        rows, step = np.flatnonzero(sizes == size), BATCH_TOKENS // (size + 2)
        for batch in np.split(rows, range(step, len(rows), step)):
            ids = np.array([[vocabulary["[CLS]"], *token_lists[row], vocabulary["[SEP]"]] for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            for row, vector in zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True):
                vectors[row] = vector
    return unit(np.array(vectors)).astype(np.float16)


def cached(path, token_lists):
    if not path.exists():
        np.save(path, encode(token_lists()))
    return np.load(path).astype(np.float32)


def unit(rows):
    return rows / np.maximum(lengths(rows), 1e-9)[:, None]


def sentences():
    named = [(synset.lemma_names()[0].replace("_", " "), synset) for synset in wordnet().all_synsets()]
    common = [(name, synset) for name, synset in named if wordfreq.zipf_frequency(name, "en") >= LEAST_ZIPF]
    return {
        "examples": sorted({one for _, synset in named for one in synset.examples() if one.count(" ") > 2}),
        "definitions": sorted({f"{name}: {synset.definition()}" for name, synset in common}),
    }


def first_lengths(pieces):
    """The commoner a word, the less it says."""
    share = np.array([wordfreq.word_frequency(piece, "en") for piece in pieces])
    zipf = np.log10(np.maximum(share, 1e-6) * 1e9)
    weight = SMOOTH_FREQUENCY / (SMOOTH_FREQUENCY + share) * ((7.5 - zipf) / 4.5).clip(0.1, 1)
    return np.where([piece.startswith(CONTINUES) for piece in pieces], CONTINUATION_LENGTH, weight)


def fitted(counts, targets, directions, length):
    """Raises the cosine of each text's sum with its target, by steps scaled to how much a piece is used."""
    table, velocity, transposed = directions * length[:, None], np.zeros_like(directions), counts.T.tocsr()
    for _ in range(STEPS):
        sums = counts @ table
        norm = np.maximum(lengths(sums), SHORTEST_SUM)[:, None]
        sums /= norm
        slope = transposed @ ((targets - sums * (sums * targets).sum(axis=1, keepdims=True)) / norm)
        along = (table * directions).sum(axis=1, keepdims=True)
        slope -= DIRECTION_PRIOR * (table - along * directions)
        slope -= LENGTH_PRIOR * (along - length[:, None]) * directions
        velocity = MOMENTUM * velocity + RATE * slope / (transposed @ norm**-2 + DIRECTION_PRIOR)
        table += velocity
    return table


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--cache", type=Path, default=Path("build/word-vectors"))
    folder = arguments.parse_args().cache
    folder.mkdir(parents=True, exist_ok=True)

    vocabulary = teacher_pieces()
    words = [word for word in wordfreq.top_n_list("en", WORDS) if word.isascii() and word.isalpha()]
    of_pieces = cached(folder / "pieces.npy", lambda: [[row] for row in range(len(vocabulary))])
    of_words = cached(folder / "words.npy", lambda: teacher_tokens(words))
    alone = {p: of_pieces[row] for p, row in vocabulary.items() if re.fullmatch(r"(##)?([a-z]+|[0-9])", p)}
    alone |= {word: vector for word, vector in zip(words, of_words, strict=True) if word not in alone}
    # The words that find no room teach how pieces add up.
    pieces, spare_words = list(alone)[:ROWS], list(alone)[ROWS:]
    of_entries = np.array(list(alone.values()))
    of_entries -= of_entries[:ROWS].mean(axis=0)

    sources = sentences()
    of_sentences = np.concatenate(
        [cached(folder / f"{name}.npy", lambda t=texts: teacher_tokens(t)) for name, texts in sources.items()]
    )
    of_sentences -= of_sentences.mean(axis=0)
    spread = sum(rows.T @ rows / len(rows) for rows in (of_sentences, of_entries[:ROWS]))
    axes = np.linalg.eigh(spread)[1][:, ::-1][:, :DIMENSIONS]

    counts = WordPieces(pieces).counts([text for texts in sources.values() for text in texts] + spare_words)
    targets = unit(np.concatenate([of_sentences, of_entries[ROWS:]]) @ axes)
    unseen = np.arange(len(targets)) % HELD_OUT == 0
    length = first_lengths(pieces).astype(np.float32)
    table = fitted(counts[~unseen], targets[~unseen], unit(of_entries[:ROWS] @ axes), length)
    Path("ingest/data/word-vectors-en.npz").write_bytes(WordVectors.packed(pieces, table))
    cosine = (unit(counts[unseen] @ table) * targets[unseen]).sum(axis=1).mean()
    print(f"Mean cosine with the teacher on unseen sentences: {cosine:.3f}")


if __name__ == "__main__":
    main()
