"""The HTTP service: the search page, its API, a health check and metrics."""

from .app import create_app

__all__ = ["create_app"]
