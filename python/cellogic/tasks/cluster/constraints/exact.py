"""clingo assigns the open rows, beside those that are settled."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.cluster.constraints.hints import Balance, Density, Diameter, Hint, Link, OwnRules, Size, SoftLinks

_ENCODINGS = [f"cluster/{name}" for name in ("assignment", "links", "size", "balance", "diameter", "density")]
SCALE = 100  # costs are in hundredths, which keeps clingo's sums inside 32 bits
_LARGEST_SUM = 2**30


@dataclass(frozen=True)
class Problem:
    costs: Floats  # rows by clusters, none over 50
    allowed: Mask  # the same: a colored row is allowed in its own cluster only
    hints: Sequence[Hint]
    start: Lines | None = None  # the clustering from which the fewest rows are to move; -1 for a new row
    may_be_empty: bool = False  # whether a cluster may have no rows

    @property
    def k(self) -> int:
        return int(self.costs.shape[1])

    @property
    def moves(self) -> Mask:
        """Rows by clusters: whether the row would be moved to get there."""
        moves: Mask = np.zeros_like(self.allowed) if self.start is None else self.start[:, None] != np.arange(self.k)
        return moves

    @property
    def linked(self) -> list[int]:
        return [row for hint in self.hints if isinstance(hint, Link | SoftLinks) for row in hint.rows]

    @property
    def soft(self) -> SoftLinks | None:
        return next((hint for hint in self.hints if isinstance(hint, SoftLinks)), None)

    def price(self, labels: Lines) -> tuple[int, float]:
        rows = np.arange(len(labels))
        return int(self.moves[rows, labels].sum()), float(self.costs[rows, labels].sum())

    def is_met_by(self, labels: Lines) -> bool:
        is_allowed = self.allowed[np.arange(len(labels)), labels].all()
        return (
            bool(is_allowed)
            and (self.may_be_empty or len(np.unique(labels)) == self.k)
            and all(h.holds(labels, self.k) for h in self.hints)
        )


@dataclass(frozen=True)
class Assignment:
    labels: Lines
    optimal: bool
    cut_short: bool = False


def solved(
    problem: Problem,
    deadline: Deadline,
    settled: Lines | None = None,
    conflicts: int | None = None,
    *,
    persist: bool = False,
) -> Assignment | None:
    """The best assignment of the rows that are -1 in `settled`, or of all. `conflicts` bounds the search's effort.

    With `persist`, a search that has found nothing by then goes on until it has any answer, so that None is a proof.
    """
    labels = np.full(len(problem.costs), -1) if settled is None else settled.copy()
    options, limit = ["--opt-heuristic=sign"], [f"--solve-limit={conflicts}"] if conflicts else []
    rules = "\n".join(hint.source for hint in problem.hints if isinstance(hint, OwnRules))
    encodings = [*_ENCODINGS, *(["cluster/own_rules"] if rules else [])]
    if problem.soft:
        encodings.append("cluster/soft_links")
        options.append("--heuristic=Domain")
    found = solve(encodings, _facts(problem, labels), deadline, rules=rules, options=[*options, *limit])
    if persist and not found.best and not found.impossible:
        found = solve(encodings, _facts(problem, labels), deadline, rules=rules, options=[*options, "--models=1"])
    if found.best is None:
        return None
    for row, cluster in found.best.arguments("assigned"):
        labels[row] = cluster
    return Assignment(labels, found.optimal, found.cut_short)


def _facts(problem: Problem, settled: Lines) -> Iterator[Term]:
    rows, done = np.flatnonzero(settled < 0), settled >= 0
    sizes = np.bincount(settled[done], minlength=problem.k)
    yield from (Term("settled", cluster, size) for cluster, size in enumerate(sizes))
    if problem.may_be_empty:
        yield Term("may_be_empty")
    for row in rows:
        for cluster in np.flatnonzero(problem.allowed[row]):
            yield Term("option", row, cluster, round(SCALE * problem.costs[row, cluster]))
            if problem.start is not None and problem.start[row] != cluster:
                yield Term("moved", row, cluster)
    for number, hint in enumerate(problem.hints):
        match hint:
            case Link():
                yield from (Term("must_link", *pair) for pair in hint.together)
                yield from (Term("cannot_link", *pair) for pair in hint.apart)
            case SoftLinks():
                yield from _soft_facts(hint, problem, rows)
            case Size():
                yield Term("size", hint.least, hint.most)
            case Balance():
                yield from _balance_facts(number, hint, rows, settled, sizes)
            case Diameter() if not done.any():  # beside settled rows, windows see to it
                yield from _diameter_facts(number, hint)
            case OwnRules():
                yield from _cell_facts(hint.table)
            case Density():
                yield Term("density", number, hint.least)
                yield from (Term("alike", number, *pair) for pair in np.argwhere(hint.alike))


def _soft_facts(hint: SoftLinks, problem: Problem, rows: Lines) -> Iterator[Term]:
    yield Term("may_break", hint.may_break)
    for number, (pair, is_together, belief) in enumerate(zip(hint.pairs, hint.together, hint.beliefs, strict=True)):
        yield Term("together" if is_together else "apart", number, *pair, belief)
    cheapest = np.where(problem.allowed, problem.costs, np.inf).argmin(axis=1)
    yield from (Term("preferred", row, cheapest[row]) for row in rows)


def _cell_facts(table: Table) -> Iterator[Term]:
    """A whole number that clingo can hold is one. Any other value is its text, and a blank has no fact."""
    yield from (Term("sheet_row", row, line) for row, line in enumerate(table.lines))
    for column in table.columns:
        filled = column.values.notna().to_numpy()
        for line, value, number in zip(table.lines[filled], column.values[filled], column.numbers[filled], strict=True):
            is_whole = abs(number) < 2**31 and number == int(number)
            yield Term("cell", line, column.name, int(number) if is_whole else str(value))


def _balance_facts(number: int, hint: Balance, rows: Lines, settled: Lines, sizes: Lines) -> Iterator[Term]:
    room = _LARGEST_SUM // (2 * len(rows) + 2)
    for index, (has, share, sign) in enumerate(hint.bounds()):
        if share.denominator > room:  # rounded to the strict side
            share = Fraction((math.ceil if sign > 0 else math.floor)(share * room), room)
        top, bottom, bound = share.numerator, share.denominator, (number, index)
        yield from (Term("weight", bound, row, sign * (bottom * int(has[row]) - top)) for row in rows)
        counts = np.bincount(settled[(settled >= 0) & has], minlength=len(sizes))
        for cluster, (count, size) in enumerate(zip(counts.tolist(), sizes.tolist(), strict=True)):
            surplus = sign * (bottom * count - top * size)
            yield Term("surplus", bound, cluster, max(-_LARGEST_SUM, min(_LARGEST_SUM, surplus)))


def _diameter_facts(number: int, hint: Diameter) -> Iterator[Term]:
    rows = np.flatnonzero(~np.isnan(hint.values))
    values, ranks = np.unique(hint.values[rows], return_inverse=True)
    yield from (Term("rank", number, row, rank) for row, rank in zip(rows, ranks, strict=True))
    for rank, value in enumerate(values):
        if (higher := int(np.searchsorted(values - value, hint.most, "right"))) < len(values):
            yield Term("too_far", number, rank, higher)
