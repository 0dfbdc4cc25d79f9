"""A description as Prolog clauses on the table that it was learned from."""

from collections.abc import Sequence

from cellogic.core.signature import Signature
from cellogic.engines import Term, prolog_text
from cellogic.tasks.outliers.axes import Axis, Kinds
from cellogic.tasks.outliers.rule import Neighborhood

_AMOUNTS = {
    "days": (
        "moment_days(date(Y, M, D), Days) :- moment_days(datetime(Y, M, D, 0, 0, 0), Days).\n"
        "moment_days(datetime(Y, M, D, H, Mi, S), Days) :-\n"
        "    date_time_stamp(date(Y, M, D, H, Mi, S, 0, -, -), Stamp),\n"
        "    Days is Stamp/86400.\n"
    ),
    "seconds": (
        "moment_seconds(duration(Seconds), Seconds).\n"
        "moment_seconds(time(H, M, S), Seconds) :- Seconds is 3600*H + 60*M + S.\n"
    ),
    "text": (
        "plain_text(Value, Plain) :-\n"
        '    format(string(Text), "~w", [Value]),\n'
        '    split_string(Text, "", " \\t\\n", [Trimmed]),\n'
        "    string_lower(Trimmed, Plain).\n"
    ),
}


def program(
    predicate: str, signature: Signature, parts: Sequence[Neighborhood], limit: int, red_lines: Sequence[int]
) -> str:
    clauses = [_outlier(number, part, limit) for number, part in enumerate(parts, start=1)]
    clauses += [_place(number, part, predicate, signature) for number, part in enumerate(parts, start=1)]
    clauses.append(f"normal_row(Row) :- \\+ memberchk(Row, {list(red_lines)}).\n")
    units = {_unit(axis) for part in parts for axis in part.axes}
    return "".join([*clauses, *(text for unit, text in _AMOUNTS.items() if unit in units)])


def _unit(axis: Axis) -> str:
    return "text" if isinstance(axis, Kinds) else axis.unit


def _outlier(number: int, part: Neighborhood, limit: int) -> str:
    own = [f"X{n}" for n in range(1, len(part.axes) + 1)]
    others = [x if isinstance(axis, Kinds) else f"Y{x[1:]}" for x, axis in zip(own, part.axes, strict=True)]
    squares = [
        f"(({x} - {y})/{prolog_text(axis.spread)})**2"
        for x, y, axis in zip(own, others, part.axes, strict=True)
        if not isinstance(axis, Kinds)
    ]
    goals = [f"place_in({number}, Other, [{', '.join(others)}])", "Other \\== Row", "normal_row(Other)"]
    goals += [f"sqrt({' + '.join(squares)}) =< {prolog_text(part.radius)}"] if squares else []
    near = ",\n          ".join(goals)
    return (
        f"outlier_row(Row) :-\n    place_in({number}, Row, [{', '.join(own)}]),\n"
        f"    aggregate_all(count,\n        ( {near} ),\n        Neighbors),\n    Neighbors =< {limit}.\n"
    )


def _place(number: int, part: Neighborhood, predicate: str, signature: Signature) -> str:
    cells, goals = dict.fromkeys(signature.kinds, "_"), []
    for n, axis in enumerate(part.axes, start=1):
        unit = _unit(axis)
        cells[axis.column] = f"X{n}" if unit == "number" else f"Cell{n}"
        reader = "plain_text" if unit == "text" else f"moment_{unit}"
        goals.append(f"number(X{n})" if unit == "number" else f"{reader}(Cell{n}, X{n})")
    head = f"place_in({number}, Row, [{', '.join(f'X{n}' for n in range(1, len(part.axes) + 1))}])"
    return f"{head} :-\n    {Term(predicate)}(Row, {', '.join(cells.values())}),\n    {', '.join(goals)}.\n"
