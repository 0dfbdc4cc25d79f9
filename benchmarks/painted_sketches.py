"""Sketches of every task on invented tables, painted in memory in the several ways that people color."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.random import Generator

from cellogic import Workbook
from cellogic.cells.address import column_letters

Item = TypeVar("Item")

BLUES = "blue", "#00B0F0", "#DDEBF7", "#0070C0", "#9BC2E6"
REDS = "red", "#FF0000", "#FFC7CE", "#C00000", "pink"
GREENS = "green", "#92D050", "#C6EFCE", "#00B050"
HUES = "blue", "red", "green", "yellow", "orange", "purple"
FIRST = "Ada", "Bruno", "Chen", "Dora", "Emil", "Farah", "Goran", "Hana", "Ivo", "Jules", "Kemal", "Lena"
LAST = "Abara", "Berg", "Costa", "Dietz", "Evans", "Fujita", "Gallo", "Horvat", "Iqbal", "Jansen", "Klein", "Lund"
CITIES = "Oslo", "Rome", "Lyon", "Graz", "Porto"
MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun"


def one_of(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def records(rng: Generator, count: int = 0) -> pd.DataFrame:
    count = count or one_of(rng, (15, 30, 80, 400))
    names = pd.Series(rng.choice(FIRST, count)) + " " + pd.Series(rng.choice(LAST, count))
    frame = pd.DataFrame({"id": np.arange(count) + 101, "name": names, "city": rng.choice(CITIES, count)})
    frame["plan"] = rng.choice(["basic", "plus", "pro"], count)
    frame["units"], frame["price"] = rng.integers(1, 60, count), rng.uniform(2, 90, count).round(2)
    frame["spend"] = (frame.units * 3 + frame.price + rng.normal(0, 15, count)).round(1)
    return frame.drop(columns=one_of(rng, [[], ["id"]]))


def with_total(rng: Generator, frame: pd.DataFrame) -> pd.DataFrame:
    totals = frame.units * frame.price, frame.price + frame.spend, frame.price * 1.2, frame.spend - frame.price
    return frame.assign(total=one_of(rng, totals).round(6))


def _book(frame: pd.DataFrame) -> Workbook:
    return Workbook({"data": frame})


def _paint_rows(rng: Generator, frame: pd.DataFrame, groups: Iterable[tuple[str, Iterable[int]]]) -> Workbook:
    """All across, whole sheet rows, the first cell, the first few, or a cell anywhere."""
    book, width, style = _book(frame), len(frame.columns), rng.integers(5)
    for color, rows in groups:
        for row in (row + 2 for row in rows):
            anywhere = f"{column_letters(int(rng.integers(width)) + 1)}{row}"
            ways = f"A{row}:{column_letters(width)}{row}", f"{row}:{row}", f"A{row}", f"A{row}:B{row}", anywhere
            book = book.paint(color, ways[style])
    return book


def _paint_columns(rng: Generator, book: Workbook, roles: Iterable[tuple[str, Sequence[str]]]) -> Workbook:
    """The header, the whole sheet column, the cells under the header, or both."""
    table, style = book.tables["data"], rng.integers(4)
    for color, names in roles:
        for at in (column_letters(table.column(name).line) for name in names):
            ways = f"{at}1", f"{at}:{at}", f"{at}2:{at}{len(table) + 1}", f"{at}1:{at}{len(table) + 1}"
            book = book.paint(color, f"data!{ways[style]}")
    return book


def _roles(rng: Generator, frame: pd.DataFrame, targets: list[str], inputs: list[str]) -> Workbook:
    """Nothing, a blue or yellow target, or a blue target and green inputs."""
    blue, green = (one_of(rng, BLUES), targets), (one_of(rng, GREENS), inputs)
    return _paint_columns(rng, _book(frame), one_of(rng, [[], [], [blue], [blue, green], [("yellow", targets)]]))


def _some(rng: Generator, chosen: "pd.Series[bool] | np.ndarray", least: int, most: int) -> list[int]:
    return [int(row) for row in rng.permutation(np.flatnonzero(chosen))[: rng.integers(least, most + 1)]]


def select(rng: Generator, _: Path) -> Workbook:
    frame = records(rng)
    frame = with_total(rng, frame) if rng.random() < 0.3 else frame
    wanted = one_of(rng, [frame.city == frame.city[0], frame.price > frame.price.median(), frame.plan != "basic"])
    groups = [(one_of(rng, (*BLUES, "yellow", "yellow", "green")), _some(rng, wanted, 1, 5))]
    if rng.random() < 0.6:
        groups.append((one_of(rng, REDS), _some(rng, ~wanted, 1, 3)))
    return _paint_rows(rng, frame, groups)


def cluster(rng: Generator, _: Path) -> Workbook:
    k, count = int(rng.integers(2, 6)), one_of(rng, (40, 120, 500))
    truth = np.arange(count) % k
    rng.shuffle(truth)
    points = rng.normal(0, 3, (k, 4))[truth] + rng.normal(0, 1, (count, 4))
    frame = pd.DataFrame(points.round(2), columns=["age", "visits", "basket", "distance"])
    colors = [str(color) for color in rng.permutation(HUES)[:k]]
    return _paint_rows(rng, frame, [(color, _some(rng, truth == n, 1, 4)) for n, color in enumerate(colors)])


def outliers(rng: Generator, _: Path) -> Workbook:
    frame = records(rng)
    odd = _some(rng, np.ones(len(frame)), 1, 4)
    frame.loc[odd, "price"] *= rng.uniform(3, 20)
    return _paint_rows(rng, frame, [(one_of(rng, REDS), odd)])


def patterns(rng: Generator, _: Path) -> Workbook:
    inputs = ["city", "plan", "units", "price"][: rng.integers(2, 5)]
    return _paint_columns(rng, _book(records(rng)), [(one_of(rng, GREENS), inputs)])


def transform(rng: Generator, _: Path) -> Workbook:
    frame = records(rng)
    frame["joined"] = [f"2025-{rng.integers(1, 13):02}-{rng.integers(1, 29):02}" for _ in range(len(frame))]
    first, last = (frame.name.str.split().str[part] for part in (0, 1))
    answers = [last.str.upper(), first.str[0] + "." + last.str[0] + ".", (first + "." + last + "@shop.eu").str.lower()]
    answers += [last + ", " + frame.city, pd.to_datetime(frame.joined).dt.strftime("%d %B"), frame.joined.str[:4]]
    shown = range(rng.integers(1, 4)) if rng.random() < 0.8 else _some(rng, np.ones(len(frame)), 1, 3)
    frame["new"] = one_of(rng, answers).where(frame.index.isin(shown))
    return _roles(rng, frame, ["new"], ["name", "joined", "city"])


def predict(rng: Generator, _: Path) -> Workbook:
    frame, target = records(rng, one_of(rng, (30, 80, 400))), one_of(rng, ("spend", "churned"))
    frame["churned"] = np.where(frame.units + rng.normal(0, 9, len(frame)) < 28, "yes", "no")
    hidden = one_of(rng, [rng.random(len(frame)) < 0.25, frame.index >= 0.8 * len(frame), frame.index >= 12])
    frame[target] = frame[target].mask(hidden)
    book = _roles(rng, frame, [target], ["units", "price"])
    return book.paint("red", "A4:C4") if book.colors and rng.random() < 0.3 else book


def complete(rng: Generator, _: Path) -> Workbook:
    frame = records(rng, one_of(rng, (30, 80, 400)))
    has_total = rng.random() < 0.6
    frame = with_total(rng, frame) if has_total else frame
    holed = one_of(rng, [["units", "price", "city"], ["price", "spend"], *[["total"], ["price", "total"]] * has_total])
    for name in holed:
        frame[name] = frame[name].mask(frame.index.isin(_some(rng, np.ones(len(frame)), 2, 5)))
    return _roles(rng, frame, holed, [])


def formulas(rng: Generator, _: Path) -> Workbook:
    return _roles(rng, with_total(rng, records(rng)), ["total"], ["units", "price", "spend"])


def check(rng: Generator, _: Path) -> Workbook:
    frame = with_total(rng, records(rng, one_of(rng, (30, 80, 400))))
    frame.loc[_some(rng, np.ones(len(frame)), 1, 2), "total"] += one_of(rng, (1, 9, 100))
    return _roles(rng, frame, ["total"], ["units", "price", "spend"])


def augment(rng: Generator, _: Path) -> Workbook:
    customers = records(rng, 40).drop(columns="id", errors="ignore").assign(customer_id=range(500, 540))
    base = pd.DataFrame({"order_id": range(150), "customer_id": rng.integers(500, 540, 150)})
    base["late"] = one_of(rng, [rng.choice(["yes", "no"], 150), rng.normal(3, 2, 150).round(1)])
    book = _paint_columns(rng, Workbook({"data": base, "customers": customers}), [(one_of(rng, BLUES), ["late"])])
    return book.paint(one_of(rng, REDS), "customers!B1") if rng.random() < 0.4 else book


def wrangle(rng: Generator, _: Path) -> Workbook:
    months, style = MONTHS[: rng.integers(3, 7)], rng.integers(3)
    rows: list[list[object]] = [["City", "Plan", *months]]
    for city in CITIES:
        rows += [[city]] * int(style == 2)
        for number, plan in enumerate(("basic", "plus", "pro")):
            label = city if style == 0 or (style == 1 and not number) else ""
            rows.append([label, plan, *rng.integers(10, 900, len(months)).tolist()])
    book, top = Workbook({"raw": rows}), 2 + int(style == 2)
    groups = [
        ("A2", f"B{top}:C{top}", "C1"),
        (f"B{top + 1}", f"D{top + 1}", "D1"),
        (f"B{top + 2}", f"E{top + 2}", "E1"),
    ]
    for color, cells in zip(rng.permutation(HUES), groups[: one_of(rng, (0, 1, 2, 2, 3))], strict=False):
        book = book.paint(str(color), *cells)
    return book


def extract(rng: Generator, _: Path) -> Workbook:
    shapes = "{0:02}:{1:02} {2} logged in from {3}", "Order #{0}{1} shipped to {2} ({3})", "{2} paid {0}.{1} in {3}"
    shape = one_of(rng, shapes)
    lines = [shape.format(*rng.integers(1, 24, 2), one_of(rng, LAST), one_of(rng, CITIES)) for _ in range(25)]
    return Workbook({"log": [[line] for line in ["Daily report"] * int(rng.integers(2)) + lines]})


def _graph(rng: Generator, mixing: np.ndarray) -> Workbook:
    truth = np.arange(one_of(rng, (36, 60, 90))) % len(mixing)
    half, names = np.triu(rng.random((len(truth),) * 2) < mixing[truth][:, truth], 1), [f"n{n}" for n in range(90)]
    if rng.random() < 0.4:
        frame = pd.DataFrame((half | half.T).astype(int), columns=names[: len(truth)])
        frame.insert(0, "node", names[: len(truth)])
        nodes = np.arange(len(truth))
    else:
        nodes, others = np.nonzero(half)
        ends = one_of(rng, (["from", "to"], ["source", "target"], ["person", "friend"]))
        frame = pd.DataFrame({ends[0]: np.take(names, nodes), ends[1]: np.take(names, others)})
    book = _book(frame)
    for group, color in enumerate(rng.permutation(HUES)[: len(mixing) * (rng.random() < 0.6)]):
        book = book.paint(str(color), *(f"A{row + 2}" for row in _some(rng, truth[nodes] == group, 1, 3)))
    return book


def communities(rng: Generator, _: Path) -> Workbook:
    return _graph(rng, 0.04 + np.eye(int(rng.integers(2, 5))) * rng.uniform(0.3, 0.6))


def blocks(rng: Generator, _: Path) -> Workbook:
    if rng.random() < 0.6:
        shapes = [[0, 1], [1, 0]], [[0, 1, 1], [1, 0, 0], [1, 0, 0]], [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
        return _graph(rng, 0.03 + 0.4 * np.array(one_of(rng, shapes)))
    signals = rng.normal(0, 1, (80, 3))[:, np.arange(9) % 3] + rng.normal(0, 0.5, (80, 9))
    frame = pd.DataFrame(signals.round(3), columns=[f"sensor {n}" for n in range(9)])
    frame.insert(0, "day", pd.date_range("2025-01-01", periods=80))
    groups = [(str(color), [f"sensor {n}"]) for n, color in enumerate(rng.permutation(HUES)[: one_of(rng, (0, 3))])]
    return _paint_columns(rng, _book(frame), groups)


_ALL = select, transform, extract, wrangle, formulas, check, cluster, communities, blocks, patterns, outliers, predict
MAKERS: dict[str, Callable[[Generator, Path], Workbook]] = {make.__name__: make for make in (*_ALL, complete, augment)}
