"""Checks that terms from a file have the shapes that a model allows."""

import datetime
import math
import sys
from collections.abc import Callable, Mapping, Sequence

from cellogic.cells.errors import BadInput
from cellogic.cells.values import CellError
from cellogic.engines import Term, Text

Grammar = Mapping[str, Sequence[object]]
"""The alternatives for each symbol, from "<statement>" down.

A pattern is a symbol such as "<test>", a literal atom, a range of integers, a Term of patterns, or a list of one
pattern, for any number of it.
"""

_DEEPEST = 60


def _is_number(value: object) -> bool:
    return (type(value) is int and abs(value) <= sys.float_info.max) or (type(value) is float and not math.isnan(value))


def _is_moment(value: object) -> bool:
    return isinstance(value, datetime.date | datetime.time | datetime.timedelta)


_BUILT_IN: dict[str, Callable[[object], bool]] = {
    "<atom>": lambda value: isinstance(value, str) and not isinstance(value, Text),
    "<string>": lambda value: isinstance(value, Text),
    "<integer>": lambda value: type(value) is int,
    "<number>": _is_number,
    "<date>": lambda value: type(value) is datetime.date,
    "<moment>": _is_moment,
    "<cell>": lambda value: isinstance(value, str | bool | CellError) or _is_number(value) or _is_moment(value),
}


def checked(grammar: Grammar, statements: Sequence[object]) -> list[Term]:
    """The statements, if each fits the grammar.

    >>> checked({"<statement>": [Term("keep", ["<integer>"])]}, [Term("keep", [1, "x"])])
    Traceback (most recent call last):
    cellogic.cells.errors.BadInput: statement 2, keep/1, is not of a form that this model allows.
    """
    terms = []
    for number, statement in enumerate(statements, start=2):  # the first one names the verb
        if not isinstance(statement, Term) or not _fits(grammar, "<statement>", statement, _DEEPEST):
            name = f", {statement.name}/{len(statement.args)}," if isinstance(statement, Term) else ""
            raise BadInput(f"statement {number}{name} is not of a form that this model allows.")
        terms.append(statement)
    return terms


def _fits(grammar: Grammar, pattern: object, value: object, depth: int) -> bool:
    if depth < 0:
        return False
    if isinstance(pattern, Term):
        return (
            isinstance(value, Term)
            and (value.name, len(value.args)) == (pattern.name, len(pattern.args))
            and all(_fits(grammar, *pair, depth - 1) for pair in zip(pattern.args, value.args, strict=True))
        )
    if isinstance(pattern, list | tuple):
        return isinstance(value, list | tuple) and all(_fits(grammar, pattern[0], item, depth - 1) for item in value)
    if isinstance(pattern, range):
        return type(value) is int and value in pattern
    pattern = str(pattern)
    if pattern in _BUILT_IN:
        return _BUILT_IN[pattern](value)
    if pattern in grammar:
        return any(_fits(grammar, alternative, value, depth) for alternative in grammar[pattern])
    return type(value) is str and value == pattern
