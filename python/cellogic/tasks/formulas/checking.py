"""The verb `check`."""

from cellogic.cells.arguments import Names, Rows
from cellogic.cells.table import Table
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Result, Status
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.formulas.audit import Audit
from cellogic.tasks.formulas.constraints import learn_constraints
from cellogic.tasks.formulas.crossfooting import Crossfooting
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.nearly import is_series, nearly_holding
from cellogic.tasks.formulas.rules import checked_bands
from cellogic.tasks.formulas.sketch import read_sketch
from cellogic.tasks.formulas.violations import VERB, verdict

_LEARNING_SHARE = 0.8  # of the time limit


def check(
    data: Data,
    *,
    target: Names = None,
    inputs: Names = None,
    leave_out: Rows = (),
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Audit]:
    """Learn the formulas and constraints that hold or nearly hold, and list the cells that break them.

    The arguments are those of `formulas`. `result.frame` has each cell, its value, the expected one and the rule.

    >>> import pandas as pd
    >>> sales = pd.DataFrame({"cones": [3, 8, 9, 4, 6, 7, 2, 5], "price": [2.5, 1.75, 3.2, 2.1, 1.9, 2.85, 3.4, 2.3]})
    >>> sales["total"] = [7.5, 14, 28.8, 4.8, 11.4, 19.95, 6.8, 11.5]
    >>> check(sales).frame[["cell", "value", "expected"]].to_numpy().tolist()
    [['data!C5', 4.8, 8.4]]
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    sketch = read_sketch(book, VERB, table, target, inputs, leave_out)
    bands = checked_bands(book)
    sketch.narrow(bands)
    (sums := Crossfooting(book, sketch)).fill(bands)
    directory, limit = Directory(bands), deadline.branch(_LEARNING_SHARE)
    formulas, _ = nearly_holding(sketch, directory, limit)
    is_cut_short = limit.passed
    # A formula says all there is to say of its column, unless it only counts.
    computed_columns = {(each.target.band.table, each.target.name) for each in formulas if not is_series(each)}

    def may_explain(table: Table, name: str) -> bool:
        return sketch.may_explain(table, name) and (table, name) not in computed_columns

    def may_read(table: Table, name: str) -> bool:
        return sketch.may_read(table, name) and (table, name) not in computed_columns

    constraints = learn_constraints(book, sketch.left_out, may_explain, may_read, deadline)
    status: Status = "cut short" if is_cut_short or deadline.passed else "finished"
    model = Audit([each.rule for each in formulas], constraints)
    violations, notes = model.violations(book, directory, book.tables, sketch.left_out, sums)
    return verdict(model, book, violations, sketched=sketch.colored, notes=[*sketch.notes, *notes], status=status)
