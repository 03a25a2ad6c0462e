"""The folder that holds downloads and the local node's data."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_dir() -> Path:
    """$ABOUTNESS_CACHE, or else the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("ABOUTNESS_CACHE") or user_cache_path("aboutness", appauthor=False)).absolute()
