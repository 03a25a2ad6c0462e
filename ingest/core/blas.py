"""Keeps what is learned from depending on the machine's number of cores."""

from collections.abc import Generator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def one_blas_thread() -> Generator[None]:
    """More would sum in another order. The matrices are small, so they would mostly spin, too."""
    with threadpool_limits(1, "blas"):
        yield
