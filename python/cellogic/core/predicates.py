"""The name of each table's predicate."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import chain, count
from pathlib import Path

from cellogic.cells.table import Table
from cellogic.engines import prolog_root
from cellogic.schema.names import words

# The predicates that a knowledge base has besides its tables, with their arities.
DESCRIPTION = {"sheet_table": 3, "table_size": 2, "table_column": 4, "table_key": 2, "foreign_key": 4}
SKETCH = {"wanted_row": 2, "unwanted_row": 2, "colored_column": 2}
_CELLS = {"cell": 4, "color": 4, "loose_cell": 4, "column_place": 5, "color_run": 5}
_RAW_SHEETS = {"merged_cells": 5, "bold_run": 4, "indent": 4, "row_sketch": 3}


def name_tables(tables: Mapping[str, Table]) -> dict[str, str]:
    """Snake case, with "_table" added where Prolog or cellogic has the predicate, and a number where a table has."""
    names: dict[str, str] = {}
    given: set[str] = set()
    # A table that is already called what it would be called keeps its name.
    for title in sorted(tables, key=lambda title: snake_case(title) != title):
        arity, stem = len(tables[title].columns) + 1, snake_case(title)
        if _is_taken(stem, arity):
            stem += "_table"
        choices = chain([stem], (f"{stem}_{number}" for number in count(2)))
        names[title] = next(name for name in choices if name not in given and not _is_taken(name, arity))
        given.add(names[title])
    return {title: names[title] for title in tables}


def snake_case(title: str) -> str:
    """
    >>> [snake_case(title) for title in ("InvoiceLine", "Order Details", "2024", "Données", "?")]
    ['invoice_line', 'order_details', 'table_2024', 'données', 'table']
    """
    parts = words(title)
    return "_".join(parts if parts and parts[0][0].isalpha() else ("table", *parts))


def _is_taken(name: str, arity: int) -> bool:
    return name == "call" or f"{name}/{arity}" in _taken()


@cache
def _taken() -> frozenset[str]:
    # A list, and not a question to Prolog, so that a name is the same on every version.
    built_in = Path(__file__).with_name("taken_names.txt").read_text(encoding="ascii").split()
    ours = (f"{name}/{arity}" for name, arity in (DESCRIPTION | SKETCH | _CELLS | _RAW_SHEETS).items())
    return frozenset((*built_in, *ours, *_exports(prolog_root() / "cellogic.pl")))


def _exports(module: Path) -> list[str]:
    """What one of our Prolog modules exports, itself or from the modules that it re-exports."""
    source = re.sub(r"%.*", "", module.read_text(encoding="utf-8"))
    exports = re.findall(r"[a-z]\w*/\d+", source[: source.index(").")])
    for path, rest in re.findall(r"^:- reexport\('?([\w./]+)(.*?)\)\.$", source, re.MULTILINE | re.DOTALL):
        listed = re.findall(r"[a-z]\w*/\d+", rest)
        every = _exports(module.parent / f"{path}.pl")
        exports += [name for name in every if name not in listed] if "except" in rest else listed or every
    return exports
