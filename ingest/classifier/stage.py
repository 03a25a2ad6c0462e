"""The stage that fills `about.labels`."""

from ...mappings import parts
from ..bag_of_words.stage import PredictionStage, Predictor


class ClassStage(PredictionStage):
    name, part, fields = "classes", parts.CLASSIFIER, ("labels",)
    command = "train"

    @classmethod
    def load(cls, stored: bytes) -> Predictor:
        from .classifier import Classifier

        return Classifier.from_bytes(stored)
