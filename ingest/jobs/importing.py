"""A run that takes its model from an archive."""

from dataclasses import replace
from itertools import chain

from ...engine.read.pager import Pager
from ...engine.read.seq_ranges import divided
from ...engine.read.totals import RangeTotals
from ...engine.state.archive import Archive
from ...engine.state.edit_log import EditLog
from ...mappings.fields import MappedFields
from ..enricher import Enricher
from .run import Run


class ImportRun(Run):
    def install(self, archive: Archive) -> None:
        """Stores an exported model in place of a fit. The next run writes the documents."""
        is_first = self._stored_settings() is None
        sources = [hit.source for _, hit in self._sample if hit.source]
        mappings = (index.mapping for index in self.enrichment.indices)
        MappedFields(self.enrichment.source, mappings, sources).check(archive.settings)
        self._caution()
        if is_first and self.enrichment.into is None:
            self._check_versions()
        with self._leased():
            self._check_alone()
            if is_first:
                self._check_destination()
                self._begin()
            for part, data in archive.attachments.items():
                self.store.attach(part, data)
            EditLog(self.store).adopt(archive.changesets)
            self.destination.prepare()
            self.store.publish(archive.settings, archive.model, archive.fitted_on)
        if edits := EditLog(self.store).tree_edits():
            model = Enricher.of(self.store).model
            self._note_waiting_edits(model.adjusted(replace(model.settings, edits=edits)))

    def _check_versions(self) -> None:
        """As a fit does while it reads. Nothing may be written in place before."""
        self.progress.start("Checking")
        totals = {piece: RangeTotals() for piece in divided(self.engine, self._everything, 1)}
        for piece, total in totals.items():
            for hit in chain.from_iterable(Pager(self.engine).pages(piece)):
                self.destination.ref(piece.shard, hit)
                total.read, total.versions = total.read + 1, total.versions + hit.version
        self._check_totals(totals)
