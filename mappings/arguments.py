"""Arguments that take several items. Python would read a bare string as a list of its letters."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def several(given: Iterable[Item]) -> tuple[Item | str, ...]:
    """A bare string is one item."""
    return ((given,) if given else ()) if isinstance(given, str) else tuple(given)


def hold_tuples(frozen: object, *names: str) -> None:
    """Makes tuples of these fields of a frozen dataclass, from its `__post_init__`."""
    for name in names:
        if not isinstance(given := getattr(frozen, name), tuple):
            object.__setattr__(frozen, name, several(given or ()))
