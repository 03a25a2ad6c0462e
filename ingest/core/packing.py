"""Arrays as plain bytes: the form of shipped weights and of stored models."""

import io
from collections.abc import Mapping
from importlib.resources import files

import numpy as np

from .arrays import Array


def pack(arrays: Mapping[str, Array], compress: bool = False) -> bytes:
    packed = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return dict(arrays)


def shipped(name: str) -> bytes:
    return files("aboutness.ingest").joinpath("data", name).read_bytes()
