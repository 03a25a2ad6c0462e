"""The stages, in the order in which they are fitted and fill their fields."""

from collections.abc import Mapping
from typing import Any

from ...mappings.settings import Settings
from ..classifier.stage import ClassStage
from ..clusters.stage import ClusterStage
from ..coherence.stage import CoherenceStage
from ..concepts.stage import ConceptStage
from ..corrections.stage import PrecedentStage
from ..encoder.stage import EncoderStage
from ..extra_fields.stage import extra_field_stages
from ..keyphrases.stage import CandidateStage, RankerStage, keyphrase_stage
from ..stages.foundation import AnalyserStage, CuratorStage, StatisticsStage, TermsStage
from ..stages.stage import Stage
from ..terminology.stage import VocabularyStage

AnyStage = Stage[Any, Any]


def stages(settings: Settings) -> list[type[AnyStage]]:
    return [
        EncoderStage,
        AnalyserStage,
        StatisticsStage,
        CuratorStage,
        TermsStage,
        CandidateStage,
        RankerStage,
        keyphrase_stage(settings),
        ConceptStage,
        CoherenceStage,
        VocabularyStage,
        *extra_field_stages(settings),
        PrecedentStage,
        ClassStage,
        ClusterStage,
    ]


class Assembly:
    """Hands each stage what it needs. A stage and its product are made when first asked for."""

    def __init__(self, settings: Settings, learned: Mapping[str, Any]) -> None:
        self._kinds = {kind.name: kind for kind in stages(settings)}
        self._learned = learned
        self._products: dict[str, Any] = {"settings": settings}

    def stage(self, name: str) -> AnyStage:
        kind = self._kinds[name]
        return kind(**{need: self.product(need) for need in kind.needs()})

    def product(self, name: str) -> Any:
        if name not in self._products:
            is_absent = name not in self._learned and self._kinds[name].optional
            self._products[name] = None if is_absent else self.stage(name).product(self._learned[name])
        return self._products[name]

    def running(self) -> list[tuple[AnyStage, Any]]:
        """The stages that the model has, in order, each with its product."""
        return [(self.stage(name), self.product(name)) for name in self._kinds if name in self._learned]
