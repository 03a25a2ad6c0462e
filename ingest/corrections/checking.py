"""Turns what an editor typed into corrections, in the model's own words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError, nearest_names
from ...mappings import Json
from ...mappings.corrections import KINDS, Correction
from ...mappings.limits import CORRECTED_CHARACTERS
from ..corpus.label_names import label_key
from .overlay import Overlay


def checked(
    asked: Correction, about: Json, in_force: Sequence[Correction], overlay: Overlay, new_classes: bool
) -> list[Correction]:
    """Raises `InputError` unless its value is one that the document can have.

    A merge or an alias can make several earlier corrections be about one value. All of them are answered.
    """
    asked = replace(asked, value=_tidied(asked))
    earlier = [
        replace(asked, value=one.value, concept_id=one.concept_id)
        for one in in_force
        if one.field == asked.field and _is_named(one, asked.value, overlay.worded(about, one).value)
    ]
    if earlier and (not asked.is_added or asked.field == "labels"):
        return earlier
    if asked.is_added is None:
        raise InputError(f"The {KINDS[asked.field]} {asked.value!r} has no correction to withdraw.")
    if asked.field == "keyphrases":
        return [_keyphrase(asked, overlay)]
    return [_concept(asked, overlay) if asked.field == "concepts" else _label(asked, overlay, new_classes)]


def _tidied(asked: Correction) -> str:
    """Two spellings that look the same would split a facet's count."""
    if asked.field not in KINDS:
        raise InputError(f"The field {asked.field!r} cannot be corrected. These can: {', '.join(KINDS)}.")
    kind, value = KINDS[asked.field], " ".join(unicodedata.normalize("NFC", asked.value).split())
    if len(value) > CORRECTED_CHARACTERS[asked.field]:
        raise InputError(f"The {kind} is over the limit of {CORRECTED_CHARACTERS[asked.field]} characters.")
    if all(unicodedata.category(letter) == "Cf" for letter in value):
        raise InputError(f"The {kind} is empty.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value):
        raise InputError(f"The {kind} {value!r} holds a character that is not text. Type it again.")
    return value


def _is_named(correction: Correction, name: str, value_now: str) -> bool:
    return name.casefold() in map(str.casefold, (correction.value, correction.concept_id, value_now))


def _keyphrase(asked: Correction, overlay: Overlay) -> Correction:
    term = overlay.keyphrases.term(asked.value)
    if asked.is_added and term.is_blocked:
        raise InputError(f"{asked.value!r} is blocked. To add it, first take it off the --block list.")
    return replace(asked, value=term.form)


def _concept(asked: Correction, overlay: Overlay) -> Correction:
    if not (found := overlay.concepts.named(asked.value)):
        nearest = nearest_names(
            asked.value, (concept.label for concept in overlay.concepts.lookup.by_path.values())
        )
        raise InputError(f"There is no concept {asked.value!r}. {nearest}`aboutness concepts` lists them.")
    if len({concept.id for concept in found}) > 1:
        paths = "; ".join(concept.path for concept in found)
        raise InputError(f"{asked.value!r} names several concepts. Give one of their paths: {paths}.")
    return replace(asked, value=found[0].path, concept_id=found[0].id)


def _label(asked: Correction, overlay: Overlay, new_classes: bool) -> Correction:
    classes = overlay.labels.classes
    if classes and label_key(asked.value) not in classes and not new_classes:
        step = "To start a new class, give --new-classes." if asked.is_added else "Check its spelling."
        raise InputError(
            f"There is no class {asked.value!r}. {nearest_names(asked.value, classes.values())}{step}"
        )
    return replace(asked, value=overlay.labels.spelled(asked.value))
