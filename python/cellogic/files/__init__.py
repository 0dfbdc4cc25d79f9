"""Readers and writers."""

from cellogic.files.reading import read
from cellogic.files.source import Source
from cellogic.files.writing import write

__all__ = ["Source", "read", "write"]
