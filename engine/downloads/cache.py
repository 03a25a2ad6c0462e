"""The folder that holds downloads and the local node's data."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from ...errors import AboutnessError

_COMPLETE = ".complete"


def cache_dir() -> Path:
    """$ABOUTNESS_CACHE, or else the user's cache folder. It may not exist yet."""
    chosen = os.environ.get("ABOUTNESS_CACHE") or user_cache_path("aboutness", appauthor=False)
    return Path(chosen).expanduser().resolve()


def is_cached(folder: Path) -> bool:
    return (folder / _COMPLETE).exists()


def cached(folder: Path, fill: Callable[[Path], None]) -> Path:
    """The folder, filled once however many processes ask. What an interrupted one left is thrown away."""
    complete = folder / _COMPLETE
    try:
        if not complete.exists():
            from filelock import FileLock

            folder.parent.mkdir(0o755, parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not complete.exists():
                    shutil.rmtree(folder, ignore_errors=True)
                    folder.mkdir(0o755)
                    fill(folder)
                    complete.touch(0o644)
    except OSError as error:
        raise unwritable(folder, error) from None
    return folder


@contextmanager
def usual_permissions() -> Iterator[None]:
    """New files can be read by everyone and written only by their owner, whatever the user's mask."""
    mask = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(mask)


def unwritable(folder: Path, error: OSError) -> AboutnessError:
    return AboutnessError(
        f"Cannot write to {folder}: {error.strerror or error}. Set ABOUTNESS_CACHE to a folder with room."
    )
