"""The calls as tables: one for each interface, and one that holds them against the aims."""

import math
from collections.abc import Callable, Iterator

from benchmarks.runner.jobs import Row, Table
from benchmarks.timing.plan import BASELINE, SIZES

_CELL = "wall s / CPU s / peak MB"
_CAPTIONS = {
    "janus": "Python, warm, on janus",
    "pyswip": "Python, warm, on pyswip",
    "command": "The command line, cold, from CSV to CSV",
    "page": "The page",
    "prolog": "Plain Prolog, cold",
}
_HEADERS = {"100": "100 rows", "10k": "10,000 rows", "wide": "200 columns", "million": "1,000,000 rows"}
_CALLS = {"learn": "", "replay": ", replay", "open": ", opening"}


def _seconds(value: float) -> str:
    return f"{value:.{2 if value < 0.995 else 1 if value < 9.95 else 0}f}"


def cell(row: Row) -> str:
    """
    >>> cell({"seconds": 0.256, "CPU seconds": 12.4, "MB": 130.2, "status": "refused: too large"})
    '0.26 / 12 / 130, refused'
    """
    figures = f"{_seconds(row['seconds'])} / {_seconds(row['CPU seconds'])} / {row['MB']:,.0f}"
    return figures if _is_whole(row) else f"{figures}, {row['status'].partition(':')[0]}"


def _is_whole(row: Row) -> bool:
    return row["status"] in ("finished", "optimal")


def _name(row: Row) -> str:
    return str(row["verb"] + _CALLS[row["call"]])


def _by_size(rows: list[Row]) -> list[Row]:
    headers = [_HEADERS[size] for size in SIZES if any(row["size"] == size for row in rows)]
    lines: dict[str, Row] = {}
    for row in rows:
        line = lines.setdefault(_name(row), {"verb": _name(row)} | dict.fromkeys(headers, ""))
        line[_HEADERS[row["size"]]] = cell(row)
    return list(lines.values())


def _aims(rows: list[Row]) -> Iterator[Row]:
    """A call that ran out of time misses its aim. A refusal counts neither way."""
    seconds = {(row["interface"], _name(row), row["size"]): row["seconds"] for row in rows if _is_whole(row)}
    tried = [row for row in rows if not row["status"].startswith("refused") and row["verb"] != BASELINE]

    def aim(title: str, most: float, interface: str, size: str, figure: Callable[[Row], float]) -> Iterator[Row]:
        own = [(row, figure(row)) for row in tried if (row["interface"], row["size"]) == (interface, size)]
        figures = [(row, value) for row, value in own if not math.isnan(value)]
        missed = [
            f"{_name(row)} ({f'{value:.3g}' if _is_whole(row) else row['status']})"
            for row, value in figures
            if value > most or not _is_whole(row)
        ]
        if figures:
            met = f"{len(figures) - len(missed)} of {len(figures)}"
            yield {"aim": title, "at most": most, "met": met, "missed by": "; ".join(missed)}

    def over(interface: str, size: str) -> Callable[[Row], float]:
        """NaN where the other call was not made, or gave no whole answer."""
        return lambda row: float(row["seconds"] / seconds.get((interface, _name(row), size), math.nan))

    pandas = seconds.get(("command", BASELINE, "100"), math.nan)
    yield from aim("cold on 100 rows, s past importing pandas", 0.5, "command", "100", lambda r: r["seconds"] - pandas)
    yield from aim("warm on 10,000 rows, s", 1, "janus", "10k", lambda row: row["seconds"])
    yield from aim("100 times the rows, times as long", 144, "janus", "million", over("janus", "10k"))
    yield from aim("pyswip on 10,000 rows, times as long as janus", 1.5, "pyswip", "10k", over("janus", "10k"))


def tables(rows: list[Row]) -> Iterator[Table]:
    for interface, caption in _CAPTIONS.items():
        if own := [row for row in rows if row["interface"] == interface]:
            yield f"{caption} ({_CELL})", _by_size(own)
    if aims := list(_aims(rows)):
        yield "Aims", aims
    if refused := [row for row in rows if row["status"].startswith("refused")]:
        yield "Refusals", [{key: row[key] for key in ("interface", "verb", "size", "status")} for row in refused]
