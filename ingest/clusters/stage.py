"""The stage that fills `about.cluster` and `about.cluster_id`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...mappings import parts
from ...mappings.settings import Settings
from ..bag_of_words.stage import READS, analysed_term_counts, term_counts
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..meaning.features import batch_features
from ..stages.stage import Batch, Columns, Stage
from ..text.analysis import Analyser
from .names import curated_names

if TYPE_CHECKING:
    from .clusters import Clusters


@dataclass(frozen=True, eq=False)
class ClusterStage(Stage["Clusters", "Clusters"]):
    name, part, fields, reads = "clusters", parts.CLUSTERS, ("cluster", "cluster_id"), READS
    command, optional = "cluster", True

    settings: Settings
    analyser: Analyser
    statistics: Statistics
    curator: Curator

    @classmethod
    def load(cls, stored: bytes) -> "Clusters":
        from .clusters import Clusters

        return Clusters.from_bytes(stored)

    def spans_languages(self) -> bool:
        return False

    def product(self, learned: "Clusters") -> "Clusters":
        spares = learned.meaning.spare_names if learned.meaning else [[]] * len(learned.names)
        curator, analyser = self.curator, self.analyser
        if learned.language != analyser.code:  # They span languages, and are named in the main one.
            analyser = Analyser(learned.language)
            curator = Curator(self.settings.curation, analyser)
        return replace(learned, names=curated_names(learned.names, spares, curator, analyser))

    def reads_fields(self, product: "Clusters") -> bool:
        return not product.meaning

    def fill(self, product: "Clusters", batch: Batch) -> Columns:
        features = batch_features(batch, self.statistics, product.meaning and product.meaning.space.encoder)
        terms = (
            analysed_term_counts(batch, only_words=True)
            if product.meaning
            else term_counts(batch, product.language)
        )
        nearest = product.predict(terms, features)
        # The last stands for no cluster. Those of release 0.1.0 have no ids.
        names = [*product.names, None]
        ids = [*product.meaning.ids, None] if product.meaning else [None] * len(names)
        return {"cluster": [names[n] for n in nearest], "cluster_id": [ids[n] for n in nearest]}
