"""Keeping an index enriched as its documents come, change and go."""

from .watcher import Watcher

__all__ = ["Watcher"]
