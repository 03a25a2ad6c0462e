"""The concept tree as the model stores it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

from . import Json

ConceptKind = Literal["learned", "thesaurus", "added", "heading"]
"""An editor may add a concept, or a heading, which only groups others."""

ID_DATATYPE = "urn:aboutness:id:"
"""In SKOS, an id is a notation whose datatype is this and then the concept's kind, or `MERGED`."""
MERGED = "merged"


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    """Stays the same when the concept is renamed or moved, and from one fit to the next."""
    label: str
    path: str
    parent: str | None
    """The parent's path."""
    documents: int
    alternatives: tuple[str, ...] = ()
    """Synonyms of its label."""
    related: tuple[str, ...] = ()
    """The ids of concepts in other branches, nearest in meaning first."""
    kind: ConceptKind = "learned"
    description: str = ""
    merged_ids: tuple[str, ...] = ()
    """Those of the concepts that were merged into it."""

    @classmethod
    def from_json(cls, stored: Json) -> "Concept":
        return msgspec.convert(stored, cls)


class ConceptLookup:
    """Finds concepts by any of their names. An id or a label can stand at several paths."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.by_path = {concept.path: concept for concept in concepts}
        # In order of precedence.
        paths, ids, labels, alternatives = self._tables = [
            defaultdict[str, list[str]](list) for _ in range(4)
        ]
        for path, concept in self.by_path.items():
            paths[path.lower()].append(path)
            for id in (concept.id, *concept.merged_ids):
                ids[id.lower()].append(path)
            labels[concept.label.lower()].append(path)
            for alternative in concept.alternatives:
                alternatives[alternative.lower()].append(path)
        self._ids = ids

    def paths(self, name: str) -> list[str]:
        """What a path, id, label or alternative label stands for. Case matters only to tell two apart."""
        found = next(filter(None, (table.get(name.lower()) for table in self._tables)), [])
        exact = [path for path in found if name in (path, self.by_path[path].id, self.by_path[path].label)]
        return exact or found

    def near(self, path: str) -> list[str]:
        """The paths of the concepts that are nearest to this one in meaning, nearest first."""
        related = self.by_path[path].related if path in self.by_path else ()
        return [paths[0] for id in related if (paths := self._ids.get(id.lower()))]
