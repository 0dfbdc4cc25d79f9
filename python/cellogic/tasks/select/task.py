"""The verb."""

from collections.abc import Iterator, Sequence

from cellogic.cells.arguments import Rows
from cellogic.cells.errors import BadInput
from cellogic.core.knowledge import book_database, predicate_names
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Doubt, Result, in_turn
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.select.answer import Selected, answer, run_queries
from cellogic.tasks.select.doubts import doubts
from cellogic.tasks.select.model import Selection
from cellogic.tasks.select.query import count_tests, selected_tables
from cellogic.tasks.select.sketch import read_examples

_LEARNING_SHARE = 0.75  # of the time limit; the rest is for running the rule on every row
_LONG_RULE = 5  # tests
_ROWS_PER_TEST = 10  # with fewer colored rows behind each test, a long rule can be found for any colors


def select(
    data: Data,
    *,
    table: str | None = None,
    wanted: Rows = (),
    unwanted: Rows = (),
    columns: Sequence[str] | str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result[Selection]:
    """Learn the rule that selects the blue rows and none of the red ones, and select every row that meets it.

    `wanted` and `unwanted` say the same as colors, by sheet row or by address. `result.frame` holds the colored
    `columns` of the selected rows of `table`, which is the first colored one unless it is named.

    >>> import pandas as pd
    >>> sales = pd.DataFrame({"city": ["Oslo", "Rome", "Oslo", "Bern", "Oslo"], "cones": [3, 8, 9, 4, 6]})
    >>> print(select(sales, wanted=[2, 4], unwanted=[3]).model.explain())
    Select the rows of data where city is "Oslo".
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    colored, notes = read_examples(book, table, wanted, unwanted, columns)
    database, names = book_database(book), predicate_names(book)
    tables = {name: book.tables[title] for title, name in names.items()}
    examples = {names[each.table.name]: each for each in colored}

    sketch = [Term("colored", n, e.table.lines[e.wanted], e.table.lines[e.unwanted]) for n, e in examples.items()]
    preferred = [Term("-", name, header) for name, each in examples.items() for header in each.columns]
    limit = deadline.branch(_LEARNING_SHARE)
    learned = ask("select/learn", Term("learn_selection", database, sketch, preferred), limit)

    queries = [each.args[0] for each in learned.value]
    answered = {name for query in queries for name in selected_tables(query)}
    for name in examples.keys() - answered:
        if table is not None and tables[name] is colored[0].table:
            raise BadInput(f"No row of {table} is wanted, and it is joined to no wanted row. Color one of its rows.")
    notes += [f"{tables[n].name}: no row is wanted, so none is selected." for n in examples if n not in answered]
    outputs = {name: each.columns for name, each in examples.items() if name in answered}
    model = Selection(queries, {name: Signature.of(each) for name, each in tables.items()}, outputs)
    for use in model.uses:
        if use.how == "value":
            tables[use.table].column(use.header).require_unambiguous()
    notes += [column.ambiguity for name in outputs for column in tables[name].columns if column.ambiguity]
    tests, shown = count_tests(queries), sum(len(each.wanted) + len(each.unwanted) for each in colored)
    if tests >= _LONG_RULE and shown < _ROWS_PER_TEST * tests:
        notes.append(
            f"The rule needs {tests:,} tests to fit {shown:,} colored rows, so it may fit them by chance. "
            "Look for a row with the wrong color, or color more rows."
        )

    rows = run_queries(database, queries, deadline)
    spare = deadline.paused()

    def all_doubts() -> Iterator[Doubt]:
        limit = spare()
        return in_turn(doubts(each, database, tables, rows, limit) for each in learned.value)

    return answer(
        model,
        book,
        [Selected(tables[n], tables[n].positions(rows[n]), outputs[n], examples[n].color) for n in outputs],
        sketched=[each.table for each in colored],
        doubts=all_doubts,
        notes=notes,
        status="cut short" if learned.cut_short else "finished",
    )
