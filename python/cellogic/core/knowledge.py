"""A workbook's tables and their description as a Prolog database, which every learner starts from."""

from collections.abc import Iterator

from cellogic.core.predicates import DESCRIPTION, name_tables
from cellogic.core.workbook import Workbook
from cellogic.engines import Database, Relation, Term


def predicate_names(book: Workbook) -> dict[str, str]:
    """Each table's predicate, by the table's name."""
    return name_tables(book.tables)


def book_database(book: Workbook) -> Database:
    """The tables and their description. Workbooks that differ only in color get the same object, loaded once."""
    return book.derived(_database)


def _database(book: Workbook) -> Database:
    relations = tuple(Relation(name, book.tables[title]) for title, name in predicate_names(book).items())
    return Database(relations, facts=tuple(description(book)), clauses=declarations(DESCRIPTION))


def declarations(arities: dict[str, int]) -> str:
    """The directive by which these predicates fail, and raise no error, where they have no facts."""
    return f":- dynamic {', '.join(f'{name}/{arity}' for name, arity in arities.items())}.\n"


def description(book: Workbook) -> Iterator[Term]:
    """The facts about the tables, those of one predicate together."""
    names, schema = predicate_names(book), book.schema
    tables = {names[title]: table for title, table in book.tables.items()}
    yield from (Term("sheet_table", name, table.name, table.sheet) for name, table in tables.items())
    yield from (Term("table_size", name, len(table)) for name, table in tables.items())
    for name, table in tables.items():
        yield from (Term("table_column", name, n, c.name, c.kind) for n, c in enumerate(table.columns, start=1))
    for title, keys in schema.keys.items():
        yield from (Term("table_key", names[title], key) for key in keys)
    for key in schema.foreign_keys:
        yield Term("foreign_key", names[key.child], key.child_columns, names[key.parent], key.parent_columns)
