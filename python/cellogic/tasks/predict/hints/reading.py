"""From the texts of hints, and bounds typed in the target's cells, to hints."""

import math
import re
from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa

from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.table import Column, Table
from cellogic.core.hints import hinted_column, parse_hints
from cellogic.engines import Term
from cellogic.layout.numbers import read_numbers
from cellogic.layout.spelling import Conventions
from cellogic.tasks.predict.features import Amount, Codes, feature_of
from cellogic.tasks.predict.hints import kinds
from cellogic.tasks.predict.hints.kinds import Hint, MattersMore, SameDirection, Trend

_FORMS = (
    "between(Row, Low, High), greater(Row, Row), closer(Row, Near, Far), within(Row, Row, Distance), "
    "raises(Column), lowers(Column), matters_more(Column, Column) or same_direction(Column, Column)"
)
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"})
_BOUND = r"[-+−]?[$€£¥]?\s?\d(?:[ ,.']?\d)*\s?[$€£¥%]?"
_BOUNDS = re.compile(rf"\s*({_BOUND})?\s*(?:\.{{2,3}}|…)\s*({_BOUND})?\s*")


def typed_bounds(column: Column) -> dict[int, tuple[float, float]]:
    """The low and high bound at each position whose cell reads like "20..25", "20.." or "..25"."""
    if column.kind not in ("text", "mixed"):
        return {}
    rows = np.flatnonzero(column.values.astype("str").str.contains(r"\.\.|…", na=False))
    cells = zip(rows.tolist(), column.values.iloc[rows].tolist(), strict=True)
    matches = {row: _BOUNDS.fullmatch(cell) for row, cell in cells if isinstance(cell, str)}
    typed = {row: match.groups() for row, match in matches.items() if match and any(match.groups())}
    texts = [end.strip() for ends in typed.values() for end in ends if end]
    reading = read_numbers(pa.array(texts), "", Conventions()) if texts else None
    if reading is None:
        return {}
    if reading.doubt:
        raise BadInput(
            f"Column {column.name!r} has a range whose marks may set off decimals or thousands. "
            "Type it without thousands marks, or give the hint between(Row, Low, High)."
        )
    numbers = iter(np.where(reading.fits, reading.values.to_numpy(float), np.nan).tolist())
    pairs = {
        row: (next(numbers) if low else -math.inf, next(numbers) if high else math.inf)
        for row, (low, high) in typed.items()
    }
    return {row: (min(pair), max(pair)) for row, pair in pairs.items() if not any(map(math.isnan, pair))}


def read_hints(texts: Iterable[str] | str, table: Table, target: Column) -> list[Hint]:
    """The hints in `texts`, then the bounds typed in the target's cells."""
    typed = [
        kinds.between(f"{target.values.iloc[row]} in {table.address(row, target)}", row, low, high)
        for row, (low, high) in typed_bounds(target).items()
    ]
    hints = parse_hints(texts, partial(_meaning, table, target))
    trends: dict[str, Trend] = {}
    for hint in hints:
        if isinstance(hint, Trend) and (first := trends.setdefault(hint.column, hint)).sign != hint.sign:
            raise Conflict(f"The hints {first.text} and {hint.text} contradict each other. Remove one.")
    return [*hints, *typed]


def _meaning(table: Table, target: Column, text: str, term: object) -> Hint:
    def rows(*lines: int) -> list[int]:
        if len(set(lines)) < len(lines):
            raise BadInput("it names a row twice.")
        if max(map(abs, lines)) >= 2**62:
            raise BadInput("no table has such a row.")
        return [int(position) for position in table.positions(lines)]

    def columns(*names: object) -> list[Column]:
        found = [hinted_column(table, name) for name in names]
        if len({column.name for column in found}) < len(found):
            raise BadInput("it names a column twice.")
        for column in found:
            if column.name == target.name:
                raise BadInput(f"{column.name!r} is the column to predict. Name one that it depends on.")
        return found

    match term:
        case Term("between", (int(line), int(low) | float(low), int(high) | float(high))):
            if not (low <= high and low < 1e300 and high > -1e300):
                raise BadInput("give the low bound first, then the high one.")
            return kinds.between(text, rows(line)[0], _amount(low), _amount(high))
        case Term("greater", (int(line), int(other))):
            return kinds.greater(text, *rows(line, other))
        case Term("closer", (int(line), int(near), int(far))):
            return kinds.closer(text, *rows(line, near, far))
        case Term("within", (int(line), int(other), int(most) | float(most))):
            if not 0 <= most < 1e300:
                raise BadInput("the distance must be zero or more.")
            first, second = rows(line, other)
            return kinds.within(text, first, second, float(most))
        case Term("raises" | "lowers" as name, (header,)):
            [column] = columns(header)
            return Trend(text, column.name, _direction(column) * (1 if name == "raises" else -1))
        case Term("matters_more", (header, second_header)):
            column, another = columns(header, second_header)
            return MattersMore(text, column.name, another.name)
        case Term("same_direction", (header, second_header)):
            column, another = columns(header, second_header)
            return SameDirection(text, column.name, another.name, _direction(column) * _direction(another))
    raise BadInput(f"it is none of {_FORMS}.")


def _direction(column: Column) -> int:
    """1 if the column's feature grows with it, or else -1: a yes gets the lower code where it is the commoner."""
    feature = feature_of(column, asked_for=True)
    if isinstance(feature, Amount) or feature in ("constant", "empty"):
        return 1
    if isinstance(feature, Codes):
        words = [value.casefold() for value in feature.values]
        if len(words) == 1 or set(words) in _YES_AND_NO:
            return 1 if words[0] in ("no", "n", "false") else -1
    raise BadInput(f"column {column.name!r} has no direction. Name one of numbers, dates, or yes and no.")


def _amount(number: float) -> float:
    """Prolog's integers have no limit."""
    return float(number) if abs(number) < 1e300 else math.inf if number > 0 else -math.inf
