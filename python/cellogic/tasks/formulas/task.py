"""The verb `formulas`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.arguments import Names, Rows
from cellogic.cells.lines import difference
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Doubt, Result
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.formulas.answer import VERB, answer
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import excel
from cellogic.tasks.formulas.learning import learn_upstream
from cellogic.tasks.formulas.model import Formulas
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.nearly import nearly_holding
from cellogic.tasks.formulas.rules import Rule, sure_bands
from cellogic.tasks.formulas.sketch import Sketch, read_sketch
from cellogic.tasks.formulas.writing import Run, cell_address

_LISTED = 20  # cells that break one formula


def formulas(
    data: Data,
    *,
    target: Names = None,
    inputs: Names = None,
    leave_out: Rows = (),
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Formulas]:
    """Find the formulas behind plain values, and write each where it gives the value that is there.

    `target` and `inputs` name columns, as blue and green do, and `leave_out` has sheet rows or addresses, as red does.
    Every table is searched, unless `table` names one.

    >>> import pandas as pd
    >>> sales = pd.DataFrame({"cones": [3, 8, 9, 4, 6, 7], "price": [2.5, 1.75, 3.2, 2.1, 1.9, 2.85]})
    >>> formulas(sales.assign(total=sales.cones * sales.price)).changes[0]
    Change(cell='data!C2', before=7.5, after='=A2*B2', what='value')
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    sketch = read_sketch(book, VERB, table, target, inputs, leave_out)
    bands = sure_bands(book)
    sketch.narrow(bands)
    fits = [replace(fit, doubt=fit.doubt or _exceptions(fit)) for fit in learn_upstream(sketch.search(bands, deadline))]
    sure = [fit for fit in fits if not fit.doubt]
    directory, spare, is_cut_short = Directory(bands), deadline.paused(), deadline.passed
    unexplained = sorted(
        f"{each.name}: no formula was found for {name}."
        for each, name in sketch.targets - {(fit.target.band.table, fit.target.name) for fit in fits}
    )
    return answer(
        Formulas([Rule.of(fit, directory) for fit in sure]),
        book,
        sketch.table,
        [Run(fit.target, fit.expression, difference(fit.holds, fit.target.live)) for fit in sure],
        sketched=sketch.colored,
        doubts=lambda: _doubts(fits),
        costly_doubts=lambda: () if is_cut_short else _near_misses(sketch, directory, fits, spare()),
        notes=[*sketch.notes, *unexplained],
        status="cut short" if is_cut_short else "finished",
    )


def _exceptions(fit: Fit) -> str | None:
    """A formula may start late or end early, but a lone cell that breaks it in between is likely a mistake."""
    is_lone = np.isin(fit.breaks - 1, fit.holds) & np.isin(fit.breaks + 1, fit.holds)
    if not (is_lone & ~np.isin(fit.breaks, fit.target.live)).any():
        return None
    count = len(fit.breaks)
    return f"it gives all but {count:,} {'cell' if count == 1 else 'cells'}, which `check` looks into"


def _doubts(fits: Sequence[Fit]) -> Iterator[Doubt]:
    for fit in fits:
        breaks, holds = (difference(places, fit.target.live) for places in (fit.breaks, fit.holds))
        if fit.doubt and len(holds):
            for place in (breaks[:_LISTED] if len(breaks) else holds[:1]).tolist():
                formula = excel(fit.expression, fit.target, place)
                yield Doubt(cell_address(fit.target, place), f"{formula} is not written: {fit.doubt}.")
        elif len(breaks) and len(holds):
            formula = excel(fit.expression, fit.target, int(breaks[0]))
            reason = f"{formula} does not give this cell ({len(breaks):,} in all), so it is written only in the others."
            yield Doubt(cell_address(fit.target, breaks[0]), reason)


def _near_misses(sketch: Sketch, directory: Directory, fits: Sequence[Fit], deadline: Deadline) -> Iterator[Doubt]:
    """The search for exact formulas gives up on a column at its first mistake."""

    def lane(vector: Vector) -> tuple[str, bool, int, bool]:
        return vector.band.sheet, vector.band.by_row, vector.line, len(vector.band.places) == 1

    explained = {lane(fit.target) for fit in fits}
    faults, is_late = nearly_holding(sketch, directory, deadline, rounds=1)[1].faults, deadline.passed
    for vector, places, _, formula in faults:
        target = formula.target if formula else vector
        if formula and lane(target) not in explained:
            for place in places[:_LISTED].tolist():
                text = excel(formula.expression, target, place)
                reason = f"{text} is not written: it nearly holds, but not here, which `check` looks into."
                yield Doubt(cell_address(target, place), reason)
    if is_late:
        raise deadline.refusal()
