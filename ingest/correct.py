"""Correcting the keyphrases, concepts and labels of single documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from ..engine.connection import Engine, loads
from ..engine.state.store import Store
from ..mappings.arguments import several
from ..mappings.corrections import Correction, Verdict
from ..mappings.parts import TRAINING_REPORT
from ..progress import SILENT, Progress
from .corrections.values import LabelValues
from .enricher import Enricher
from .jobs.corrected import with_ids
from .jobs.correcting import CorrectedDocument, CorrectionJob
from .readers.files import StrPath
from .readers.verdicts import read_verdicts


@dataclass(frozen=True)
class Corrected:
    revision: int | None
    """Its entry in the history. None if all of it was in force already."""
    corrections: list[Correction]
    """Those that were stored."""
    documents: list[CorrectedDocument]
    """As they are now written."""


class Corrector:
    """Keeps the model loaded from one call to the next, and follows refits. Threads may share one."""

    def __init__(self, engine: Engine, index: str, progress: Progress = SILENT) -> None:
        self._job = partial(CorrectionJob, engine, index, self._current, progress)
        self._enricher: Enricher | None = None

    def correct(
        self,
        verdicts: Sequence[Verdict],
        *,
        base: int | None = None,
        author: str = "",
        new_classes: bool = False,
    ) -> Corrected:
        """Stores all of them or none, as one entry of the history, and writes their documents.

        It raises `EditConflict` if one of the documents was corrected after the revision `base`.
        """
        job = self._job()
        documents, corrections = job.check(verdicts, new_classes)
        changeset = job.log.append(corrections, base, author, _note(corrections)) if corrections else None
        job.write(documents, must=True)
        return Corrected(changeset and changeset.revision, corrections, job.read(documents))

    def document(self, id: str, index: str | None = None, routing: str | None = None) -> CorrectedDocument:
        """A document's fields as they are written, and the corrections that hold for it."""
        job = self._job()
        return job.read([job.find(id, index, routing)])[0]

    def corrections_of(
        self, id: str, index: str | None = None, routing: str | None = None
    ) -> list[Correction]:
        return self.document(id, index, routing).corrections

    def _current(self, store: Store) -> Enricher:
        if (enricher := self._enricher) is None or enricher.version != store.version():
            enricher = self._enricher = Enricher.of(store)
        return enricher


def correct(
    engine: Engine,
    index: str,
    id: str,
    *,
    add_keyphrases: Iterable[str] = (),
    reject_keyphrases: Iterable[str] = (),
    add_concepts: Iterable[str] = (),
    reject_concepts: Iterable[str] = (),
    add_labels: Iterable[str] = (),
    reject_labels: Iterable[str] = (),
    reset: bool = False,
    routing: str | None = None,
    author: str = "",
    new_classes: bool = False,
    progress: Progress = SILENT,
) -> Corrected:
    """Corrects one document, and writes it. `reset` first withdraws all its earlier corrections."""
    corrector, id = Corrector(engine, index, progress), str(id)
    given = {
        ("keyphrases", False): reject_keyphrases,
        ("keyphrases", True): add_keyphrases,
        ("concepts", False): reject_concepts,
        ("concepts", True): add_concepts,
        ("labels", False): reject_labels,
        ("labels", True): add_labels,
    }
    earlier = corrector.corrections_of(id, routing=routing) if reset else []
    verdicts = [Verdict(id, one.field, one.value, None, routing=routing) for one in earlier]
    verdicts += [
        Verdict(id, field, str(value), is_added, routing=routing)
        for (field, is_added), values in given.items()
        for value in several(values)
    ]
    if not verdicts:
        return Corrected(None, [], [corrector.document(id, routing=routing)])
    return corrector.correct(verdicts, author=author, new_classes=new_classes)


def correct_from(
    engine: Engine,
    index: str,
    file: StrPath,
    *,
    author: str = "",
    new_classes: bool = False,
    progress: Progress = SILENT,
) -> Corrected:
    """The corrections in a CSV file or a workbook. If any row is bad, nothing is changed."""
    classes = LabelValues(loads(Store(engine, index).read(TRAINING_REPORT) or b"{}")).classes
    verdicts = read_verdicts(file, progress, set(map(str.lower, classes.values())))
    return Corrector(engine, index, progress).correct(verdicts, author=author, new_classes=new_classes)


def rewrite_documents(engine: Engine, index: str, ids: Iterable[str]) -> int:
    """After an undo: writes those of the documents that differ, and returns their number."""
    job = CorrectionJob(engine, index, Enricher.of, SILENT)
    return job.write(with_ids(job.enrichment, ids), must=False)


def _note(corrections: Sequence[Correction]) -> str:
    if len(ids := {one.id for one in corrections}) > 1:
        return f"{len(corrections):,} corrections of {len(ids):,} documents"
    return f"{corrections[0].id}: {', '.join(one.action for one in corrections)}"
