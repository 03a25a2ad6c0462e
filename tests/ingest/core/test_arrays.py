"""The array idioms give what numpy's plain ways do, at the sizes where they take short cuts."""

import numpy as np
import pytest

from aboutness.ingest.core.arrays import find, lookup, stable_order

SIZE = 5_000


def drawn(low, high, dtype=np.int64, distinct=SIZE // 3):
    random = np.random.default_rng(0)
    return random.choice(random.integers(low, high, distinct, dtype), SIZE)


@pytest.mark.parametrize(
    "values",
    [
        drawn(0, 50, np.int32),
        drawn(0, 2**63),
        drawn(-(2**63), 2**63),
        drawn(0, 2**64, np.uint64),
        drawn(2**62, 2**62 + 100),
        drawn(0, 2**63)[:0],
    ],
    ids=["small", "keys", "signed", "unsigned", "alike but for their last bits", "none"],
)
def test_the_order_is_that_of_a_stable_sort(values):
    assert stable_order(values).tolist() == np.argsort(values, kind="stable").tolist()


@pytest.mark.parametrize("size", [3, SIZE])
@pytest.mark.parametrize("high", [3_000, 2**63])
def test_keys_are_found_and_looked_up_as_in_a_dict(size, high):
    keys = drawn(0, high)
    table = np.unique(keys)[::2]
    values = dict(zip(table.tolist(), range(10, 10 + len(table)), strict=True))
    found = lookup(np.array(list(values.values())), find(table, keys[:size]), missing=7)
    assert found.tolist() == [values.get(key, 7) for key in keys[:size].tolist()]
