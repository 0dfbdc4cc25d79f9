"""The rows on which likely rules disagree."""

from collections.abc import Iterator, Mapping

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, union
from cellogic.cells.table import Table
from cellogic.core.result import Doubt
from cellogic.engines import Database, Deadline, Term
from cellogic.tasks.select.answer import run_queries
from cellogic.tasks.select.english import English


def doubts(
    learned: Term, database: Database, tables: Mapping[str, Table], selected: Mapping[str, Lines], deadline: Deadline
) -> Iterator[Doubt]:
    """First the row whose color would settle the most, and then each row on which an equally good rule differs."""
    query, rivals, question = learned.args
    name = query.args[0]
    table, english = tables[name], English({name: table.name for name, table in tables.items()})

    def doubts_on(lines: Lines, rival: Term, ending: str) -> Iterator[Doubt]:
        rule = english.rows(rival, ", or where ")
        reasons = [
            f"Left out, but {rule} would fit the colors too, and this is one. {ending}",
            f"Selected, but {rule} would fit the colors too, and this is not one. {ending}",
        ]
        for position, chosen in zip(table.positions(lines).tolist(), np.isin(lines, selected[name]), strict=True):
            yield Doubt(table.address(position, table.columns[0]), reasons[int(chosen)])

    seen = np.empty(0, np.int64)
    if question != "none":
        seen = np.array(question.args[:1])
        yield from doubts_on(seen, question.args[1], "Coloring this row would settle the most.")
    for rival in rivals:
        theirs = run_queries(database, [rival], deadline)[name]
        differing = difference(np.setxor1d(selected[name], theirs), seen)
        yield from doubts_on(differing, rival, "Color it to decide.")
        seen = union(seen, differing)
