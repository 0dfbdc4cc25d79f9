"""What a model reads in order to answer for one row, which decides how it runs on a table in parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from cellogic.cells.table import Table
from cellogic.schema import Relationship

Gives = Literal["rows", "new rows", "cells"]  # the table's own, those of a reshaping, or a row for each faulty cell


@dataclass(frozen=True)
class Reach:
    """Tables and columns go by the names that the model has for them."""

    table: str  # the one that may come in parts
    others: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # more tables, which are read if they are given
    at_hand: Mapping[str, Table] = field(default_factory=dict)  # what stands in for other tables that are not given
    paths: tuple[tuple[Relationship, ...], ...] = ()  # the joins from `table`; what none leads to is needed whole
    margin: int = 0  # how many rows above and below are read
    ordered: tuple[str, ...] = ()  # the columns whose nearest filled cells are read, however far away
    computed: tuple[str, ...] = ()  # the columns that get numbers, which may be whole in one part and not in the next
    shaped: tuple[str, ...] = ()  # the columns in which an answer of a rare shape is a doubt
    gives: Gives = "rows"

    @property
    def light(self) -> "Reach":
        """Without any table's rows, to be sent to workers."""
        return replace(self, at_hand={})


class NeedsWholeTable(Exception):
    """Its text is the reason, as the rest of a sentence that begins with "because"."""
