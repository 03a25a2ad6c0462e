"""What is stored is named by its layout, not by Python."""

from dataclasses import dataclass

import numpy as np
import pytest

from aboutness.ingest.core.layout import ARRAY, JSON, SCALAR, by_name, record
from aboutness.ingest.core.packing import pack, unpack


@dataclass
class Shelf:
    size: int
    titles: list
    columns: dict


@dataclass
class Renamed:
    width: int


SHELF = record(Shelf, size=("n", SCALAR), titles=("names", JSON), columns=("by", by_name(ARRAY)))
STORED = SHELF.to_bytes(Shelf(3, ["é", ""], {"small": np.array([1, -2]), "large": np.array([2**62])}))


def test_a_value_comes_back_whole():
    shelf = SHELF.from_bytes(STORED)
    assert (shelf.size, shelf.titles) == (3, ["é", ""])
    assert {name: (one.tolist(), one.dtype) for name, one in shelf.columns.items()} == {
        "small": ([1, -2], np.int64),
        "large": ([2**62], np.int64),
    }


def test_stored_names_are_the_layouts_own():
    assert list(unpack(STORED)) == ["n", "names", "by/small", "by/large"]
    assert record(Renamed, width=("n", SCALAR)).from_bytes(STORED) == Renamed(3)


def test_a_missing_array_is_an_error():
    with pytest.raises(KeyError):
        SHELF.from_bytes(pack({"n": np.array(3)}))
