"""The stage that pins the encoder of the settings, if they name one. It fills no field."""

from dataclasses import dataclass, replace

from ...mappings import parts
from ...mappings.settings import Settings
from ..core.layout import optional, record
from ..stages.stage import Fitting, Stage
from .encoder import ENCODER, Encoder


@dataclass(frozen=True)
class ChosenEncoder:
    encoder: Encoder | None


_CHOSEN_ENCODER = record(ChosenEncoder, encoder=("encoder", optional(ENCODER)))


@dataclass(frozen=True, eq=False)
class EncoderStage(Stage[ChosenEncoder, Encoder | None]):
    name, part, layout, optional = "encoder", parts.ENCODER, _CHOSEN_ENCODER, True

    settings: Settings

    def spans_languages(self) -> bool:
        return True

    def fit(self, fitting: Fitting, previous: ChosenEncoder | None) -> ChosenEncoder:
        """A model from the hub stays at its commit. A folder is taken as it now is."""
        earlier, codes = previous and previous.encoder, fitting.languages
        if not (name := self.settings.encoder):
            return ChosenEncoder(None)
        fitting.progress.start("Loading the encoder")
        encoder = earlier if earlier and earlier.name == name and earlier.revision else Encoder.pinned(name)
        if not encoder.is_multilingual and len(codes) > 1:
            fitting.progress.note(f"{name} is not multilingual, so each language keeps its own concepts.")
        joins = encoder.is_multilingual and len(codes) > 1
        return ChosenEncoder(replace(encoder, main_language=codes[0] if joins else ""))

    def product(self, learned: ChosenEncoder) -> Encoder | None:
        return learned.encoder
