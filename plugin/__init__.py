"""Search time: facets, concepts, classification queries, and the service."""

from ..engine.connection import Engine
from .classes import Classes
from .collection import Collection, Results
from .counts.values import Counts, Value
from .facets import FACETS, Facet, Facets

__all__ = ["FACETS", "Classes", "Collection", "Counts", "Engine", "Facet", "Facets", "Results", "Value"]
