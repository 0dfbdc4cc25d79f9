"""The verb."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cellogic.cells.arguments import Names, check_share, check_whole
from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput, Conflict, NoProgram, OutOfTime
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.knowledge import predicate_names
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.report import with_rest
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.outliers.answer import VERB, Flagged, answer
from cellogic.tasks.outliers.axes import axis_of
from cellogic.tasks.outliers.counting import Crowd
from cellogic.tasks.outliers.model import MOST_NEIGHBORS, Outliers
from cellogic.tasks.outliers.problem import Description, Problem
from cellogic.tasks.outliers.relaxing import is_convincing, is_wide, relaxed, usual_width
from cellogic.tasks.outliers.rule import Neighborhood, listed
from cellogic.tasks.outliers.search import MOST_ROWS_SEARCHED, describe
from cellogic.tasks.patterns.sketch import read_request

_LISTED = 8  # rows that a message names


def outliers(
    data: Data,
    *,
    abnormal: Iterable[int] | None = None,
    inputs: Names = None,
    budget: int | None = None,
    subspaces: int | None = None,
    max_columns: int | None = None,
    max_neighbors: int = 50,
    column_cost: float = 0.2,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Flagged[Outliers]:
    """Find the columns and the radius within which every red row has few neighbors, and every other row many.

    `abnormal` says the same as red, by sheet rows, and `inputs` the same as green columns. Up to `budget` normal rows
    may be set aside, and become doubts. With `subspaces=2`, a red row needs to stand apart in one of two sets of
    columns. A set has up to `max_columns`, and neighbors are counted up to `max_neighbors`. The widest gap wins, but
    each column must widen it by the share `column_cost`. A limit that is not given is eased if there is hardly a gap.

    >>> import pandas as pd
    >>> cars = pd.DataFrame({"seats": [2, 5, 4, 5, 4], "litres": [6.1, 6.4, 19.0, 5.8, 6.0]})
    >>> outliers(cars, abnormal=[4]).frame["apart in"].tolist()
    ['litres']
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    check_whole("budget", budget, 0, optional=True)
    check_whole("subspaces", subspaces, 1, 2, optional=True)
    check_whole("max_columns", max_columns, 1, optional=True)
    check_whole("max_neighbors", max_neighbors, 1, MOST_NEIGHBORS)
    check_share("column_cost", column_cost)
    request = read_request(book, VERB, table, inputs, (), abnormal)
    found, red = request.table, request.red
    normal = np.setdiff1d(np.arange(len(found)), red, assume_unique=True)
    if not len(red):
        raise BadInput(f"No row of {found.name!r} is red. Color the abnormal rows red, or name them with abnormal=.")
    if len(normal) < (budget or 0) + 2:
        raise BadInput(f"Table {found.name!r} needs at least two rows that are neither red nor within the budget.")

    features, notes = request.testable()
    axes = [axis_of(feature, found.column(feature.column), normal) for feature in features]
    columns = {axis.column: found.column(axis.column) for axis in axes}
    points = np.column_stack([axis.coordinates(columns[axis.column]) for axis in axes])
    widest = min(len(axes), max_columns or usual_width(len(axes)))
    most = min(max_neighbors, len(normal) - 1)
    problem = Problem(points[normal], points[red], most, widest, budget or 0, subspaces or 1, column_cost)

    best, unsure = describe(problem, deadline), None
    if not best or (best.status != "cut short" and not is_wide(problem, best)):
        is_open = {"subspaces": subspaces is None, "budget": budget is None, "width": max_columns is None}
        try:
            for eased, each in relaxed(problem, deadline, **is_open):
                if not is_convincing(eased, each):
                    unsure = unsure or (eased, each)
                elif not best or is_wide(eased, each):
                    problem, best = eased, each
                    if is_wide(eased, each):
                        break
        except OutOfTime:
            if not best:
                raise
            best = replace(best, status="cut short")
    if not best:
        raise _refusal(found, red, normal, problem, list(columns), unsure)

    parts = [
        Neighborhood(tuple(axes[n] for n in subspace), radius, Crowd.of(problem.normal[:, subspace]))
        for subspace, radius in best.radii.items()
    ]
    names = predicate_names(book)[found.name], Signature.of(found)
    model = Outliers(*names, parts, best.few, best.many, found.lines[red].tolist(), len(best.aside))
    model, counts, unlike = _summarized(model, [points[:, subspace] for subspace in best.radii])
    if len(unlike):
        notes.append(f"The model keeps a grid, not the rows. Applied here, {_rows(found, unlike)} judged otherwise.")
    notes = [f"{found.name}: {_rows(found, red)} given as abnormal.", *notes, *_notes(problem, best)]
    used = {name: columns[name] for name in model.columns}
    is_weak = not is_convincing(problem, best)
    return answer(
        model, book, found, used, red=red, counts=counts, may_be_chance=is_weak, notes=notes, status=best.status
    )


def _summarized(model: Outliers, points: list[Floats]) -> tuple[Outliers, Floats, Lines]:
    """The model without the rows' values, the exact counts, and the rows on which the two disagree."""
    parts, counts, flagged = [], [], []
    for part, own in zip(model.neighborhoods, points, strict=True):
        counts.append(part.neighbors(own, model.many))
        summary, flags = part.summarized(own, counts[-1] <= model.limit, model.limit, model.many)
        parts.append(summary)
        flagged.append(flags)
    unlike = np.flatnonzero(np.any(flagged, axis=0) != (np.array(counts) <= model.limit).any(axis=0))
    return replace(model, neighborhoods=parts), np.array(counts), unlike


def _rows(table: Table, positions: Lines) -> str:
    lines = ", ".join(with_rest(list(map(str, table.lines[positions[:_LISTED]])), len(positions)))
    return f"rows {lines} are" if len(positions) > 1 else f"row {lines} is"


def _limits(problem: Problem) -> str:
    sets = "one set" if problem.subspaces == 1 else "two sets"
    aside = f", with up to {problem.budget:,} of the normal rows set aside" if problem.budget else ""
    return f"{sets} of up to {problem.widest} column{'s' * (problem.widest > 1)}{aside}"


def _notes(problem: Problem, best: Description) -> Iterator[str]:
    if best.status == "optimal":
        yield f"It is proven that this is the best in {_limits(problem)}, counting up to {problem.most} neighbors."
    if len(problem.normal) > MOST_ROWS_SEARCHED:
        yield f"A sample was searched for {_limits(problem)}. The neighbor counts are those of all rows."


def _refusal(
    table: Table,
    red: Lines,
    normal: Lines,
    problem: Problem,
    names: list[str],
    unsure: tuple[Problem, Description] | None,
) -> Conflict | NoProgram:
    for position, point in zip(red[:_LISTED], problem.red, strict=False):
        twins = normal[(problem.normal == point).all(axis=1)]
        if len(twins) > problem.budget:
            return Conflict(
                f"Row {table.lines[position]} of {table.name} is red, but {_rows(table, twins)} not, and the same in "
                "every column that counts. Give them one color."
            )
    sample = " in a sample" if len(problem.normal) > MOST_ROWS_SEARCHED else ""
    fault = (
        f"No radius gives the red rows of {table.name} fewer neighbors than the others{sample}, in {_limits(problem)}."
    )
    if not unsure:
        return NoProgram(f"{fault} Look for a row with the wrong color, or raise budget, subspaces or max_columns.")
    eased, found = unsure
    where = ", or in ".join(listed([names[n] for n in subspace]) for subspace in found.radii)
    option = next(
        f"{name}={new}"
        for name, old, new in (
            ("subspaces", problem.subspaces, eased.subspaces),
            ("max_columns", problem.widest, eased.widest),
            ("budget", None, eased.budget),
        )
        if old != new
    )
    aside = f" if {_rows(table, normal[found.aside])} set aside" if len(found.aside) else ""
    return NoProgram(f"{fault} They stand apart in {where}{aside}, which may be chance. To accept that, give {option}.")
