"""The local node and its program."""

from .node import Node

__all__ = ["Node"]
