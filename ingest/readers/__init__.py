"""Reads documents and vocabularies from the files that people have."""

from .curation import read_curation
from .documents import read_documents
from .files import Paths
from .records import Record, read_records

__all__ = ["Paths", "Record", "read_curation", "read_documents", "read_records"]
