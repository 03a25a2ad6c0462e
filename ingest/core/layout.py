"""Says under which names a value is stored, so that renaming in Python changes nothing that is stored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import orjson

from .arrays import Array
from .packing import pack, unpack

T = TypeVar("T")
Arrays = Mapping[str, Array]

_SMALL = np.iinfo(np.int32)


@dataclass(frozen=True)
class Layout(Generic[T]):
    """Turns a value into arrays whose names begin with a given path, and back."""

    write: Callable[[T, str], Arrays]
    read: Callable[[Arrays, str], T]

    def to_bytes(self, value: T, compress: bool = False) -> bytes:
        return pack(self.write(value, ""), compress)

    def from_bytes(self, packed: bytes) -> T:
        """Arrays that the layout does not name are ignored."""
        return self.read(unpack(packed), "")


def record(make: Callable[..., T], **attributes: tuple[str, Layout[Any]]) -> Layout[T]:
    """An object. Each of its attributes is given with its stored name and its own layout."""

    def write(value: T, path: str) -> Arrays:
        arrays: dict[str, Array] = {}
        for attribute, (name, layout) in attributes.items():
            arrays |= layout.write(getattr(value, attribute), _under(path, name))
        return arrays

    def read(arrays: Arrays, path: str) -> T:
        stored = attributes.items()
        return make(**{key: layout.read(arrays, _under(path, name)) for key, (name, layout) in stored})

    return Layout(write, read)


def by_name(layout: Layout[T]) -> Layout[Mapping[str, T]]:
    """A mapping whose keys, which must have no slash, are the stored names of its values."""

    def write(values: Mapping[str, T], path: str) -> Arrays:
        parts = (layout.write(value, _under(path, name)) for name, value in values.items())
        return {name: array for part in parts for name, array in part.items()}

    def read(arrays: Arrays, path: str) -> Mapping[str, T]:
        prefix = _under(path, "")
        names = (name.removeprefix(prefix).split("/")[0] for name in arrays if name.startswith(prefix))
        return {name: layout.read(arrays, prefix + name) for name in dict.fromkeys(names)}

    return Layout(write, read)


def optional(layout: Layout[T]) -> Layout[T | None]:
    """An object, or None, which is stored as no arrays."""

    def read(arrays: Arrays, path: str) -> T | None:
        return (
            layout.read(arrays, path) if any(name.startswith(_under(path, "")) for name in arrays) else None
        )

    return Layout(lambda value, path: {} if value is None else layout.write(value, path), read)


def _single(encode: Callable[[Any], Array], decode: Callable[[Array], Any]) -> Layout[Any]:
    return Layout(lambda value, path: {path: encode(value)}, lambda arrays, path: decode(arrays[path]))


def _under(path: str, name: str) -> str:
    return f"{path}/{name}" if path else name


def _narrowed(value: Any) -> Array:
    """Most whole numbers are small counts. Half their size is less to store and to send to each worker."""
    array = np.asarray(value)
    fits = array.dtype == np.int64 and array.size and _SMALL.min <= array.min() and array.max() <= _SMALL.max
    return array.astype(np.int32) if fits else array


def _widened(array: Array) -> Array:
    return array.astype(np.int64) if array.dtype == np.int32 else array


ARRAY: Layout[Array] = _single(_narrowed, _widened)
SCALAR: Layout[Any] = _single(_narrowed, lambda array: array.item())
"""A number or a string."""
JSON: Layout[Any] = _single(
    lambda value: np.frombuffer(orjson.dumps(value), np.uint8), lambda array: orjson.loads(array.tobytes())
)
