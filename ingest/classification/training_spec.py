"""What a training learns from, and the documents that go with that."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from ...engine.state.corrections import known_corrections
from ...errors import InputError
from ...mappings import Json
from ..classifier.supervision import Seeds
from ..corpus.label_names import label_key
from .corrected import corrected_examples, relabelled_ids
from .examples import MOST_CLASSES, Example
from .source import ExampleSource

_NOTHING_TO_LEARN = "Name the field that holds your labels with --label-field, or your classes with --class."


@dataclass(frozen=True)
class TrainingSpec:
    """It is kept with the report, so that a training can be repeated."""

    label_field: str | None = None
    query: str | None = None
    """The labels of other documents are not read."""
    seeds: Mapping[str, Seeds] = field(default_factory=dict)

    @classmethod
    def chosen(
        cls, source: ExampleSource, label_field: str | None, query: str | None, seeds: Mapping[str, Seeds]
    ) -> "TrainingSpec":
        """With no field and no seeds, that of the last training, or else the enrichment's label field."""
        if len(seeds) > MOST_CLASSES:
            raise InputError(f"There can be {MOST_CLASSES} classes at most, not {len(seeds):,}.")
        if not all(map(str.strip, seeds)):
            raise InputError("Give each class a name.")
        if not label_field and not seeds:
            last = source.last_training()
            seeds = {name: Seeds(**stored) for name, stored in last.get("seeds", {}).items()}
            if seeds:
                source.progress.note(f"Using the last definitions of {len(seeds):,} classes.")
            if last.get("label_field") or (source.settings.label_field and not seeds):
                label_field, query = source.choose_labels(None, query)
        if query and not label_field:
            raise InputError("--query chooses whose labels to learn from. Give a --label-field too.")
        return cls(label_field, query, seeds)

    def to_json(self) -> Json:
        seeds = {name: asdict(own) for name, own in self.seeds.items()}
        return {"label_field": self.label_field, "query": self.query, "seeds": seeds}


@dataclass(frozen=True)
class TrainingExamples:
    examples: list[Example]
    """The labelled ones come first."""
    seeds: dict[str, Seeds]
    """Under the spellings that the labels have."""
    rejected: Mapping[int, list[str]]
    """For the row of each corrected example, the classes that an editor has said it is not in."""


def collect_examples(source: ExampleSource, spec: TrainingSpec) -> TrainingExamples:
    corrections = known_corrections(source.store)
    # A corrected document or a seed example that was not sampled would count against its own labels.
    kept_ids = relabelled_ids(corrections) | {str(id) for own in spec.seeds.values() for id in own.examples}
    labelled = (
        source.labelled(spec.label_field, spec.query, len(spec.seeds), kept_ids) if spec.label_field else []
    )
    seeds = _merged(spec.seeds, {label for example in labelled for label in example.document.labels})
    examples = {example.rank: example for example in labelled}
    for example in _seed_examples(source, seeds):
        known = examples.get(example.rank, example).document.labels
        examples[example.rank] = example.labelled((*known, *example.document.labels))
    corrected = corrected_examples(source, corrections, list(examples.values()), seeds)
    examples |= {one.example.rank: one.example for one in corrected}
    if not seeds and not any(example.document.labels for example in examples.values()):
        raise InputError(_NOTHING_TO_LEARN)
    known = sorted(examples.values(), key=lambda example: not example.document.labels)
    rows = {example.rank: row for row, example in enumerate(known)}
    rejected = {rows[one.example.rank]: one.rejected for one in corrected}
    return TrainingExamples([*known, *source.unlabelled(examples.keys())], seeds, rejected)


def _merged(seeds: Mapping[str, Seeds], labels: set[str]) -> dict[str, Seeds]:
    """`Sport` and `sport` are one class."""
    spelling = {label_key(label): label for label in labels}
    merged: dict[str, Seeds] = {}
    for name, own in seeds.items():
        name = spelling.setdefault(label_key(name), name.strip().encode(errors="replace").decode())
        merged[name] = merged[name].joined(own) if name in merged else own
    return merged


def _seed_examples(source: ExampleSource, seeds: Mapping[str, Seeds]) -> list[Example]:
    classes: dict[str, list[str]] = {}
    for name, own in seeds.items():
        for id in own.examples:
            classes.setdefault(str(id), []).append(name)
    found = source.by_id(classes.keys())
    for id in sorted(classes.keys() - {example.document.id for example in found}):
        source.progress.note(f"{source.index} has no document with text and the id {id!r}. Check the id.")
    return [example.labelled(classes[example.document.id]) for example in found]
