"""A formula that computes one row from others has few cells to go by, and very many were tried. Its price."""

import math

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression, operators_in, references
from cellogic.tasks.formulas.records import TOTAL_WORD

_OWN_SHARE = 1e-3  # of a column's size: one that differs less from a blend of others is that blend, rounded


def tried_bits(target: Vector, expression: Expression, length: float) -> float:
    """Each row is one more chance of a coincidence. Where rows have no names, so is each choice of a row to read."""
    if not target.band.by_row:
        return 0.0
    choices = min(length / 8, 2)
    if _is_unexpected(target, expression) and not target.cells.is_text.any():
        terms = {term for _, term in references(expression)}
        choices = 1 + sum(2 if term.name == "across" else 1 for term in terms)
    return choices * math.log2(len(target.band.vectors))


def telling_places(target: Vector, expression: Expression, places: Lines) -> Lines:
    """Without the columns that are blends of earlier ones: rows that add up in A and B must add up in A + B too."""
    if not _is_unexpected(target, expression):
        return places
    rows = np.array([vector.at(places).numbers for vector in target.band.vectors])
    rows = rows[np.isfinite(rows).all(axis=1) & rows.any(axis=1)]
    if len(rows) <= 2 * len(places):  # in so few rows, any column is nearly a blend
        return places
    rows /= np.abs(rows).max(axis=1, keepdims=True)
    own = np.abs(np.diagonal(np.linalg.qr(rows, mode="r")))
    telling: Lines = places[own >= _OWN_SHARE * np.linalg.norm(rows, axis=0)]
    return telling


def _is_unexpected(target: Vector, expression: Expression) -> bool:
    """Whether it computes a record from others. A total is expected: by its label, or under what it sums."""
    band = target.band
    if not band.by_row or band.table.by_row or target.line not in band.table.lines:
        return False
    if any(text and TOTAL_WORD.search(text) for text in target.cells.every_text):
        return False
    lines = {vector.line for vector, _ in references(expression)}
    return not (list(operators_in(expression)) == ["sum"] and target.line - 1 in lines)
