"""Keys and the join graph: found from names, types and values, declared by a source, or corrected by the user."""

from cellogic.schema.corrections import Corrections
from cellogic.schema.discovery import find_schema
from cellogic.schema.graph import ForeignKey, Schema
from cellogic.schema.joins import THRESHOLD, Relationship, Relationships, matches
from cellogic.schema.lake import relationships
from cellogic.schema.spelling import Spelling

__all__ = [
    "THRESHOLD",
    "Corrections",
    "ForeignKey",
    "Relationship",
    "Relationships",
    "Schema",
    "Spelling",
    "find_schema",
    "matches",
    "relationships",
]
