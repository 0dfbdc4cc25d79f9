"""Keys and the join graph: found from names, types and values, declared by a source, or corrected by the user."""

from cellogic.schema.corrections import Corrections
from cellogic.schema.discovery import find_schema
from cellogic.schema.graph import ForeignKey, Schema

__all__ = ["Corrections", "ForeignKey", "Schema", "find_schema"]
