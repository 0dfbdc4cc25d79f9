"""The cells that formulas write and read. Bands overlap, so only here is it sure that no cell depends on itself."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.lines import intersection
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.existing import may_be_read
from cellogic.tasks.formulas.expressions import references

_CIRCULAR = "it may form a circle with formulas that are already there"
_EXISTING = "the formulas that are already there"  # one node for all, since we know only which columns they read


class Lanes:
    """Numbers vectors, so that those of different bands that share their cells share a number."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, bool, int], list[tuple[range, int]]] = defaultdict(list)
        self._count = 0

    def of(self, vector: Vector) -> int:
        own, seen = vector.band.places, self._seen[vector.band.sheet, vector.band.by_row, vector.line]
        for places, number in seen:
            if places.start < own.stop and own.start < places.stop:
                return number
        self._count += 1
        seen.append((own, self._count))
        return self._count


class _Read(NamedTuple):
    vector: Vector
    term: Term
    places: Lines


def without_overlaps(fits: Sequence[Fit]) -> list[Fit]:
    """Each cell goes to the first formula that gives it, and to none if it has one. One that loses most is out."""
    taken: dict[str, list[Fit]] = defaultdict(list)
    kept = []
    for fit in fits:
        lost = np.zeros(len(fit.holds), bool)
        for other in taken[fit.target.band.sheet]:
            if len(shared := _crossing(fit.target, other)):
                lost |= np.isin(fit.holds, shared)
        if 2 * lost.sum() <= len(lost):
            taken[fit.target.band.sheet].append(fit)
            kept.append(replace(fit, holds=fit.holds[~lost]))
    return kept


def without_circles(fits: Sequence[Fit]) -> list[Fit]:
    """Leaves out the last formula of each circle. One that may close a circle with the file's own becomes a doubt."""
    written = [replace(fit, holds=fit.holds[~np.isin(fit.holds, fit.target.live)]) for fit in fits]
    written = [fit for fit in written if len(fit.holds) or len(fit.breaks)]
    while circle := _circle([fit for fit in written if len(fit.holds) and not fit.doubt]):
        last = max((node for node in circle if isinstance(node, Fit)), key=written.index)
        doubted = [replace(last, doubt=_CIRCULAR)] if _EXISTING in circle else []
        written = [fit for fit in written if fit is not last] + doubted
    return written


def _crossing(vector: Vector, fit: Fit) -> Lines:
    """The places of a vector, on the formula's own sheet, at which the formula is written."""
    if vector.band.by_row == fit.target.band.by_row:
        return fit.holds if vector.line == fit.target.line else fit.holds[:0]
    at = int(fit.holds.searchsorted(vector.line))
    return np.array([fit.target.line]) if at < len(fit.holds) and fit.holds[at] == vector.line else fit.holds[:0]


def _reads(fit: Fit) -> Iterator[_Read]:
    for vector, term in references(fit.expression):
        places = vector.band.places
        match term.name:
            case "cell":
                yield _Read(vector, term, fit.holds + term.args[1])
            case "across":
                yield _Read(vector, term, fit.holds)
            case "fixed":
                yield _Read(vector, term, np.array([term.args[1]]))
            case _:
                yield _Read(vector, term, np.arange(places.start, places.stop))


def _circle(fits: Sequence[Fit]) -> list[Fit | str]:
    """The formulas of some circle of cells, if there is one. Cells are looked at only where formulas form a circle."""
    needs: dict[Fit | str, set[Fit | str]] = {fit: set() for fit in fits}
    # The needs that the choice of formulas, which orders the vectors of a band, has not seen to.
    unsettled: set[tuple[Fit, Fit | str]] = set()
    for fit in fits:
        for vector, term, places in _reads(fit):
            if len(vector.live) and np.isin(vector.live, places).any():
                needs[fit].add(_EXISTING)
                unsettled.add((fit, _EXISTING))
            is_behind = term.name in ("across", "so_far") or (term.name == "cell" and term.args[1] <= 0)
            for other in fits:
                shared = _crossing(vector, other) if other.target.band.sheet == vector.band.sheet else places[:0]
                if len(shared) and shared[0] <= places[-1] and places[0] <= shared[-1]:
                    needs[fit].add(other)
                    if not (is_behind and vector.band is fit.target.band is other.target.band):
                        unsettled.add((fit, other))
    if any(_EXISTING in needed for needed in needs.values()):
        needs[_EXISTING] = {fit for fit in fits if _may_be_read(fit)}
    while ends := {node for node, needed in needs.items() if not needed} | (
        needs.keys() - set().union(*needs.values())
    ):
        needs = {node: needed - ends for node, needed in needs.items() if node not in ends}
    if not any(fit in needs and other in needs for fit, other in unsettled):
        return []
    return _circle_of_cells([fit for fit in fits if fit in needs], needs.get(_EXISTING, set()))


def _may_be_read(fit: Fit) -> bool:
    band = fit.target.band
    return may_be_read(band.book, band.sheet, fit.holds.tolist() if band.by_row else [fit.target.line])


def _circle_of_cells(fits: Sequence[Fit], read_by_existing: set[Fit | str]) -> list[Fit | str]:
    def address(vector: Vector, place: int) -> Hashable:
        return vector.band.sheet, *vector.position(place)

    graph: TopologicalSorter[Hashable] = TopologicalSorter()
    writers: dict[Hashable, Fit | str] = {_EXISTING: _EXISTING}
    for fit in fits:
        cells = [address(fit.target, place) for place in fit.holds.tolist()]
        writers |= dict.fromkeys(cells, fit)
        graph.add(_EXISTING, *(cells if fit in read_by_existing else ()))
        for vector, term, places in _reads(fit):
            for place in intersection(vector.live, places).tolist():
                graph.add(address(vector, place), _EXISTING)
            sources = [address(vector, place) for place in places.tolist()]
            if term.name == "so_far":  # a node for each beginning of the range keeps the graph linear
                for place, source in zip(places.tolist(), sources, strict=True):
                    graph.add((term, place), source, (term, place - 1))
                sources = [(term, place) for place in fit.holds.tolist()]
            elif term.name in ("whole", "fixed"):
                graph.add(term, *sources)
                sources = [term] * len(cells)
            for cell, source in zip(cells, sources, strict=True):
                graph.add(cell, source)
    try:
        graph.prepare()
    except CycleError as error:
        return [writers[node] for node in error.args[1] if node in writers]
    return []
