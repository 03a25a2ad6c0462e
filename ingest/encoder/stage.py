"""The stage that pins the encoder of the settings, if they name one. It fills no field."""

from dataclasses import dataclass

from ...mappings import parts
from ...mappings.settings import Settings
from ..core.layout import optional, record
from ..stages.stage import Fitting, Stage
from .encoder import ENCODER, Encoder

_MAYBE = optional(ENCODER)


@dataclass(frozen=True)
class ChosenEncoder:
    encoder: Encoder | None


@dataclass(frozen=True, eq=False)
class EncoderStage(Stage[ChosenEncoder, Encoder | None]):
    name, part, optional = "encoder", parts.ENCODER, True
    layout = record(ChosenEncoder, encoder=("encoder", _MAYBE))

    settings: Settings

    def fit(self, fitting: Fitting, previous: ChosenEncoder | None) -> ChosenEncoder:
        return ChosenEncoder(Encoder.pinned(self.settings.encoder) if self.settings.encoder else None)

    def product(self, learned: ChosenEncoder) -> Encoder | None:
        return learned.encoder
