"""Finds the tables on a sheet, and types their columns."""

from cellogic.layout.columns import typed_column
from cellogic.layout.frames import frame_sheet, kind_of
from cellogic.layout.names import unique_names
from cellogic.layout.results import with_formula_doubts
from cellogic.layout.tables import find_tables

__all__ = ["find_tables", "frame_sheet", "kind_of", "typed_column", "unique_names", "with_formula_doubts"]
