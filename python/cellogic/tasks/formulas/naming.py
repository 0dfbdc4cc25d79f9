"""Formulas with names in place of vectors, so that they can be saved and found again in a file with other rows.

column(Table, Name)         a column, by its header
total(Table, Name, Line)    a cell under that column, so many lines past the last record
line(Table, Which)          a whole record as a vector: label(Text), number(N) from the top, or under(N)
cells(Sheet, Way, Line, First)      a list that lies in no table
stretch(Name, Start, Stop, Size)    a part of another, counted from its first record and from its last
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.core.grammar import Grammar
from cellogic.engines import Term, Text
from cellogic.tasks.formulas import operators as _declared  # noqa: F401
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.expressions import OPERATORS, Expression, cell, is_torn

_NAMES = ("column", "total", "line", "cells", "stretch")
_MOST_ARGUMENTS = 255  # of a spreadsheet's function
_FAR = range(-(2**21), 2**21)


def _operator_patterns() -> Iterator[Term]:
    for name, operator in OPERATORS.items():
        named = max((n + 1 for n in range(10) if f"{{{n}}}" in operator.excel), default=0)
        counts = range(1, _MOST_ARGUMENTS + 1) if "{all}" in operator.excel else [named]
        yield from (Term(name, *["<expression>"] * count) for count in counts)


EXPRESSION_GRAMMAR: Grammar = {
    "<name>": [
        Term("column", "<atom>", "<atom>"),
        Term("total", "<atom>", "<atom>", _FAR),
        Term("line", "<atom>", "<which>"),
        Term("cells", "<atom>", "<way>", _FAR, _FAR),
        Term("stretch", "<name>", _FAR, _FAR, "<size>"),
    ],
    "<which>": [Term("label", "<atom>"), Term("number", _FAR), Term("under", _FAR)],
    "<way>": ["down", "across"],
    "<size>": ["any", _FAR],
    "<expression>": [
        "<number>",
        "<string>",
        "<name>",
        Term("shifted", "<name>", _FAR),
        Term("fixed", "<name>", "<place>"),
        Term("across", ["<name>"]),
        Term("whole", "<name>"),
        Term("so_far", "<name>"),
        *_operator_patterns(),
    ],
    "<place>": [Term("number", _FAR), Term("under", _FAR)],
}


class Missing(BadInput):
    """The workbook has nothing of this name."""

    def __init__(self, name: Term, message: str = "") -> None:
        super().__init__(message or f"The workbook has no {name}.")
        self.name = name


def names_in(term: object) -> Iterator[Term]:
    """The names that a saved formula reads."""
    if isinstance(term, Term) and term.name in _NAMES and term.name != "stretch":
        yield term
    elif isinstance(term, Term | list | tuple):
        for part in term.args if isinstance(term, Term) else term:
            yield from names_in(part)


class Directory:
    """The vectors of a workbook by name. `tables` says which table stands for each that a model names."""

    def __init__(self, bands: Sequence[Band], tables: Mapping[str, Table] | None = None) -> None:
        self.bands, self._tables = bands, tables or {}
        self._parts: dict[tuple[Band, range], Band] = {}
        self._main: dict[Table, Band] = {}
        for band in bands:
            if band.table.columns and band.by_row == band.table.by_row:
                self._main.setdefault(band.table, band)

    def band_of(self, table: Table) -> Band | None:
        return self._main.get(table)

    @cached_property
    def _names(self) -> dict[Vector, Term]:
        return {v: name for band in self.bands for v, name in zip(band.vectors, self._named(band), strict=True)}

    @cached_property
    def _vectors(self) -> dict[Term, Vector]:
        return {name: vector for vector, name in reversed(self._names.items())}

    def _named(self, band: Band) -> Iterator[Term]:
        table, main = band.table, self._main.get(band.table)
        labels = [next((text for text in v.cells[:3].every_text if text), None) for v in band.vectors]
        counts, headers = Counter(labels), {column.line: column.name for column in table.columns}
        for vector, label in zip(band.vectors, labels, strict=True):
            if band is main:
                yield Term("column", table.name, vector.name)
            elif main and band.by_row != main.by_row:
                which = _place(main, vector.line)
                is_labelled = which.name == "number" and label and counts[label] == 1
                yield Term("line", table.name, Term("label", label) if is_labelled else which)
            elif main and len(band.places) == 1 and vector.line in headers:
                yield Term("total", table.name, headers[vector.line], band.places.start - _ends(main)[1])
            else:
                yield Term("cells", band.sheet, "across" if band.by_row else "down", vector.line, band.places.start)

    def name(self, vector: Vector) -> Term:
        if vector in self._names:
            return self._names[vector]
        part = vector.band
        for band in self.bands:
            is_around = band.places.start <= part.places.start and part.places.stop <= band.places.stop
            if (band.table, band.by_row) == (part.table, part.by_row) and is_around:
                for whole in (other for other in band.vectors if other.line == vector.line):
                    first, last = _ends(band)
                    start, stop = part.places.start - first, part.places.stop - 1 - last
                    size = "any" if start <= 0 <= stop else len(band.places)
                    return Term("stretch", self._names[whole], start, stop, size)
        return Term("cells", part.sheet, "across" if part.by_row else "down", vector.line, part.places.start)

    def vector(self, name: Term) -> Vector:
        if name.name == "stretch":
            return self._stretch(name)
        own, table = name, self._tables.get(name.args[0])
        if table is not None and name.name != "cells":
            own = Term(name.name, table.name, *name.args[1:])
        if own not in self._vectors and table is not None and name.name in ("column", "total"):
            try:
                own = Term(name.name, table.name, table.column(name.args[1]).name, *name.args[2:])
            except BadInput as refusal:
                raise Missing(name, str(refusal)) from None
        if own not in self._vectors:
            is_empty = name.name == "column"
            raise Missing(name, f"Column {own.args[1]!r} of {own.args[0]!r} is empty or ambiguous." if is_empty else "")
        return self._vectors[own]

    def _stretch(self, name: Term) -> Vector:
        whole, (_, start, stop, size) = self.vector(name.args[0]), name.args
        band, (first, last) = whole.band, _ends(whole.band)
        places = range(max(first + start, band.places.start), min(last + stop + 1, band.places.stop))
        if size in ("any", len(band.places)) and places:
            if (band, places) not in self._parts:
                self._parts[band, places] = band.part(places)
            for vector in self._parts[band, places].vectors:
                if vector.line == whole.line:
                    return vector
        raise Missing(name)

    def saved(self, expression: Expression, band: Band) -> object:
        """The formula of a vector of this band, in the form of the grammar."""
        if isinstance(expression, str):
            return Text(expression)
        if not isinstance(expression, Term):
            return int(expression) if float(expression).is_integer() and abs(expression) < 1e15 else float(expression)
        match expression.name, expression.args:
            case "cell", (vector, shift):
                shift = int(shift) + band.places.start - vector.band.places.start
                return Term("shifted", self.name(vector), shift) if shift else self.name(vector)
            case "fixed", (vector, place):
                return Term("fixed", self.name(vector), _place(vector.band, int(place)))
            case "across", (vectors,):
                return Term("across", [self.name(vector) for vector in vectors])
            case (("whole" | "so_far"), (vector,)):
                return Term(expression.name, self.name(vector))
        return Term(expression.name, *(self.saved(argument, band) for argument in expression.args))

    def bound(self, saved: object, band: Band) -> Expression:
        """The way back from `saved`."""
        if not isinstance(saved, Term):
            return str.__str__(saved) if isinstance(saved, str) else float(saved)  # type: ignore[arg-type]
        match ("shifted", (saved, 0)) if saved.name in _NAMES else (saved.name, saved.args):
            case "shifted", (name, shift):
                vector = self.vector(name)
                return Term("cell", vector, shift + vector.band.places.start - band.places.start)
            case "fixed", (name, place):
                vector = self.vector(name)
                first, last = _ends(vector.band)
                return Term("fixed", vector, place.args[0] + (last if place.name == "under" else first - 1))
            case "across", (names,):
                if not names:
                    raise Missing(saved)
                return Term("across", tuple(sorted(map(self.vector, names), key=lambda vector: vector.line)))
            case (("whole" | "so_far"), (name,)):
                return Term(saved.name, self.vector(name))
        arguments: list[Expression] = []
        for argument in (self.bound(each, band) for each in saved.args):
            if isinstance(argument, Term) and is_torn(argument) and "{all}" in OPERATORS[saved.name].excel:
                arguments += map(cell, argument.args[0])
            else:
                arguments.append(argument)
        return Term(saved.name, *arguments)


def _ends(band: Band) -> tuple[int, int]:
    """The first and last record, whatever rows the sketch left out."""
    table = band.table
    if table.columns and band.by_row == table.by_row and len(lines := table.lines[table.lines < band.places.stop]):
        return max(int(lines[0]), band.places.start), int(lines[-1])
    return band.places.start, band.places.stop - 1


def _place(band: Band, place: int) -> Term:
    first, last = _ends(band)
    return Term("under", place - last) if place > last else Term("number", place - first + 1)
