"""Learns the constraints of a workbook, and finds the cells that break them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.grammar import Grammar
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.constraints.fields import Broken, Field
from cellogic.tasks.formulas.constraints.templates import TEMPLATES

GRAMMAR: Grammar = {
    "<constraint>": [Term("constraint", "<atom>", "<condition>")],
    "<condition>": [Term(name, ["<atom>"], *template.parameters) for name, template in TEMPLATES.items()],
    "<direction>": ["ascending", "descending"],
}


@dataclass(frozen=True)
class Constraint:
    kind: str
    table: str
    columns: tuple[str, ...]
    parameters: tuple[Any, ...] = ()

    @classmethod
    def from_term(cls, term: Term) -> Self:
        table, condition = term.args
        own = cls(condition.name, table, tuple(condition.args[0]), condition.args[1:])
        is_uneven = own.parent is not None and len(own.parameters[1]) != len(own.columns)
        if len(own.columns) not in TEMPLATES[own.kind].columns or is_uneven:
            raise BadInput(f"{condition} has the wrong number of columns.")
        return own

    @property
    def condition(self) -> Term:
        return Term(self.kind, self.columns, *self.parameters)

    @property
    def parent(self) -> str | None:
        return str(self.parameters[0]) if self.kind == "foreign_key" else None

    @property
    def english(self) -> str:
        words = [", ".join(each) if isinstance(each, list | tuple) else each for each in self.parameters]
        template = TEMPLATES[self.kind].english
        if self.parameters[-1:] == (math.inf,):
            template = "{last} is at least {0}"
        columns = {"last": self.columns[-1], "others": ", ".join(self.columns[:-1]), "all": ", ".join(self.columns)}
        return f"In {self.table}, {template.format(*words, **columns)}"


@dataclass(frozen=True)
class Breach:
    constraint: Constraint
    table: Table
    position: int
    columns: tuple[Column, ...]  # the fault is in one of them, and most likely in the last
    expected: object = None


class _Fields:
    def __init__(self, tables: Mapping[str, Table], left_out: Mapping[Table, Lines]) -> None:
        self._tables, self._left_out, self._made = tables, left_out, dict[Column, Field]()

    def get(self, title: str, name: str) -> Field:
        table = self._tables[title]
        if (column := table.column(name)) not in self._made:
            kept = np.flatnonzero(~np.isin(table.lines, self._left_out.get(table, [])))
            self._made[column] = Field(table, column, kept)
        return self._made[column]

    def test(self, constraint: Constraint) -> tuple[list[Field], Broken]:
        fields, parameters = [self.get(constraint.table, name) for name in constraint.columns], constraint.parameters
        for field in fields if TEMPLATES[constraint.kind].needs_one_reading else ():
            field.column.require_unambiguous()
        if constraint.parent is not None:  # a parent that is left out is still there to refer to
            parent = self._tables[constraint.parent]
            parameters = ([Field(parent, parent.column(name), np.arange(len(parent))) for name in parameters[1]],)
        return fields, TEMPLATES[constraint.kind].test(fields, *parameters)


def learn_constraints(
    book: Workbook,
    left_out: Mapping[Table, Lines],
    may_explain: Callable[[Table, str], bool],
    may_read: Callable[[Table, str], bool],
    deadline: Deadline,
) -> list[Constraint]:
    """Those that hold, or nearly hold, and whose last column may be explained."""
    known, found = _Fields(book.tables, left_out), []
    for constraint in _candidates(book, known, lambda *column: may_read(*column) or may_explain(*column)):
        if deadline.passed:
            break
        if may_explain(book.tables[constraint.table], constraint.columns[-1]):
            fields, broken = known.test(constraint)
            if len(broken.at) <= max(1, TEMPLATES[constraint.kind].tolerance * len(fields[-1].filled)):
                found.append(constraint)
    implied = {replace(each, kind="all_different") for each in found if each.kind == "permutation"}
    return [each for each in found if each.kind != "all_different" or each not in implied]


def _candidates(book: Workbook, known: _Fields, may_use: Callable[[Table, str], bool]) -> Iterator[Constraint]:
    for title, table in book.tables.items():
        columns = [c for c in table.columns if may_use(table, c.name) and not c.ambiguity and c.kind != "empty"]
        fields = [field for column in columns if len((field := known.get(title, column.name)).filled)]
        for template in TEMPLATES.values():
            suited = [field for field in fields if template.kinds is None or field.column.kind in template.kinds]
            for chosen, parameters in template.propose(suited) if template.propose else ():
                yield Constraint(template.name, title, tuple(field.column.name for field in chosen), parameters)
    for key in book.schema.foreign_keys:
        sides = (key.child, key.child_columns), (key.parent, key.parent_columns)
        if not any(book.tables[title].column(name).ambiguity for title, names in sides for name in names):
            yield Constraint("foreign_key", key.child, key.child_columns, (key.parent, list(key.parent_columns)))


def breaches(
    constraints: Iterable[Constraint], tables: Mapping[str, Table], left_out: Mapping[Table, Lines]
) -> list[Breach]:
    """One for each wrong cell. Where a record breaks several constraints, the cell that most of them share is wrong."""
    known, by_record = _Fields(tables, left_out), defaultdict(list)
    for constraint in constraints:
        fields, broken = known.test(constraint)
        table, columns = fields[0].table, tuple(field.column for field in fields)
        expected = broken.expected or [None] * len(broken.at)
        for position, value in zip(fields[0].positions[broken.at].tolist(), expected, strict=True):
            by_record[table, position].append(Breach(constraint, table, position, columns, value))
    return [breach for together in by_record.values() for breach in _fewest(together)]


def _fewest(together: Sequence[Breach]) -> Iterator[Breach]:
    while together:
        shared = Counter(column for breach in together for column in breach.columns)
        culprit = max((breach.columns[-1] for breach in together), key=lambda column: (shared[column], column.line))
        own = [breach for breach in together if breach.columns[-1] is culprit]
        yield next((breach for breach in own if breach.expected is not None), own[0])
        together = [breach for breach in together if culprit not in breach.columns]
