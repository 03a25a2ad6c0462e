"""Search time: facets, concepts, classification queries, and the service."""

from ..engine.connection import Engine
from .classes import Classes
from .collection import Collection, Results
from .counts.values import Counts, Value
from .facets import FACETS, Facet, Facets
from .trends.calendar import Dates
from .trends.comparison import Trend, Trends
from .trends.timeline import Timeline

__all__ = [
    "FACETS",
    "Classes",
    "Collection",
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
