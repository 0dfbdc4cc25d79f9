"""Which cells are wrong, given the formulas that break. One wrong cell is one fault, however many formulas read it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, intersection
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.cells import ENDLESS, Cells, decimals
from cellogic.tasks.formulas.evidence import is_rounded_half
from cellogic.tasks.formulas.expressions import moved, references
from cellogic.tasks.formulas.rules import Bound, computed

_LONGEST_CHAIN = 20  # wrong cells in a row, in a column that reads its own previous cell
_SECANT_STEPS = 6


class Fault(NamedTuple):
    vector: Vector
    places: Lines
    expected: Cells
    formula: Bound | None  # None where a constraint said so


class Repairs:
    """The vectors as they would be with the faults so far put right."""

    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self.vectors: dict[Vector, Vector] = {}

    def add(self, fault: Fault) -> None:
        if len(fault.places):
            self.faults.append(fault)
            self.vectors[fault.vector] = self.with_cells(fault.vector, fault.places, fault.expected)

    def with_cells(self, vector: Vector, places: Lines, cells: Cells) -> Vector:
        old, offsets = self.vectors.get(vector, vector).padded, places - vector.band.places.start + 1
        chosen = np.arange(len(old))
        chosen[offsets[~cells.is_error]] = len(old) + np.flatnonzero(~cells.is_error)
        new = replace(cells, dates=None if old.dates is None else cells.is_number)
        return replace(vector, padded=Cells.joined([old, new])[chosen])

    def value(self, formula: Bound, places: Lines, trial: Mapping[Vector, Vector] | None = None) -> Cells:
        return computed(formula.rule, moved(formula.expression, {**self.vectors, **(trial or {})}), places)

    def bands(self, bands: Sequence[Band]) -> list[Band]:
        copies = [replace(band, vectors=[]) for band in bands]
        for band, copy in zip(bands, copies, strict=True):
            copy.vectors = [replace(self.vectors.get(vector, vector), band=copy) for vector in band.vectors]
        return copies


def blame(formulas: Sequence[Bound], suspects: Sequence[Fault] = ()) -> Repairs:
    """Each formula comes after those that it reads. `suspects` break constraints, and may lack an expected value."""
    repairs, broken = Repairs(), {}
    for formula in formulas:
        broken[formula.target] = _breaks(formula)
    unsolved: dict[Vector, list[int]] = defaultdict(list)
    for suspect in (each for each in suspects if each.vector not in broken):
        repairs.add(suspect)
        unsolved[suspect.vector] += suspect.places[suspect.expected.is_error].tolist()
    for vector, readers in _readers(formulas).items():
        if vector not in broken:
            _blame_input(vector, readers, broken, np.array(unsolved[vector], np.int64), repairs)
    for formula in formulas:
        _blame_target(formula, broken[formula.target], repairs)
    return repairs


def _breaks(formula: Bound) -> Lines:
    """A formula says nothing of a line with none of its inputs, such as a total, or of a 0 that stands for an error."""
    places = formula.places
    values = computed(formula.rule, formula.expression, places)
    stored = formula.target.at(places)
    is_excused = values.is_error & (~stored.is_number | (stored.numbers == 0))
    places = places[~(formula.rule.keeps(values, stored) | is_excused)]
    places = places[~is_rounded_half(formula.expression, places, formula.target.at(places))]
    terms = references(formula.expression)
    blanks = [v.at(places).blank for v, t in terms if t.name == "across" or t == Term("cell", v, 0)]
    broken: Lines = places[~np.all(blanks, axis=0)] if blanks else places
    return broken


def _holds(formula: Bound, values: Cells, places: Lines) -> Mask:
    return formula.rule.keeps(values, formula.target.at(places))


def _readers(formulas: Sequence[Bound]) -> dict[Vector, list[Bound]]:
    """The formulas that read each vector on their own record."""
    readers = defaultdict(list)
    for formula in formulas:
        own = (v for v, t in references(formula.expression) if t.name == "across" or t == Term("cell", v, 0))
        for vector in dict.fromkeys(own):
            if vector.band is formula.target.band:
                readers[vector].append(formula)
    return readers


def _blame_target(formula: Bound, places: Lines, repairs: Repairs) -> None:
    """A cell is right if it follows from what is stored, or from what should have been."""
    shifts = [t.args[1] for v, t in references(formula.expression) if v is formula.target and t.name == "cell"]
    for remaining in reversed(range(_LONGEST_CHAIN)):
        if not len(places):
            return
        values = repairs.value(formula, places)
        wrong = ~_holds(formula, values, places)
        waits = np.zeros(len(places), bool)
        for shift in shifts if remaining else ():
            waits |= np.isin(places + shift, places[wrong])
        repairs.add(Fault(formula.target, places[wrong & ~waits], values[wrong & ~waits], formula))
        places = places[wrong & waits]


def _blame_input(
    vector: Vector, readers: Sequence[Bound], broken: Mapping[Vector, Lines], suspected: Lines, repairs: Repairs
) -> None:
    """An input is wrong where one other value mends every formula that reads it, and two rules or more spoke of it."""
    places, votes = np.unique(np.concatenate([suspected, *(broken[f.target] for f in readers)]), return_counts=True)
    places = places[votes >= 2]
    for solved in readers:
        at = intersection(places, broken[solved.target])
        if len(at) and len(at := at[~_holds(solved, repairs.value(solved, at), at)]):
            cells = Cells.of_numbers(_solve(solved, vector, at, repairs))
            trial = {vector: repairs.with_cells(vector, at, cells)}
            mended = ~cells.is_error
            for formula in readers:
                mended &= _holds(formula, repairs.value(formula, at, trial), at) | formula.target.at(at).blank
            repairs.add(Fault(vector, at[mended], cells[mended], solved))
            places = difference(places, at[mended])


def _solve(formula: Bound, vector: Vector, places: Lines, repairs: Repairs) -> Floats:
    """The input's values that give the target's, by the secant method, with as many decimals as its others have."""
    wanted, usual = formula.target.at(places).numbers, vector.cells.numbers[vector.cells.is_number][:200]
    if not len(usual):
        return np.full(len(places), np.nan)

    def gap(values: Floats) -> Floats:
        trial = {vector: repairs.with_cells(vector, places, Cells.of_numbers(values))}
        return repairs.value(formula, places, trial).numbers - wanted

    with np.errstate(all="ignore"):
        old = np.full(len(places), np.median(usual) or 1.0)
        new, old_gap = old * 1.25, gap(old)
        for _ in range(_SECANT_STEPS):
            new_gap = gap(new)
            step = np.where(new_gap == old_gap, 0, new_gap * (new - old) / (new_gap - old_gap))
            old, old_gap, new = new, new_gap, new - step
    shown = int(np.quantile(decimals(usual), 0.9, method="higher"))
    solved: Floats = new if shown >= ENDLESS else new.round(shown)
    return solved
