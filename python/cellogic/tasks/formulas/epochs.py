"""Formulas for a workbook that counts its days from 1904.

Cells always count from 1900, so such a workbook may have only the formulas that do not depend on where counting starts:
a date less a date, or its month, but not a date times a number, or a date compared with a constant.
"""

import re

from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import COMPARISON, OPERATORS, Expression, references

_READS_A_DATE = re.compile(
    r"\b(?:YEAR|MONTH|DAY|WEEKDAY|WEEKNUM|EDATE|EOMONTH|WORKDAY|NETWORKDAYS|DATEDIF|TEXT)\(\{0\}"
)
_GIVES_A_DATE = re.compile(r"(?:DATE|EDATE|EOMONTH|WORKDAY)\(")
_PASSES_ON = {"min": 0, "max": 0, "average": 0, "int": 0, "iferror": 0, "if": 1}  # from this argument on


def ignores_epoch(target: Vector, expression: Expression) -> bool:
    return _epochs(expression) == int(target.cells.dates is not None)


def _epochs(expression: Expression) -> int | None:
    """How many times the start of the calendar is in the value: once in a date, and not at all in a span of days."""
    if not isinstance(expression, Term):
        return 0
    if expression.name not in OPERATORS:
        kinds = {int(vector.cells.dates is not None) for vector, _ in references(expression)}
        return kinds.pop() if len(kinds) == 1 else None
    own = OPERATORS[expression.name]
    found = [_epochs(argument) for argument in expression.args]
    parts = [part for part in found if part is not None]
    if len(parts) < len(found):
        return None
    if own.name in ("add", "subtract"):
        return parts[0] + parts[1] if own.name == "add" else parts[0] - parts[1]
    if _READS_A_DATE.search(own.excel):
        return int(bool(_GIVES_A_DATE.match(own.excel))) if parts[0] == 1 else None
    values = [part for part, argument in zip(parts, expression.args, strict=True) if argument != ""]
    if own.binding == COMPARISON:
        return 0 if len(set(values)) <= 1 else None
    if own.name in _PASSES_ON:
        kinds = set(values[_PASSES_ON[own.name] :])
        return kinds.pop() if len(kinds) == 1 else None
    if own.excel.startswith("INDEX({0},MATCH({2},{1}"):
        return parts[0] if parts[1] == parts[2] else None
    return None if any(parts) else int(bool(_GIVES_A_DATE.match(own.excel)))
