"""Reads examples from an index, and checks that their labels make classes."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from ...engine.connection import Engine, loads
from ...engine.rest.scan import count, scan
from ...engine.state.store import Store
from ...errors import InputError
from ...mappings import ROOT, Json
from ...mappings.document import Document
from ...mappings.parts import TRAINING_REPORT
from ...mappings.settings import Settings
from ...mappings.spreadsheets import written_list
from ...progress import Progress
from ..classifier.reading import FeatureReader, Part
from ..core.mapper import Mapper
from ..corpus.label_names import named_classes
from ..jobs.stores import enriched_store
from ..model.multilingual import MultilingualModel
from ..workers.pool import WorkerPool
from .examples import MOST_CLASSES, SAMPLE_CHARACTERS, Example, bounded_sample, rank_of

_MOST_UNLABELLED, _UNLABELLED_CHARACTERS = 10_000, 12_000_000
_UNLABELLED_OPENING = 4000  # Characters. A guess at a document's class hardly depends on the rest.
_IDS_ASKED, _IDS_SCANNED = 2000, 10_000
_IDS_FOR_A_TEXT = 20  # Many documents may have none.
_BYTES_FOR_A_WORD = 6
_MOST_CELLS = 5_000_000  # Documents times classes.
_MOST_LONE_CLASSES = 50  # With more, and one example of each, the labels must be ids.


def reader_of(model: MultilingualModel) -> FeatureReader:
    def by_language(documents: Sequence[Document]) -> list[Part]:
        return [(one.rows, one.analysis, one.model.statistics) for one in model.routed(documents)]

    return FeatureReader(model.main.analyser, model.main.statistics, model.main.encoder, by_language)


class ExampleSource:
    """An index as a source of examples. It must be enriched, unless `settings` say what to read."""

    def __init__(
        self, engine: Engine, index: str, progress: Progress, settings: Settings | None = None
    ) -> None:
        self.engine = engine
        self.index = index
        self.progress = progress
        self.store = Store(engine, index) if settings else enriched_store(engine, index)
        self.settings = settings or self.store.settings()
        self.fields = self.settings.title_and_text_fields

    @contextmanager
    def workers(self, count: int | None) -> Iterator[Mapper]:
        """Start them before any example is read, while this process is small and can be forked."""
        words = sum(model.statistics.tokens for model in self.model.models.values())
        with WorkerPool(count) as pool:
            pool.expect_bytes(min(words * _BYTES_FOR_A_WORD, SAMPLE_CHARACTERS))
            yield pool.map

    def sample(self, query: Json | None = None, label_field: str | None = None) -> list[Example]:
        """Documents with text; with `label_field`, only those that have labels there."""
        self.progress.start("Reading examples")
        usable = (e for e in self._read(query, label_field) if e.document.labels or not label_field)
        examples, total = bounded_sample(usable, SAMPLE_CHARACTERS)
        if total > len(examples):
            self.progress.note(f"Learning from a sample of {len(examples):,} of the {total:,} documents.")
        return examples

    def first(self, wanted: int) -> list[Example]:
        """A sample that has about so many documents with text, unless they are long."""
        self.progress.start("Reading examples")
        return bounded_sample(self._first(wanted), SAMPLE_CHARACTERS)[0]

    def by_id(self, ids: Set[str]) -> list[Example]:
        """Those that exist and have text."""
        return sorted(self._with_ids(sorted(ids)), key=lambda example: example.rank)

    def unlabelled(self, taken: Set[tuple[int, str, str]]) -> list[Example]:
        """A sample of the documents whose rank is not taken."""
        others = (example.opening(_UNLABELLED_OPENING) for example in self._first(_MOST_UNLABELLED, taken))
        return bounded_sample(others, _UNLABELLED_CHARACTERS)[0][:_MOST_UNLABELLED]

    def last_training(self) -> Json:
        """Its report, or nothing."""
        return loads((self.store.exists() and self.store.read(TRAINING_REPORT)) or b"{}")

    def choose_labels(self, label_field: str | None, query: str | None) -> tuple[str, str | None]:
        """Without a field, the field and query of the last training, or else the enrichment's field."""
        if label_field:
            return label_field, query
        last = self.last_training()
        label_field, query = last.get("label_field") or self.settings.label_field, query or last.get("query")
        if not label_field:
            raise InputError("Name the field that holds your labels with --label-field.")
        self.progress.note(f"Using the labels in {label_field}" + (f", where {query}" if query else "."))
        return label_field, query

    def labelled(
        self,
        label_field: str,
        query: str | None = None,
        other_classes: int = 0,
        kept_ids: Set[str] = frozenset(),
    ) -> list[Example]:
        """The examples among the documents that match a query string. There must be two classes in all.

        No sample leaves out the documents of `kept_ids`.
        """
        label_field = self._checked(label_field.removesuffix(".keyword"))
        matching = {"query_string": {"query": query}} if query else None
        found = self.sample(matching, label_field)
        sampled = {example.rank for example in found}
        more = (e for e in self._with_ids(sorted(kept_ids), matching, label_field) if e.rank not in sampled)
        found += sorted(more, key=lambda example: example.rank)
        # An empty list that is written out as text is no label either.
        if not (examples := [e for e in found if any(written_list(v) != [] for v in e.document.labels)]):
            if query and not count(self.engine, self.index, matching):
                raise InputError(f"No document of {self.index} matches {query!r}. Check the query.")
            among = f" that matches {query!r}" if query else ""
            raise InputError(
                f"No document of {self.index}{among} has both text and a value in {label_field!r}. "
                "Name the field that holds your labels with --label-field."
            )
        return _with_classes(examples, label_field, other_classes, kept_ids, self.progress)

    @cached_property
    def model(self) -> MultilingualModel:
        return MultilingualModel.from_parts(self.store.read)

    def feature_reader(self) -> FeatureReader:
        return reader_of(self.model)

    def _first(self, wanted: int, taken: Set[tuple[int, str, str]] = frozenset()) -> Iterator[Example]:
        """So many with text and the lowest ranks that are not taken, or more.

        Of a large index, only the ids are all read.
        """
        if count(self.engine, self.index) <= 2 * wanted:
            yield from (example for example in self._read() if example.rank not in taken)
            return
        hits = scan(self.engine, self.index, source=False, page=_IDS_SCANNED)
        every = (rank_of(hit["_id"], hit["_index"]) for hit in hits)
        lowest = heapq.nsmallest(_IDS_FOR_A_TEXT * (wanted + len(taken)), every)
        ids = list(dict.fromkeys(rank[1] for rank in lowest if rank not in taken))
        for start in range(0, len(ids), _IDS_ASKED):
            found = [one for one in self._with_ids(ids[start : start + _IDS_ASKED]) if one.rank not in taken]
            yield from found
            if (wanted := wanted - len(found)) <= 0:
                return

    def _with_ids(
        self, ids: list[str], query: Json | None = None, label_field: str | None = None
    ) -> Iterator[Example]:
        for start in range(0, len(ids), _IDS_ASKED):
            some = {"ids": {"values": ids[start : start + _IDS_ASKED]}}
            yield from self._read({"bool": {"filter": [some, query]}} if query else some, label_field)

    def _read(self, query: Json | None = None, label_field: str | None = None) -> Iterator[Example]:
        settings = replace(self.settings, label_field=label_field, learn_from=None)
        hits = scan(self.engine, self.index, query, settings.read_fields)
        return (example for hit in hits if (example := Example.from_hit(hit, settings)).characters)

    def _checked(self, label_field: str) -> str:
        if label_field.partition(".")[0] == ROOT:
            raise InputError(
                f"{label_field} is written by aboutness. Name a field of your own with --label-field."
            )
        if label_field in self.fields:
            raise InputError(
                f"{label_field!r} is read as text, so a classifier would only copy it. Run `aboutness enrich "
                f"{self.index}` with --title-field and --text-field naming other fields, then train again."
            )
        return label_field


def _with_classes(
    examples: list[Example], label_field: str, other_classes: int, kept_ids: Set[str], progress: Progress
) -> list[Example]:
    """The spellings of a label become one class, under the commonest, and joined labels become several."""
    named = named_classes(Counter(value for example in examples for value in example.document.labels))
    examples = [e.labelled(label for value in e.document.labels for label in named[value]) for e in examples]
    sizes = Counter(label for example in examples for label in example.document.labels)
    if variant := next((value for value in named if value not in sizes and len(named[value]) == 1), None):
        progress.note(f"A label may have several spellings: {variant!r} counts as {named[variant][0]!r}.")
    if joined := next((value for value in named if len(named[value]) > 1), None):
        parts = " and ".join(map(repr, named[joined]))
        progress.note(f"A value may hold several labels: {joined!r} counts as {parts}.")
    _check_classes(sizes, label_field, other_classes)
    if len(sizes) > MOST_CLASSES:
        progress.note(f"{label_field!r} has {len(sizes):,} classes. Learning the {MOST_CLASSES} largest.")
    kept = dict(sizes.most_common(MOST_CLASSES))
    relabelled = [e.labelled(filter(kept.__contains__, e.document.labels)) for e in examples]
    if len(relabelled) > (most := _MOST_CELLS // len(kept)):
        progress.note(f"With {len(kept)} classes, learning from {most:,} documents.")
    return relabelled[:most] + [e for e in relabelled[most:] if e.document.id in kept_ids]


def _check_classes(sizes: Counter[str], label_field: str, other_classes: int) -> None:
    if len(sizes) + other_classes == 1:
        raise InputError(
            f"Every example has the one label {next(iter(sizes))!r} in {label_field!r}. "
            "Label some documents of another class, or name the others with --class."
        )
    if len(sizes) > _MOST_LONE_CLASSES and max(sizes.values()) == 1:
        raise InputError(f"No two documents share a value of {label_field!r}. Name a field of classes.")
