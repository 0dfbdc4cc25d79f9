"""The workbook's other tables, as text in which programs look things up."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.core.knowledge import predicate_names
from cellogic.core.signature import Signature
from cellogic.core.workbook import Workbook
from cellogic.engines import Database, Relation, Term
from cellogic.tasks.transform.programs import Lookup
from cellogic.tasks.transform.texts import TEXT, Texts, column_texts, mask, text_series

_TOKENS = re.compile(r"[^\W\d_]+|\d+|\S").finditer
_MOST_TOKENS, _MOST_ROWS, _MOST_COLUMNS = 30, 200, 50


def promising_tables(book: Workbook, filled: Table, examples: Sequence[tuple[Sequence[str], str]]) -> Database | None:
    """The columns of other tables in which a part of an example's input stands beside a part of its output.

    Beside a whole input, a column of numbers counts too, since the output may be computed from it.
    """
    if len(book.tables) < 2:
        return None
    keys = pa.array({piece for inputs, _ in examples for text in inputs for piece in _pieces(text)}, TEXT)
    outputs = [_loosely(output) for _, output in examples]
    is_numeric = any(map(str.isdigit, "".join(outputs)))
    whole = {_loosely(text) for inputs, _ in examples for text in inputs if is_numeric}
    views = {}
    for title, name in predicate_names(book).items():
        table = book.tables[title]
        is_other = table is not filled and title in book.current_tables
        if is_other and (columns := _promising_columns(table, keys, whole, outputs)):
            views[name] = (table, {column.name: column for column in columns[:_MOST_COLUMNS]})
    return _database(views)


def _promising_columns(table: Table, keys: Texts, whole: set[str], outputs: Sequence[str]) -> list[Column]:
    texts, chosen = {column: column_texts(column) for column in table.columns}, set[Column]()
    for key, cells in texts.items():
        loose = pc.utf8_lower(pc.replace_substring_regex(cells, r"[\s\x{a0}]+", ""))
        rows = np.flatnonzero(mask(pc.is_in(loose, keys)))
        rows = rows[np.argsort(-pc.binary_length(loose.take(rows)).to_numpy(), kind="stable")[:_MOST_ROWS]]
        if not whole.isdisjoint(loose.take(rows).to_pylist()):
            numeric = {column for column in texts if column.kind in ("integer", "number") and column is not key}
            chosen |= numeric and {key, *numeric}
        for column, others in texts.items() if len(rows) else ():
            values = (_loosely(value) for value in others.take(rows).to_pylist() if value and not value.isspace())
            if column is not key and any(value in output for value in values for output in outputs):
                chosen |= {key, column}
    return [column for column in table.columns if column in chosen]


def _loosely(text: str) -> str:
    return "".join(text.split()).lower()


def _pieces(text: str) -> set[str]:
    """The text, its runs of tokens, and its first and last few characters."""
    tokens = list(_TOKENS(text[:1000]))[:_MOST_TOKENS]
    edges = sorted({edge for token in tokens for edge in token.span()})
    ends = (part for size in range(1, 9) for part in (text[:size], text[-size:]))
    return set(map(_loosely, (text, *ends, *(text[start:stop] for start, stop in combinations(edges, 2))))) - {""}


def tables_for(book: Workbook, signatures: Mapping[str, Signature], lookups: Iterable[Lookup]) -> Database | None:
    """This workbook's tables and columns, under the names that a model knows them by."""
    views: dict[str, tuple[Table, dict[str, Column]]] = {}
    for name, *headers in lookups:
        signature = signatures[name]
        try:
            table = book.table(signature.name)
        except BadInput as error:
            raise BadInput(f"The model looks values up in table {signature.name!r}. {error}") from None
        views.setdefault(name, (table, {}))[1].update({header: signature.find(header, table) for header in headers})
    return _database(views)


def _database(views: Mapping[str, tuple[Table, Mapping[str, Column]]]) -> Database | None:
    relations, facts = [], []
    for name, (table, columns) in views.items():
        cells = {header: text_series(column_texts(column)) for header, column in columns.items()}
        as_text = tuple(Column(header, columns[header].line, "text", texts, texts) for header, texts in cells.items())
        relations.append(Relation(name, replace(table, columns=as_text)))
        facts += [Term("table_column", name, place, header, "text") for place, header in enumerate(columns, start=1)]
    return Database(relations, facts) if relations else None
