"""What can be wrong with a store, each with a next step that loses nothing that a person made."""

from ...errors import InputError, NotEnrichedError
from ...mappings.parts import CLASS_QUERIES, CLASSIFIER, CLUSTERS, SETTINGS, TRAINING_REPORT

_REFIT = "Run `aboutness enrich {index} --refit`."
_CURES = {
    SETTINGS: "Restore the index {store} from a snapshot.",
    CLUSTERS: "Run `aboutness cluster {index}` again.",
    **dict.fromkeys((CLASSIFIER, CLASS_QUERIES, TRAINING_REPORT), "Run `aboutness train {index}` again."),
}


class DamagedPart(InputError):
    """A stored part cannot be read."""


def damaged(index: str, store: str, part: str) -> DamagedPart:
    cure = _CURES.get(part, _REFIT).format(index=index, store=store)
    return DamagedPart(f"The stored '{part}' of {index} is damaged. {cure}")


def newer(index: str, sign: str) -> InputError:
    return InputError(
        f"{index} was enriched by a newer release of aboutness: {sign}. "
        "Upgrade aboutness, then run this again."
    )


def not_enriched(index: str) -> NotEnrichedError:
    return NotEnrichedError(
        f"{index} is not enriched. Run `aboutness enrich {index}` with --in-place or --into NAME."
    )
