"""What a run did."""

from dataclasses import dataclass, field

from ...engine.write.outcome import Reasons
from ...mappings import Json


@dataclass
class Summary:
    index: str
    destination: str
    documents: int
    written: int
    fitted: bool
    """Whether this run fitted the model."""
    reasons: Reasons = field(default_factory=Reasons)
    """Why documents were skipped."""
    empty: Reasons = field(default_factory=Reasons)
    """Why some that were read in this run have empty fields."""
    deleted: int = 0
    """From the copy, because they are gone from the source."""
    pending: int = 0
    """Changes that came too late for this run, or are not searchable yet."""
    fitted_on: int = 0
    """How many documents the index had when its model was fitted."""
    seconds: float = 0.0
    languages: dict[str, int] = field(default_factory=dict)
    """How many of the documents read in this run are in each language, commonest first."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """For each language whose model could not be had: why, and what to install."""
    newcomers: list[str] = field(default_factory=list)
    """The languages that have come since the fit, and that a refit would model."""
    refit_reason: str = ""
    """Why a refit is due, if it is."""

    @property
    def skipped(self) -> int:
        return self.reasons.total

    @property
    def unchanged(self) -> int:
        return max(0, self.documents - self.written - self.skipped)

    def __str__(self) -> str:
        where = self.index if self.destination == self.index else f"{self.index} into {self.destination}"
        counts = f"{self.written:,} written, {self.unchanged:,} unchanged, {self.skipped:,} skipped"
        deleted = f", {self.deleted:,} deleted" if self.deleted else ""
        return f"Enriched {where} in {self.seconds:.1f} s: {counts}{deleted}."

    def to_json(self) -> Json:
        names = ("index", "destination", "documents", "written", "unchanged", "skipped", "deleted", "pending")
        return {name: getattr(self, name) for name in (*names, "fitted", "fitted_on", "seconds")} | {
            "reasons": self.reasons.report(),
            "empty": self.empty.report(),
            "languages": self.languages,
            "unavailable": self.unavailable,
            "newcomers": self.newcomers,
            "refit_reason": self.refit_reason,
        }
