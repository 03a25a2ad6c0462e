"""Reading a source together with the vectors that Elasticsearch leaves out of it."""

from collections.abc import Sequence
from enum import Enum

from ...mappings import Json
from ...mappings.fields import leaves
from ...mappings.semantic_text import INFERENCE_FIELDS, semantic_fields
from ..connection import Engine
from ..rest.indices import knows_setting
from .shards import Index

EXCLUDE_SETTING = "index.mapping.exclude_source_vectors"
_TYPES = {"dense_vector", "sparse_vector", "rank_vectors"}


class WithVectors(Enum):
    """How to ask for a source with its vectors: each value is what a search's body needs."""

    IN_SOURCE = ("_source", {"exclude_vectors": False})
    """From 9.2 on, for every kind."""
    AS_FIELDS = ("fields", [INFERENCE_FIELDS])
    """Before, only embeddings were left out. The engine puts them into the source all the same."""


def whole_source(engine: Engine, indices: Sequence[Index]) -> bool | WithVectors:
    """What a `Pager` must ask for so that a copy loses nothing."""
    # Even with no vector in the mapping now: the next document may bring one. The setting's reported
    # default is not the one in force, so only its existence tells.
    if knows_setting(engine, indices[0].name, EXCLUDE_SETTING):
        return WithVectors.IN_SOURCE
    return WithVectors.AS_FIELDS if any(semantic_fields(index.mapping) for index in indices) else True


def is_respelled(engine: Engine, index: Index) -> bool:
    """To take vectors out, the engine parses every source and writes it again, so 1.10 is read as 1.1."""
    has_vectors = any(definition.get("type") in _TYPES for _, definition in leaves(index.mapping))
    may_exclude = has_vectors and index.settings.get(EXCLUDE_SETTING) != "false"
    return may_exclude and knows_setting(engine, index.name, EXCLUDE_SETTING)


def without_embeddings(source: Json) -> Json:
    return {name: value for name, value in source.items() if name != INFERENCE_FIELDS}
