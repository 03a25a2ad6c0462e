"""An encoder, pinned to the files that it had when it was chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

import numpy as np

from ..core.arrays import Array
from ..core.layout import JSON, SCALAR, record
from ..core.packing import shipped
from .files import ModelFolder
from .runtimes import Runtime, start
from .vector_cache import VectorCache

_STEP = 256  # Texts that are encoded and cached at a time.
_KEY_BYTES = 16
_LARGEST = np.iinfo(np.int16).max
_LEAST_MATCHED = 0.9  # Of the translations in the probe.


@dataclass(frozen=True)
class Encoder:
    """Small enough to store with whatever was learned from its vectors. A process loads its model once."""

    name: str
    """On the hub, or the absolute path of a folder."""
    revision: str
    runtime: str
    checksum: str
    width: int
    is_multilingual: bool
    """Whether it puts a sentence beside its translations."""
    main_language: str = ""
    """If documents of several languages share its space, the one in which their groups are named."""

    @classmethod
    def pinned(cls, name: str) -> "Encoder":
        """The model as it is now."""
        folder = ModelFolder.find(name)
        checksum = folder.checksum
        lines = [line.split(" | ") for line in shipped("translations.txt").decode().splitlines()]
        runtime = _runtime(name, folder.revision, folder.runtime, checksum)
        vectors = _unit(runtime.encode([text for line in lines for text in line], are_queries=False))
        vectors = vectors.reshape(len(lines), len(lines[0]), -1)
        is_matched = (vectors[:, 1:] @ vectors[:, 0].T).argmax(axis=2) == np.arange(len(lines))[:, None]
        is_multilingual = bool(is_matched.mean() >= _LEAST_MATCHED)
        return cls(name, folder.revision, folder.runtime, checksum, vectors.shape[2], is_multilingual)

    @property
    def joins_languages(self) -> bool:
        """Documents' words must then have no say in their space, or they would group by language."""
        return bool(self.main_language)

    def load(self) -> Runtime:
        """Raises `InputError` if the model is gone, has changed, or lacks its runtime."""
        return _runtime(self.name, self.revision, self.runtime, self.checksum)

    def of(self, texts: Sequence[str]) -> Array:
        """A row of length 1 for each name or description, to compare with documents. A blank gets zeros."""
        return self._encoded(texts, True)

    def of_documents(self, texts: Sequence[str]) -> Array:
        """The same for documents."""
        return self._encoded(texts, False)

    def _encoded(self, texts: Sequence[str], are_queries: bool) -> Array:
        keys = [_key(text, are_queries) for text in texts]
        text_of = {key: text for key, text in zip(keys, texts, strict=True) if text.strip()}
        kept = VectorCache(self.checksum)
        found = kept.get(list(text_of)) if text_of else {}
        # Texts of like length are run together.
        missing = sorted(text_of.keys() - found.keys(), key=lambda key: (len(text_of[key]), key))
        for at in range(0, len(missing), _STEP):
            step = missing[at : at + _STEP]
            vectors = _unit(self.load().encode([_valid(text_of[key]) for key in step], are_queries))
            made = dict(zip(step, map(bytes, np.rint(vectors * _LARGEST).astype("<i2")), strict=True))
            kept.put(made)
            found |= made
        zeros = np.zeros(self.width, "<i2").tobytes()
        steps = np.frombuffer(b"".join(found.get(key, zeros) for key in keys), "<i2")
        return steps.reshape(len(texts), self.width) / np.float32(_LARGEST)


ENCODER = record(
    Encoder,
    name=("name", JSON),
    revision=("revision", JSON),
    runtime=("runtime", JSON),
    checksum=("checksum", JSON),
    width=("width", SCALAR),
    is_multilingual=("is-multilingual", SCALAR),
    main_language=("main-language", JSON),
)


@cache
def _runtime(name: str, revision: str, runtime: str, checksum: str) -> Runtime:
    return start(name, ModelFolder.find_again(name, revision, runtime, checksum))


def _valid(text: str) -> str:
    """JSON can hold half a surrogate pair, which tokenizers refuse."""
    return text.encode("utf-8", "replace").decode()


def _key(text: str, is_query: bool) -> bytes:
    return blake2b(bytes([is_query]) + _valid(text).encode(), digest_size=_KEY_BYTES).digest()


def _unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(np.finfo(np.float32).tiny)
