"""The stage that fills `about.cluster`."""

from ...mappings import parts
from ..bag_of_words.stage import PredictionStage, Predictor


class ClusterStage(PredictionStage):
    name, part, fields = "clusters", parts.CLUSTERS, ("cluster",)
    command = "cluster"

    @classmethod
    def load(cls, stored: bytes) -> Predictor:
        from .clusters import Clusters

        return Clusters.from_bytes(stored)
