"""Fitted clusters: gives each document the name of the nearest."""

from dataclasses import dataclass

import numpy as np

from ..bag_of_words.space import Linear
from ..bag_of_words.terms import TermCounts
from ..core.layout import JSON
from ..core.packing import pack, unpack


@dataclass(frozen=True)
class Clusters:
    names: list[str]
    language: str
    linear: Linear

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Clusters":
        arrays = unpack(stored)
        header = JSON.read(arrays, "header")
        return cls(header["names"], header["language"], Linear.from_arrays(arrays))

    def to_bytes(self) -> bytes:
        header = JSON.write({"names": self.names, "language": self.language}, "header")
        return pack({**header, **self.linear.to_arrays()}, compress=True)

    def predict(self, terms: TermCounts) -> list[str | None]:
        """A document with no word of the vocabulary is in no cluster."""
        vectors = self.linear.space.vectors(terms)
        nearest = (vectors @ self.linear.weights).argmax(axis=1)
        return [
            self.names[n] if words else None
            for n, words in zip(nearest, np.diff(vectors.indptr), strict=True)
        ]
