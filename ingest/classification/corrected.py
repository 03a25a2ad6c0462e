"""An editor's corrections of labels, as a training takes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...mappings.corrections import KnownCorrections
from ..corpus.label_names import label_key
from .examples import Example
from .source import ExampleSource

_CLASSES_SHOWN = 5


@dataclass(frozen=True)
class CorrectedExample:
    example: Example
    """With the labels that are left of its own, and those that were added."""
    rejected: list[str]


def relabelled_ids(known: KnownCorrections) -> set[str]:
    return {id for id, own in known.by_id.items() if any(one.field == "labels" for one in own)}


def corrected_examples(
    source: ExampleSource, known: KnownCorrections, labelled: Sequence[Example], classes: Iterable[str]
) -> list[CorrectedExample]:
    """Each document whose labels were corrected. `classes` are those that are defined apart from labels."""
    if not (ids := relabelled_ids(known)):
        return []
    given = {example.rank: example.document.labels for example in labelled}
    spellings = {label_key(label): label for labels in (classes, *given.values()) for label in labels}
    before, has_several = len(spellings), any(len(labels) > 1 for labels in given.values())
    is_single = not has_several and source.last_training().get("multi_label") is False
    found = []
    for example in source.by_id(ids):
        place = example.address
        corrections = known.of(place["_index"], place["_id"], place.get("routing"), example.fingerprint)
        if not (verdicts := [one for one in corrections if one.field == "labels"]):
            continue
        added = [spellings.setdefault(label_key(one.value), one.value) for one in verdicts if one.is_added]
        rejected = [spellings.get(label_key(one.value), one.value) for one in verdicts if not one.is_added]
        # Or else one correction would teach that a document can be in several classes.
        own = given.get(example.rank, ()) if has_several or not added else ()
        labels = [label for label in own if label not in rejected] + (added[-1:] if is_single else added)
        found.append(CorrectedExample(example.labelled(labels), rejected))
    if found:
        source.progress.note(
            f"Using the corrected labels of {len(found):,} document{'s' * (len(found) > 1)}."
        )
    if before and (new := list(spellings.values())[before:]):
        names = ", ".join(map(repr, new[:_CLASSES_SHOWN])) + ", ..." * (len(new) > _CLASSES_SHOWN)
        source.progress.note(f"These classes come from corrections alone: {names}.")
    return found
