"""Records as documents: which fields are the title and the text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice

from ...errors import InputError
from ...mappings.arguments import several
from ...mappings.document import Document
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from .fields import SampledFields
from .files import Cases, File, Paths
from .records import Record, records_by_file

_SAMPLE_RECORDS = 200


def read_documents(
    paths: Paths,
    title_field: str | None = None,
    text_fields: Sequence[str] = (),
    progress: Progress = SILENT,
    *,
    label_field: str | None = None,
    learn_from: str | None = None,
    language_field: str | None = None,
) -> Iterator[Document]:
    """Streams a document for every record. One without an id takes its position, counted from 1.

    Fields may be named in any case. Those not named are chosen for each file, and `progress` is told which.
    An empty `title_field` reads no title.
    """
    wanted = Settings(
        title_field, several(text_fields), label_field, learn_from, language_field=language_field
    )
    positions = count(1)
    ids: set[str] = set()
    repeats = Cases("the id is used again. Every copy is kept.")
    empty = Cases("no text in the fields read.")
    for settings, records in _with_settings(records_by_file(paths, progress, wanted.read_fields), wanted):
        for record, position in zip(records, positions, strict=False):
            document = Document.from_source(record.id or str(position), record.source, settings)
            if document.id in ids:
                repeats.add(record.place)
            if not document.characters:
                empty.add(record.place)
            ids.add(document.id)
            yield document
    repeats.report(progress)
    empty.report(progress)


def _with_settings(
    files: Iterable[tuple[File, Iterator[Record]]], wanted: Settings
) -> Iterator[tuple[Settings, Iterator[Record]]]:
    """A folder may hold data files that are not documents, so those are an error only if nothing else is."""
    choices: set[tuple[str | None, ...]] = set()
    failure = None
    for file, records in files:
        sample = list(islice(records, _SAMPLE_RECORDS))
        try:
            settings = SampledFields(sample).choose(wanted, str(file))
        except InputError as error:
            if not file.folder:
                raise
            file.progress.note(f"Skipped {error}")
            failure = error
            continue
        choice = settings.title_field, *settings.text_fields
        is_page = sample[0].id == file.name
        if choice not in choices and not wanted.text_fields and not is_page:
            title = f"the title from {settings.title_field} and " if settings.title_field else ""
            file.progress.note(f"Reading {title}the text from {', '.join(settings.text_fields)}.")
        choices.add(choice)
        yield settings, chain(sample, records)
    if failure and not choices:
        raise failure
