"""Hints are Prolog terms in strings. They are read as data here, and each task says what its own mean."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from cellogic.cells.arguments import several
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Table
from cellogic.engines import Variable, read_terms

Hint = TypeVar("Hint")


def parse_hints(texts: Iterable[str] | str, meaning: Callable[[str, object], Hint]) -> list[Hint]:
    """`meaning` gets each hint's text and term (None if it is not one term). Its BadInput is given the hint's text."""
    hints = []
    for text in several(texts):
        try:
            terms = read_terms(f"{str(text).strip().removesuffix('.')} .")
            hints.append(meaning(str(text), terms[0] if len(terms) == 1 else None))
        except BadInput as error:
            raise BadInput(f"Hint {text}: {error}") from None
    return hints


def hinted_column(table: Table, name: object) -> Column:
    """A header with a capital reads as a variable, and means the column all the same."""
    return table.column(name.name if isinstance(name, Variable) else str(name))
