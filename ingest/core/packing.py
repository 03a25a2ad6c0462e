"""Arrays as plain, compressed bytes: the form of shipped weights and of stored models."""

import io
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from importlib.resources import files
from typing import Any, cast, get_args, get_origin, get_type_hints

import numpy as np
import orjson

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


def to_arrays(value: Any, name: str = "") -> dict[str, Array]:
    """Flattens dataclasses and mappings of arrays, numbers, strings and lists of strings."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        inner = (to_arrays(part, f"{name}/{key}".lstrip("/")) for key, part in value.items())
        return {path: array for arrays in inner for path, array in arrays.items()}
    if isinstance(value, list):
        return {name: np.frombuffer(orjson.dumps(value), np.uint8)}
    return {name: _narrowed(np.asarray(value))}


def from_arrays(kind: Any, arrays: Mapping[str, Array], name: str = "") -> Any:
    """Undoes `to_arrays`, guided by the type annotations."""
    prefix = f"{name}/".lstrip("/")
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        values = {
            field.name: from_arrays(hints[field.name], arrays, prefix + field.name) for field in fields(kind)
        }
        return cast(Any, kind)(**values)
    if get_origin(kind) in (dict, Mapping):
        keys = dict.fromkeys(
            path.removeprefix(prefix).split("/")[0] for path in arrays if path.startswith(prefix)
        )
        return {key: from_arrays(get_args(kind)[1], arrays, prefix + key) for key in keys}
    if get_origin(kind) is list:
        return orjson.loads(arrays[name].tobytes())
    return arrays[name].item() if kind in (int, float, str, bool) else _widened(arrays[name])


def _narrowed(array: Array) -> Array:
    """Most whole numbers are small counts. Half their size is less to store and to send to each worker."""
    fits = array.dtype == np.int64 and array.size and array.min() >= -(2**31) and array.max() < 2**31
    return array.astype(np.int32) if fits else array


def _widened(array: Array) -> Array:
    return array.astype(np.int64) if array.dtype == np.int32 else array
