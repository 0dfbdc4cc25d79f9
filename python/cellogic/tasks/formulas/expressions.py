"""Formulas as terms: their value, their Excel text, their English and their cost, each from one table of operators.

An expression is a number, a text, or a Term. These Terms refer to cells, and any other names an operator:

    cell(Vector, Shift)     the vector's cell at the formula's own place plus Shift
    fixed(Vector, Place)    one cell, the same for every place
    across(Vectors)         the cells of adjacent vectors at the formula's own place: a range
    whole(Vector)           all the vector's cells: an absolute range
    so_far(Vector)          the vector from its first cell to the formula's own place: a range
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellogic.cells.address import column_letters
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells, constant, digits

Expression = Term | float | str

CALL, UNARY, POWER, PRODUCT, SUM, JOIN, COMPARISON = range(7)  # how loosely each binds in Excel
_REFERENCES = ("cell", "fixed", "across", "whole", "so_far")


@dataclass(frozen=True)
class Operator:
    """`compute` gets Cells for a value, a list of Cells for `across`, and a Range for `whole` and `so_far`."""

    name: str
    excel: str  # a template such as "ROUND({0},{1})"; "{all}" is every argument, with commas
    english: str
    bits: float  # minus the binary logarithm of how often it is used
    compute: Callable[..., Cells]
    binding: int = CALL


@dataclass(frozen=True)
class Range:
    vector: Vector
    stops: Lines | None = None  # for `so_far`: how many of the vector's cells each place takes in


OPERATORS: dict[str, Operator] = {}


def operator(
    name: str, excel: str, english: str, bits: float, binding: int = CALL
) -> Callable[[Callable[..., Cells]], Callable[..., Cells]]:
    """Declares the decorated function as the one definition of an operator."""

    def declare(compute: Callable[..., Cells]) -> Callable[..., Cells]:
        OPERATORS[name] = Operator(name, excel, english, bits, compute, binding)
        return compute

    return declare


def cell(vector: Vector, shift: int = 0) -> Term:
    return Term("cell", vector, shift)


def evaluate(expression: Expression, places: Lines) -> Cells:
    """The formula's value at these places. As in a spreadsheet, a formula that gives a blank cell gives 0."""
    with np.errstate(all="ignore"):
        value: Cells = _value(expression, places)
    return value.where(~value.blank, constant(0, len(places))) if value.blank.any() else value


def _value(expression: Expression, places: Lines) -> Any:
    if not isinstance(expression, Term):
        return constant(expression, len(places))
    match expression.name, expression.args:
        case "cell", (vector, shift):
            return vector.at(places + shift)
        case "fixed", (vector, place):
            return vector.at(np.full(len(places), place))
        case "across", (vectors,):
            return [vector.at(places) for vector in vectors]
        case "whole", (vector,):
            return Range(vector)
        case "so_far", (vector,):
            return Range(vector, places - vector.band.places.start + 1)
    return OPERATORS[expression.name].compute(*(_value(argument, places) for argument in expression.args))


def references(expression: Expression) -> Iterator[tuple[Vector, Term]]:
    """Each vector that the formula reads, with the term that refers to it."""
    if isinstance(expression, Term) and expression.name in _REFERENCES:
        first = expression.args[0]
        yield from ((vector, expression) for vector in (first if expression.name == "across" else [first]))
    elif isinstance(expression, Term):
        for argument in expression.args:
            yield from references(argument)


def moved(expression: Expression, homes: Mapping[Vector, Vector]) -> Expression:
    """The same formula on other vectors. One that has no other home stays."""

    def swapped(part: object) -> object:
        if isinstance(part, Term):
            return Term(part.name, *map(swapped, part.args))
        if isinstance(part, tuple | list):
            return tuple(map(swapped, part))
        return homes.get(part, part) if isinstance(part, Vector) else part

    return Term(expression.name, *map(swapped, expression.args)) if isinstance(expression, Term) else expression


def is_torn(reference: Term) -> bool:
    """Whether other vectors stand between those of a range, which would take them in too."""
    vectors: Sequence[Vector] = reference.args[0] if reference.name == "across" else []
    lines = range(vectors[0].line, vectors[-1].line + 1) if vectors else range(0)
    return bool(vectors) and sum(other.line in lines for other in vectors[0].band.vectors) != len(vectors)


def operators_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Term) and expression.name not in _REFERENCES:
        yield expression.name
        for argument in expression.args:
            yield from operators_in(argument)


def numbers_in(expression: Expression) -> Iterator[float]:
    if isinstance(expression, Term) and expression.name not in _REFERENCES:
        for argument in expression.args:
            yield from numbers_in(argument)
    elif not isinstance(expression, Term | str):
        yield expression


def bits(expression: Expression, target: Vector) -> float:
    """How long the formula is to describe, and so how many others were as likely to be tried."""
    if isinstance(expression, str):
        return 2 + 1.5 * min(len(expression), 8)
    if not isinstance(expression, Term):
        return 1.5 if expression in (0, 1) else 2 + 3.3 * digits(expression)
    if expression.name not in _REFERENCES:
        return OPERATORS[expression.name].bits + sum(bits(argument, target) for argument in expression.args)
    if expression.name == "across":
        first, last = expression.args[0][0], expression.args[0][-1]
        is_hollow = (
            len(expression.args[0]) == 2 and last.line - first.line > 1
        )  # two cells apart are seldom made a range
        return 1 + 2 * is_hollow + _vector_bits(first, target) / 2 + _vector_bits(last, target)
    shift = expression.args[1] if expression.name == "cell" else 0
    if shift and (other := expression.args[0].band) is not target.band:
        # Two lists mostly start together, wherever each stands.
        shift = min(abs(shift), abs(target.band.places.start + shift - other.places.start))
    extra = 6 if expression.name == "fixed" else 2 * math.log2(1 + abs(shift))
    extra += bool(shift) and expression.args[0] is not target
    return extra + _vector_bits(expression.args[0], target)


def _vector_bits(vector: Vector, target: Vector) -> float:
    if vector.band is not target.band:
        return 3 + math.log2(len(vector.band.vectors))
    # Formulas mostly read what stands just before them.
    distance = target.line - vector.line
    return 1 + math.log2(max(1, abs(distance))) + (1.5 if distance < 0 else 0)


def excel(expression: Expression, target: Vector, place: int) -> str:
    """The formula, with its "=", as it stands at one place of the target."""

    def reference(term: Term) -> str:
        vector = term.args[0][0] if term.name == "across" else term.args[0]
        first, last = vector.band.places.start, vector.band.places.stop - 1
        match term.name, term.args:
            case "cell", (_, shift):
                cells = _a1(vector, place + shift)
            case "fixed", (_, own):
                cells = _a1(vector, own, "$")
            case "across", (vectors,):
                cells = f"{_a1(vector, place)}:{_a1(vectors[-1], place)}"
            case "whole", _:
                # A total under its own column is written so that it can be dragged along the line.
                is_foot = len(target.band.places) == 1 and len(list(references(expression))) == 1
                mark = "" if is_foot and vector.line == target.line else "$"
                cells = f"{_a1(vector, first, mark)}:{_a1(vector, last, mark)}"
            case _:
                cells = f"{_a1(vector, first, '$')}:{_a1(vector, place)}"
        quoted = "'" + vector.band.sheet.replace("'", "''") + "'!"
        return cells if vector.band.sheet == target.band.sheet else quoted + cells

    return "=" + _written(expression, reference, lambda operator: operator.excel)


def english(expression: Expression, target: Vector) -> str:
    def reference(term: Term) -> str:
        def name(vector: Vector) -> str:
            is_near = vector.band.table is target.band.table
            return vector.name if is_near else f"{vector.name} of {vector.band.table.name}"

        match term.name, term.args:
            case "cell", (vector, shift):
                if not shift or vector.band is not target.band:
                    return name(vector)
                if abs(shift) == 1:
                    return f"the {'previous' if shift < 0 else 'next'} {name(vector)}"
                unit = "columns" if target.band.by_row else "rows"
                return f"{name(vector)} {abs(shift)} {unit} {'earlier' if shift < 0 else 'later'}"
            case "fixed", (vector, place):
                return f"cell {_a1(vector, place)}"
            case "across", (vectors,):
                return f"{name(vectors[0])} to {name(vectors[-1])}"
            case "so_far", (vector,):
                return f"{name(vector)} so far"
        return f"all {name(term.args[0])}"

    return _written(expression, reference, lambda operator: operator.english)


def _a1(vector: Vector, place: int, mark: str = "") -> str:
    row, column = vector.position(place)
    return f"{mark}{column_letters(column)}{mark}{row}"


def _written(expression: Expression, reference: Callable[[Term], str], template: Callable[[Operator], str]) -> str:
    if isinstance(expression, str):
        return '"' + expression.replace('"', '""') + '"'
    if not isinstance(expression, Term):
        return f"{expression:.15g}".upper()
    if expression.name in _REFERENCES:
        return reference(expression)
    own = OPERATORS[expression.name]
    parts: Sequence[str] = [
        f"({text})" if _needs_brackets(own, argument, number) else text
        for number, argument in enumerate(expression.args)
        for text in [_written(argument, reference, template)]
    ]
    return template(own).format(*parts, all=",".join(parts))


def _needs_brackets(outer: Operator, argument: Expression, number: int) -> bool:
    if outer.binding == CALL or not isinstance(argument, Term) or argument.name not in OPERATORS:
        return False
    inner = OPERATORS[argument.name].binding
    return inner > outer.binding or (inner == outer.binding and number > 0)
