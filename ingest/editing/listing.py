"""A tree as a file lists it, and the edits that would make the stored tree so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from graphlib import CycleError, TopologicalSorter

from ...errors import InputError
from ...mappings.edits import Add, Describe, Drop, Merge, Move, Pin, Rename, Restore, SetSynonyms, TreeEdit
from ...mappings.limits import TREE_EDITS, TREE_LEVELS
from ..concepts.graph import as_label
from .checking import ADDED_PREFIX, new_ids
from .outline import Outline, OutlineConcept


@dataclass(eq=False)
class Listed:
    place: str
    """Where the file has it, for messages."""
    label: str
    id: str = ""
    language: str = ""
    synonyms: list[str] = field(default_factory=list)
    description: str = ""
    heading: bool | None = None
    merge_into: str = ""
    """An id or a name."""
    parents: list["Listed"] = field(default_factory=list)


@dataclass(frozen=True)
class Listing:
    place: str
    concepts: list[Listed]
    """Parents first."""
    pinned_levels: int | None = None
    """None leaves them as they are."""
    exported_at: str = ""
    """The state of the tree that it was exported from."""
    language: str = ""
    """That of the one tree that it is about, or empty for all."""


def parents_first(concepts: list[Listed]) -> list[Listed]:
    """In their own order, except that each waits for the last of its parents."""
    try:
        descending = list(TopologicalSorter({one: one.parents for one in concepts}).static_order())
    except CycleError as error:
        raise InputError(f"{error.args[1][0].place}: it is broader than itself. Take out one link.") from None
    position = {one: number for number, one in enumerate(concepts)}
    for one in descending:
        position[one] = max(position[each] for each in (one, *one.parents))
    return sorted(descending, key=position.__getitem__)


def edits_towards(outline: Outline, listing: Listing) -> dict[TreeEdit, str]:
    """The edits in order, each with the place in the file that asks for it."""
    comparison = _Comparison(outline, listing)
    comparison.identify()
    edits: dict[TreeEdit, str] = {}
    for step in (comparison.arrivals, comparison.changes, comparison.drops, comparison.merges):
        for edit, place in step():
            edits.setdefault(edit, place)
            if len(edits) > TREE_EDITS:
                raise InputError(f"{place}: over the limit of {TREE_EDITS:,} changes. Apply them in parts.")
    if listing.pinned_levels is not None and listing.pinned_levels != outline.pinned_levels:
        edits[Pin(listing.pinned_levels)] = listing.place
    return edits


class _Comparison:
    def __init__(self, outline: Outline, listing: Listing) -> None:
        self._listing, self._listed, self._languages = listing, listing.concepts, outline.languages
        self._dropped = {concept.id: concept for concept in outline.dropped}
        self._current: dict[str, OutlineConcept] = {}
        self._parents = defaultdict[str, set[str]](set)
        for parent, concept in outline.walk():
            self._current.setdefault(concept.id, concept)
            self._parents[concept.id].update([parent.id] if parent else [])
        self._grouping = {parent for listed in self._listed for parent in listed.parents}
        self._merged: dict[Listed, str] = {}
        """Those that were merged already, as the file asks, and the id of what they went into."""

    def identify(self) -> None:
        """One with no id is the unlisted concept of its name, so that a file can be applied again."""
        taken = {listed.id for listed in self._listed}
        free = defaultdict[str, list[OutlineConcept]](list)
        for concept in self._current.values():
            free[concept.label.casefold()] += [] if concept.id in taken else [concept]
        taken.update(self._current, self._dropped)
        ids_for = cache(partial(new_ids, taken=taken))
        self._fill_in_languages()
        for listed in self._listed:
            if listed.language not in self._languages:
                raise InputError(f"{listed.place}: only {', '.join(self._languages)} have a tree.")
            if listed.id in self._current or listed.id in self._dropped or listed.id.startswith(ADDED_PREFIX):
                continue
            parents, namesakes = {parent.id for parent in listed.parents}, free[listed.label.casefold()]
            fitting = [
                concept
                for concept in namesakes
                if listed.heading in (None, concept.kind == "heading") and concept.language == listed.language
            ]
            if fitting:
                namesakes.remove(same := max(fitting, key=lambda one: self._parents[one.id] == parents))
                listed.id = same.id
            elif listed.id:
                raise InputError(
                    f"{listed.place}: no concept has the id {listed.id!r}. Mend it, or leave it out to add "
                    f"{listed.label!r} as a new concept."
                )
            else:
                taken.add(id := next(ids_for(listed.label, listed.language)))
                listed.id = id
        labels = {listed.id: listed.label for listed in self._listed}
        for listed in self._listed:
            if into := listed.id in self._dropped and self._dropped[listed.id].merged_into:
                # Children of one name were merged with their parents.
                is_twin = labels.get(into) == listed.label and any(
                    one in self._merged for one in listed.parents
                )
                if is_twin or (listed.merge_into and self._target(listed) == into):
                    self._merged[listed] = into

    def arrivals(self) -> Iterator[tuple[TreeEdit, str]]:
        for one in self._listed:
            parents = self._parent_ids(one)
            if one.id in self._current or one in self._merged:
                continue
            if one.id in self._dropped:
                yield Restore(one.id, parents), one.place
                continue
            is_bare = not (one.synonyms or one.description)
            heading = one in self._grouping and is_bare if one.heading is None else one.heading
            yield (
                Add(one.label, parents, tuple(one.synonyms), one.description, heading, one.id, one.language),
                one.place,
            )

    def changes(self) -> Iterator[tuple[TreeEdit, str]]:
        inherited, wanted_parents = defaultdict[str, set[str]](set), defaultdict[str, dict[str, None]](dict)
        for one, into in self._merged.items():
            inherited[into].update((one.label, *one.synonyms))
        for one in self._listed:  # A concept of a thesaurus is listed once in each language.
            wanted_parents[one.id] |= dict.fromkeys(self._parent_ids(one))
        for one in self._listed:
            if one in self._merged or not (now := self._current.get(one.id) or self._dropped.get(one.id)):
                continue
            if as_label(one.label) != now.label:
                yield Rename(one.id, one.label), one.place
            synonyms = [
                name for name in now.synonyms if name in inherited[one.id] and name not in one.synonyms
            ]
            synonyms = [name for name in one.synonyms + synonyms if name != one.label]
            if set(synonyms) != set(now.synonyms) - {one.label}:
                yield SetSynonyms(one.id, tuple(synonyms)), one.place
            if one.description != " ".join(now.description.split()):
                yield Describe(one.id, one.description), one.place
            if isinstance(now, OutlineConcept):
                if one.heading not in (None, now.kind == "heading"):
                    raise InputError(
                        f"{one.place}: a concept cannot become a heading, nor a heading a concept. Leave out "
                        f"the id of {one.label!r}, and a new one takes its place."
                    )
                if wanted_parents[one.id].keys() != self._parents[one.id]:
                    yield Move(one.id, tuple(wanted_parents[one.id])), one.place

    def drops(self) -> Iterator[tuple[TreeEdit, str]]:
        listed = {one.id for one in self._listed}
        for id, concept in self._current.items():
            is_covered = self._listing.language in ("", concept.language)
            if is_covered and id not in listed and (not self._parents[id] or self._parents[id] & listed):
                yield Drop(id), self._listing.place

    def merges(self) -> Iterator[tuple[TreeEdit, str]]:
        # Children first: merging their parents may merge them with others.
        for one in reversed(self._listed):
            if one.merge_into and one not in self._merged:
                yield Merge(one.id, self._target(one)), one.place

    def _fill_in_languages(self) -> None:
        """A top concept that names none is in the tree of the concepts below it."""
        found: dict[Listed, str] = {}
        for one in reversed(self._listed):
            if known := self._current.get(one.id):
                found[one] = known.language
            if one in found:
                found.update(dict.fromkeys(one.parents, found[one]))
        for one in self._listed:
            above = one.parents[0].language if one.parents else found.get(one, self._languages[0])
            one.language = one.language or above

    def _parent_ids(self, listed: Listed) -> tuple[str, ...]:
        ids = []
        for parent in listed.parents:
            id = self._merged.get(parent, parent.id)
            ids += self._parent_ids(parent) if parent in self._merged and id == listed.id else [id]
        return tuple(dict.fromkeys(ids))

    @cached_property
    def _called(self) -> defaultdict[tuple[str, str], list[Listed]]:
        """By language, and by id or name."""
        called = defaultdict[tuple[str, str], list[Listed]](list)
        for one in self._listed:
            for name in {one.id.casefold(), one.label.casefold()}:
                called[one.language, name].append(one)
        return called

    def _target(self, listed: Listed) -> str:
        """The id that a chain of merges ends in."""
        chain = [listed]
        while name := chain[-1].merge_into:
            others = [one for one in self._called[listed.language, name.casefold()] if one.id != chain[-1].id]
            found = [one for one in others if one.id == name] or others
            found = [one for one in found if not one.merge_into] or found
            if len(found) != 1:
                problem = "several other concepts are" if found else "no other concept in the file is"
                raise InputError(f"{chain[-1].place}: {problem} called {name!r}. Give the id to merge into.")
            if found[0] in chain:
                raise InputError(f"{listed.place}: {listed.label!r} is merged in a circle. Keep one concept.")
            if len(chain) > TREE_LEVELS:
                raise InputError(f"{listed.place}: too long a chain of merges. Name the concept at its end.")
            chain.append(found[0])
        return chain[-1].id
