"""The verb."""

from cellogic.core.sketch import row_examples
from cellogic.core.workbook import Data, as_workbook
from cellogic.tasks.suggest.suggestion import Suggestion


def suggest(data: Data, table: str | None = None) -> list[Suggestion]:
    book = as_workbook(data)
    if not book.tables:
        return []
    found = book.table(table or next(iter(book.tables)))
    given = {"table": found.name}
    offers = [Suggestion("cluster", "Rows can be grouped.", 0.2, given, {"blue": [found.address(0, found.columns[0])]})]
    if any(len(each.wanted) for each in row_examples(book, "select")[0]):
        offers.insert(0, Suggestion("select", "Some rows are colored.", 0.9))
    return offers
