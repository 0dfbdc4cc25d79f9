"""Lookups in which a key picks the column by its header: the cell just above it."""

import re
from typing import Any

import numpy as np

from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import Range, operator
from cellogic.tasks.formulas.operators.matching import Coding, errors, first_places, is_unsafe, where_sure

_RANGE = re.compile(r"(.*?)\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)", re.DOTALL)


class _Block(str):
    """Excel text that may also name {block} and {headers}: the columns of argument 0 on the rows of argument 1."""

    def format(self, /, *parts: Any, **named: Any) -> str:
        (sheet, left, _, right, _), (_, _, top, _, bottom) = (_RANGE.split(part)[1:6] for part in parts[:2])
        block = f"{sheet}${left}${top}:${right}${bottom}"
        headers = f"{sheet}${left}${int(top) - 1}:${right}${int(top) - 1}"
        return super().format(*parts, **named, block=block, headers=headers)


def headers(vectors: list[Vector]) -> Cells:
    return Cells.joined([vector.padded[:1] for vector in vectors])


def _columns(row: list[Cells], first: Range) -> list[Vector]:
    """The vectors of the row's range, or none if next month's file has them in another order."""
    band = first.vector.band
    columns = band.vectors[band.vectors.index(first.vector) :][: len(row)]
    is_solid = columns[-1].line - columns[0].line == len(columns) - 1 == len(row) - 1
    return columns if is_solid and not band.by_row and band.places.start > 1 else []


def _picked(columns: list[Cells], which: Any) -> Cells:
    picked = errors(len(which))
    for at in np.unique(which[which >= 0]):
        picked = columns[at].where(which == at, picked)
    return picked


@operator("pick", _Block("INDEX({0},MATCH({2},{headers},0))"), "the one of {0} that is headed {2}", 0)
def pick(row: list[Cells], first: Range, name: Cells) -> Cells:
    if not (columns := _columns(row, first)):
        return errors(len(name))
    names = headers(columns)
    return where_sure(
        lambda code: _picked(row, first_places(code(name), code(names))), is_unsafe(name, names) | name.blank
    )


@operator(
    "two_way_lookup",
    _Block("INDEX({block},MATCH({3},{2},0),MATCH({4},{headers},0))"),
    "look up {3} in {2} and take the one of {0} that is headed {4}",
    0,
)
def two_way_lookup(row: list[Cells], first: Range, keys: Range, key: Cells, name: Cells) -> Cells:
    if not (columns := _columns(row, first)):
        return errors(len(name))
    names, among = headers(columns), keys.vector.cells

    def compute(code: Coding) -> Cells:
        places = first_places(code(key), code(among))
        which = np.where(places >= 0, first_places(code(name), code(names)), -1)
        return _picked([column.cells[places] for column in columns], which)

    return where_sure(compute, is_unsafe(name, names) | is_unsafe(key, among) | name.blank | key.blank)
