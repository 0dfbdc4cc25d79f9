"""From tables to their scored relationships."""

from collections.abc import Mapping

from cellogic.cells.table import Table
from cellogic.schema.candidates import pairs_by_name
from cellogic.schema.joins import THRESHOLD, Relationships
from cellogic.schema.profiles import TableProfile
from cellogic.schema.scoring import clue_for, graded


def relationships(tables: Mapping[str, Table], threshold: float = THRESHOLD) -> Relationships:
    profiles = [TableProfile(table, order) for order, table in enumerate(tables.values()) if len(table)]
    found = [graded(c, p, clue) for c, p in pairs_by_name(profiles) if (clue := clue_for(c, p))]
    return Relationships(tables, sorted(filter(None, found), key=lambda each: each.score), threshold)
