"""The routes under /api/edit, which are the only ones that write."""

from .editors import Editing
from .routes import editing_routes

__all__ = ["Editing", "editing_routes"]
