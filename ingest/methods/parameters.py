"""The thresholds that `--set NAME=VALUE` can change. Each default is the paper's, where it gives one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ...errors import InputError


def _within(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Parameters:
    """Users write a hyphen for each underscore."""

    drop: float = _within(0.02, 0, 1)
    plus_words: int = _within(0, 0, 1)
    cutoff: int = _within(1, 1, 1_000_000)
    domain_terms: int = _within(1000, 1, 1_000_000)

    nesting_weight: float = _within(3.5, 0, 100)
    top_terms: int = _within(200, 1, 100_000)
    model_words: int = _within(100, 1, 1000)
    least_share: float = _within(0.25, 0, 1)
    coherence_weight: float = _within(0.5, 0, 1)
    shortlist: int = _within(30, 1, 1000)
    per_place: int = _within(1, 0, 1)

    width: float = _within(0.4, 0, 1)
    entropy: float = _within(0.5, 0, 1)
    tf_idf: float = _within(0.028, 0, 20)
    tf_df: float = _within(0.01, 0, 1)
    tf2: float = _within(0.005, 0, 1)
    support: float = _within(0.05, 0.005, 1)
    largest_set: int = _within(3, 2, 10)
    significance: float = _within(0.0, 0, 1)

    @classmethod
    def of(cls, given: Mapping[str, float]) -> "Parameters":
        """Raises `InputError` for a value out of its range."""
        values: dict[str, Any] = {}
        for name, value in given.items():
            known = _FIELDS[name]
            low, high = known.metadata["range"]
            is_number = isinstance(value, int | float)
            if not (is_number and low <= value <= high and (known.type is float or value == int(value))):
                raise InputError(f"--set {name} must be {allowed(name)}, not {value!r}.")
            values[known.name] = int(value) if known.type is int else value
        return cls(**values)


_FIELDS = {known.name.replace("_", "-"): known for known in fields(Parameters)}
NAMES = tuple(_FIELDS)


def allowed(name: str) -> str:
    low, high = _FIELDS[name].metadata["range"]
    kind = "a whole number " if _FIELDS[name].type is int else ""
    return f"{kind}from {low:,} to {high:,}"
