"""The errors a user can act on. Each message names the cause and the next step."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# `Path` makes one slash of a URL's two.
_LOGIN = re.compile(r"(https?:/+)[^\s/:]*:\S*@", re.IGNORECASE)
_NEAREST_NAMES = 5
_LEAST_LIKENESS = 0.6


class AboutnessError(Exception):
    """The base of every error that the commands print without a traceback."""

    def __str__(self) -> str:
        return without_passwords(super().__str__())


class InputError(AboutnessError):
    """A file, option or setting cannot be used as given."""


class NotEnrichedError(AboutnessError):
    """The index has no stored model yet."""


class UnsafeError(AboutnessError):
    """Going on could harm the owner's data or cluster."""


class EditConflict(AboutnessError):
    """Another editor has changed the same thing since it was read."""


class EngineError(AboutnessError):
    """The engine refused a request. `status` is 0 when it could not be reached."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind


def without_passwords(message: str) -> str:
    """A URL that was typed in the wrong place is quoted back as a name or a path would be."""
    return _LOGIN.sub(r"\1***@", message)


def nearest_names(name: str, names: Iterable[str], likeness: float = _LEAST_LIKENESS) -> str:
    """A sentence for a message about a mistyped name, with a space after it. Empty if none is near."""
    spellings = {one.casefold(): one for one in names}
    nearest = get_close_matches(name.casefold(), spellings, _NEAREST_NAMES, likeness)
    return f"The nearest names are: {', '.join(spellings[one] for one in nearest)}. " if nearest else ""


def refuse_url(index: str) -> None:
    """Called before a name is shown, sent or stored, since a URL may hold a password."""
    if "://" in index or "@" in index.partition(":")[2]:
        raise InputError(
            "That is a URL, where the name of an index belongs. Give the engine's URL with --url."
        )
