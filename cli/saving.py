"""Writing a file that the user has named."""

import os
import shutil
import uuid
from pathlib import Path

import click

from ..errors import InputError


def save(name: str, content: bytes) -> None:
    """All of it or nothing. "-" is standard output."""
    try:
        # A device or a pipe must not be replaced by a file.
        if name == "-" or (os.path.exists(name) and not os.path.isfile(name)):
            with click.open_file(name, "wb") as file:
                file.write(content)
        else:
            _replace(Path(os.path.realpath(name)), content)
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}. Choose another place.") from None


def _replace(file: Path, content: bytes) -> None:
    """Click's own atomic file takes the place of the old one even when a write has failed."""
    draft = file.parent / f".aboutness-{uuid.uuid4().hex}"
    try:
        with draft.open("xb") as opened:
            if file.is_file():
                shutil.copymode(file, draft)
            opened.write(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
