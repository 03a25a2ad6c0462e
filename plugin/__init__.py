"""Search time: facets, concepts, classification queries, and the service."""

from ..engine.connection import Engine
from .classes import Classes
from .collection import Collection, Results
from .counts.values import Counts, Value
from .facets import Facets
from .requests.facet_kinds import FACETS, Confidence, Facet
from .trends.calendar import Dates
from .trends.comparison import Trend, Trends
from .trends.timeline import Timeline

__all__ = [
    "FACETS",
    "Classes",
    "Collection",
    "Confidence",
    "Counts",
    "Dates",
    "Engine",
    "Facet",
    "Facets",
    "Results",
    "Timeline",
    "Trend",
    "Trends",
    "Value",
]
