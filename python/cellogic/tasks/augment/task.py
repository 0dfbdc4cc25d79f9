"""The verb."""

from collections.abc import Iterable
from typing import Any

from cellogic.cells.errors import BadInput
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.schema import THRESHOLD
from cellogic.tasks.augment.detours import detours
from cellogic.tasks.augment.formats import reformatted
from cellogic.tasks.augment.result import Augmented
from cellogic.tasks.augment.settings import Settings
from cellogic.tasks.augment.sketch import read_sketch
from cellogic.tasks.augment.study import Paths, Picks, Study

_FORMATS_SHARE = 0.4  # of the time left, for keys in other formats


def augment(
    data: Data,
    base: str | None = None,
    target: str | None = None,
    *,
    barred: Iterable[str] | str = (),
    top: int = 3,
    estimator: Any = None,
    selection: str = "gain",
    threshold: float = THRESHOLD,
    min_match: float = 0.1,
    depth: int = 6,
    max_columns: int | None = None,
    max_per_table: int = 30,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Augmented:
    """Add to the table `base` those columns of the other tables that help to predict `target`.

    A blue column says the same as `base` and `target`, and red columns and tables the same as `barred`. `table` is
    another name for `base`. docs/augment.md has the other options, and the edits that the result offers.

    >>> import pandas as pd
    >>> from cellogic import Workbook
    >>> shops = pd.DataFrame({"shop_id": range(40), "seats": [n * 7 % 40 // 2 for n in range(40)]})
    >>> sales = pd.DataFrame({"shop_id": range(40), "cones": [n * 7 % 40 // 2 * 3 + n % 9 for n in range(40)]})
    >>> print(augment(Workbook({"sales": sales, "shops": shops}), target="cones").model.explain())
    Add 1 column to sales:
      In the row where sales.shop_id = shops.shop_id, take seats.
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    settings = Settings(top, estimator, selection, min_match, depth, max_columns, max_per_table, timeout)
    if base is not None and table is not None and book.table(base) is not book.table(table):
        raise BadInput(f"base is {base!r} and table is {table!r}. They mean the same, so give one.")
    if len(book.tables) < 2:
        raise BadInput(
            "augment needs other tables to take columns from. Give a workbook, folder or database with some."
        )
    study = Study(book, read_sketch(book, table if base is None else base, target, barred), settings)
    related, limit = book.relationships(threshold), deadline.branch(_FORMATS_SHARE)
    if further := reformatted(book.tables, related, limit):
        related = related.with_(*further)
    study.cut_short = limit.passed
    if around := detours(related, study.sketch):
        related = related.with_(*around)
    return Augmented(study, Paths(related), Picks(), deadline)
