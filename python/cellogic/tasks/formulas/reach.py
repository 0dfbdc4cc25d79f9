"""Which rows a model's formulas and constraints read, for a table that comes in parts."""

from collections.abc import Iterator, Sequence

from cellogic.core.reach import Gives, NeedsWholeTable, Reach
from cellogic.engines import Term
from cellogic.tasks.formulas.constraints import Constraint
from cellogic.tasks.formulas.naming import names_in
from cellogic.tasks.formulas.rules import Rule

_MOST_MARGIN = 1000
_BLAME = 3  # times as far: which cell is at fault depends on whether the formulas of its neighbors hold
_ONE_RECORD = ("range", "real_dates", "allowed_values", "mutual_exclusion", "foreign_key")
_ADVICE = "Take that line out of the model's file, or run it on the table as one file."


def reach_of(tables: Sequence[str], rules: Sequence[Rule], constraints: Sequence[Constraint], gives: Gives) -> Reach:
    """The first table is the one in parts."""
    if not tables:
        raise NeedsWholeTable("it has no rule about a table.")
    table, margin = tables[0], 0
    for rule in rules:
        if rule.target.name != "column" or rule.target.args[0] != table:
            raise NeedsWholeTable(f"this rule is about no column of {table}: {rule.english}. {_ADVICE}")
        # One formula may read what another has filled in, so their distances add up.
        margin += max(_distances(rule.expression, table), default=0)
        if margin > _MOST_MARGIN:
            raise NeedsWholeTable(f"this rule reads a whole column or a far row: {rule.english}. {_ADVICE}")
    for each in constraints:
        if each.table != table:
            raise NeedsWholeTable(f"this rule is about another table than {table}: {each.english}. {_ADVICE}")
        if each.kind not in (*_ONE_RECORD, "ordered") or each.parent == table:
            raise NeedsWholeTable(f"this rule compares each row with all others: {each.english}. {_ADVICE}")
    return Reach(
        table,
        tuple(tables[1:]),
        margin=margin * (_BLAME if gives == "cells" else 1),
        ordered=tuple(each.columns[0] for each in constraints if each.kind == "ordered"),
        computed=tuple(rule.target.args[1] for rule in rules if rule.gives == "number"),
        gives=gives,
    )


def _distances(expression: object, table: str) -> Iterator[int]:
    match expression:
        case Term("column", _):
            yield 0 if expression.args[0] == table else _MOST_MARGIN + 1  # another table's row, by its position
        case Term("shifted", (name, shift)):
            yield abs(shift) + max(_distances(name, table), default=0)
        case Term("whole" | "fixed" | "total" | "line" | "cells" | "stretch" | "so_far", _):
            names = list(names_in(expression))
            is_elsewhere = all(name.name != "cells" and name.args[0] != table for name in names)
            yield 0 if is_elsewhere and expression.name in ("whole", "fixed") else _MOST_MARGIN + 1
        case Term(_, parts) | list(parts) | tuple(parts):
            for part in parts:
                yield from _distances(part, table)
