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
    status = row["status"].partition(":")[0]
    return figures if status in ("finished", "optimal") else f"{figures}, {status}"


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
    seconds = {(row["interface"], _name(row), row["size"]): row["seconds"] for row in rows}
    answered = [row for row in rows if row["status"] in ("finished", "optimal") and row["verb"] != BASELINE]

    def aim(title: str, most: float, interface: str, size: str, figure: Callable[[Row], float]) -> Iterator[Row]:
        figures = {}
        for row in answered:
            if (row["interface"], row["size"]) == (interface, size) and not math.isnan(value := figure(row)):
                figures[_name(row)] = value
        missed = [f"{name} ({value:.2g})" for name, value in figures.items() if value > most]
        if figures:
            met = f"{len(figures) - len(missed)} of {len(figures)}"
            yield {"aim": title, "at most": most, "met": met, "missed by": "; ".join(missed)}

    def over(interface: str, size: str) -> Callable[[Row], float]:
        """NaN where the other call was not made."""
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
