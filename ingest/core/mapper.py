"""How code that knows nothing of workers lets them share its work."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")


class Mapper(Protocol):
    """The built-in `map`, or a pool's. Each worker is sent `work` once, with all that it refers to."""

    def __call__(self, work: Callable[[T], Result], items: Sequence[T], /) -> Iterator[Result]: ...
