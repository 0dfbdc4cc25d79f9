"""Sketches of every task in files: public data sets under titles, header fills and bands, colored with little care.

The tables are those that ship with scikit-learn and networkx, and a ledger. A person here mixes shades, stops short
of the row's end, drags over part of a column, marks unknown values with "?", and keeps a sheet of notes.
"""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
from numpy.random import Generator
from openpyxl.styles import Font, PatternFill
from sklearn import datasets

import cellogic as cl
from benchmarks.painted_sketches import one_of

SHADES = {
    "blue": ("BDD7EE", "9DC3E6", "00B0F0"),
    "red": ("FF0000", "FF7C80", "FF9999"),
    "green": ("A9D08E", "00B050", "92D050"),
    "yellow": ("FFFF00", "FFF2CC", "FFE699"),
    "orange": ("F4B084", "ED7D31"),
    "purple": ("7030A0", "CC99FF"),
}


class Page:
    """A sheet that is being made. Rows count from the first record, which is 0, and the header is -1."""

    def __init__(self, rng: Generator, frame: pd.DataFrame) -> None:
        self.rng, self.frame, self.book = rng, frame, openpyxl.Workbook()
        self.sheet: Any = self.book.active
        self.top, self.left = one_of(rng, (1, 1, 3, 4)), one_of(rng, (1, 1, 2))
        if self.top > 1:
            self.sheet.cell(1, self.left, "Working copy, March").font = Font(bold=True)
        for row, values in enumerate([list(frame.columns), *frame.to_numpy(object).tolist()], start=-1):
            for column, value in enumerate(values):
                self.cell(row, column).value = None if pd.isna(value) else value
        across = range(len(frame.columns))
        if header := one_of(rng, (None, "1F4E78", "D9D9D9", "375623")):
            self.fill(header, [-1], across)
        if rng.random() < 0.25:
            self.fill(one_of(rng, ("F2F2F2", "DDEBF7")), range(0, len(frame), 2), across)
        if rng.random() < 0.25:
            self.book.create_sheet("notes").append(["Ask accounts about the March figures."])

    def cell(self, row: int, column: int) -> Any:
        return self.sheet.cell(self.top + 1 + int(row), self.left + int(column))

    def fill(self, code: str, rows: Iterable[int], columns: Iterable[int]) -> None:
        for column in columns:
            for row in rows:
                self.cell(row, column).fill = PatternFill("solid", fgColor=code)

    def rows(self, hue: str, rows: Iterable[int], mixes: bool = False, only: str | None = None) -> None:
        code, width = one_of(self.rng, SHADES[hue]), len(self.frame.columns)
        for row in rows:
            span = range(self.rng.integers(2), self.rng.integers(max(2, width - 3), width + 2))
            own = one_of(self.rng, SHADES[hue]) if mixes else code
            self.fill(own, [row], [list(self.frame).index(only)] if only else span)

    def columns(self, hue: str, names: Iterable[str], style: int) -> None:
        """The header, all of it, the header and a screenful, or a screenful."""
        code, count = one_of(self.rng, SHADES[hue]), len(self.frame)
        rows = [range(-1, 0), range(-1, count), range(-1, min(count, 20)), range(min(count, 25))][style]
        self.fill(code, rows, [list(self.frame).index(name) for name in names])

    def roles(self, targets: list[str], inputs: list[str], chance: float = 0.6) -> "Page":
        if self.rng.random() < chance:
            self.columns("blue", targets, style := int(self.rng.integers(4)))
            self.columns("green", inputs if self.rng.random() < 0.5 else [], style)
        return self

    def saved(self, folder: Path) -> cl.Workbook:
        self.book.save(folder / "sketch.xlsx")
        return cl.read(folder / "sketch.xlsx")


@cache
def _public(name: str) -> pd.DataFrame:
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    frame: pd.DataFrame = bunch.data.iloc[:, :8].round(4)
    return frame.assign(outcome=np.take(bunch.target_names, bunch.target) if "target_names" in bunch else bunch.target)


def public(rng: Generator, names: tuple[str, ...] = ("iris", "wine", "breast_cancer", "diabetes")) -> pd.DataFrame:
    return _public(one_of(rng, names)).sample(one_of(rng, (50, 140)), random_state=rng).reset_index(drop=True)


def ledger(rng: Generator) -> pd.DataFrame:
    count = one_of(rng, (24, 60, 150))
    days = pd.Timestamp("2026-01-05") + pd.to_timedelta(np.sort(rng.integers(0, 200, count)), "D")
    frame = pd.DataFrame({"Invoice": [f"INV-{2600 + n}/{one_of(rng, ('DE', 'FR', 'PL'))}" for n in range(count)]})
    frame["Date"], frame["Client"] = (
        days,
        rng.choice(["Nordlicht GmbH", "Petit Four SA", "Wisla Trade", "Oak & Co"], count),
    )
    frame["Phone"] = [f"+48 {rng.integers(500, 799)} {rng.integers(100, 999)} {rng.integers(100, 999)}" for _ in days]
    frame["Hours"], frame["Rate"] = rng.integers(2, 80, count) / 2, rng.choice([45, 60, 85, 120], count)
    if rng.random() < 0.4:
        frame["Remark"] = np.where(rng.random(count) < 0.15, rng.choice(["call back", "paid late", "ok"], count), "")
    return frame.replace({"": None})


def _computed(rng: Generator) -> pd.DataFrame:
    frame = ledger(rng)
    net = frame.Hours * frame.Rate
    gross = (net * 1.19 + 1e-7).round(2)  # halves go up, as in a spreadsheet
    return frame.assign(Due=one_of(rng, [net, gross, frame.Hours.cumsum(), net + 25]))


def _pick(rng: Generator, chosen: Any, least: int, most: int) -> list[int]:
    """People color what is on the first screen."""
    return [int(row) for row in rng.permutation(np.flatnonzero(chosen)[:12])[: rng.integers(least, most + 1)]]


def select(rng: Generator, folder: Path) -> cl.Workbook:
    frame = one_of(rng, [public, ledger, _computed])(rng)
    name = one_of(rng, list(frame.select_dtypes("number").columns))
    page, wanted = Page(rng, frame), frame[name] >= frame[name].quantile(0.7)
    only = name if rng.random() < 0.3 else None
    page.rows(one_of(rng, ("blue", "yellow", "green")), _pick(rng, wanted, 2, 7), rng.random() < 0.2, only)
    page.rows("red", _pick(rng, ~wanted, 0, 4), only=only)
    return page.saved(folder)


def cluster(rng: Generator, folder: Path) -> cl.Workbook:
    frame = public(rng, ("iris", "wine", "breast_cancer"))
    page = Page(rng, frame.drop(columns="outcome"))
    for hue, kind in zip(rng.permutation(list(SHADES)), frame.outcome.unique(), strict=False):
        page.rows(str(hue), _pick(rng, frame.outcome == kind, 2, 5))
    return page.saved(folder)


def outliers(rng: Generator, folder: Path) -> cl.Workbook:
    frame = one_of(rng, [public, ledger])(rng)
    name = one_of(rng, list(frame.select_dtypes("number").columns))
    page = Page(rng, frame)
    page.rows("red", frame[name].nlargest(int(rng.integers(1, 5))).index, rng.random() < 0.2, one_of(rng, (name, None)))
    return page.saved(folder)


def patterns(rng: Generator, folder: Path) -> cl.Workbook:
    page = Page(rng, public(rng))
    page.columns("green", rng.permutation(list(page.frame.columns))[: rng.integers(2, 5)], int(rng.integers(4)))
    return page.saved(folder)


def transform(rng: Generator, folder: Path) -> cl.Workbook:
    frame = ledger(rng)
    answers = [frame.Invoice.str[-2:], frame.Phone.str.replace(" ", "").str[3:], frame.Date.dt.strftime("%b %Y")]
    answers += [frame.Client.str.split().str[0].str.upper() + "-" + frame.Invoice.str[4:8], frame.Date.dt.day_name()]
    answers += [frame.Invoice.str[4:8].astype(int), frame.Hours.map("{:g} h".format)]
    frame["Label"] = one_of(rng, answers).astype(object).where(frame.index < one_of(rng, (1, 2, 2, 3, 4, 6)))
    return Page(rng, frame).roles(["Label"], ["Invoice", "Date", "Client", "Phone", "Hours"], 0.3).saved(folder)


def predict(rng: Generator, folder: Path) -> cl.Workbook:
    frame = public(rng)
    hidden = one_of(rng, [frame.index >= len(frame) - 10, rng.random(len(frame)) < 0.5, frame.index >= 15])
    frame["outcome"] = frame.outcome.astype(object).mask(hidden, one_of(rng, (None, None, "?")))
    if rng.random() < 0.2:
        frame.to_csv(folder / "sketch.csv", index=False, sep=";", decimal=",")
        return cl.read(folder / "sketch.csv")
    page = Page(rng, frame).roles(["outcome"], list(frame.columns)[:3])
    if rng.random() < 0.2:
        page.fill("BDD7EE", np.flatnonzero(hidden).tolist(), [len(frame.columns) - 1])
    return page.saved(folder)


def complete(rng: Generator, folder: Path) -> cl.Workbook:
    frame = one_of(rng, [public, _computed])(rng)
    holed = list(frame.select_dtypes("number").columns)[-4:]
    frame[holed] = frame[holed].mask(rng.random((len(frame), len(holed))) < one_of(rng, (0.05, 0.15)))
    return Page(rng, frame).roles(holed, [], 0.3).saved(folder)


def formulas(rng: Generator, folder: Path) -> cl.Workbook:
    page = Page(rng, frame := _computed(rng)).roles(["Due"], ["Hours", "Rate"], 0.4)
    if rng.random() < 0.4:
        page.cell(len(frame), 0).value, page.cell(len(frame), 4).value = "Total", float(frame.Hours.sum())
    return page.saved(folder)


def check(rng: Generator, folder: Path) -> cl.Workbook:
    frame = _computed(rng)
    frame.loc[frame.index == rng.integers(1, len(frame)), one_of(rng, ("Due", "Hours"))] *= 10
    return Page(rng, frame).roles(["Due"], ["Hours", "Rate"], 0.2).saved(folder)


def augment(rng: Generator, folder: Path) -> cl.Workbook:
    frame = public(rng)
    frame.insert(0, "sample_id", [f"S{n:03}" for n in range(len(frame))])
    page = Page(rng, frame[["sample_id", frame.columns[1], "outcome"]]).roles(["outcome"], [], 1)
    for title, names in {"lab": frame.columns[2:4], "field": frame.columns[4:-1]}.items():
        sheet, part = page.book.create_sheet(title), frame[["sample_id", *names]].sample(frac=1, random_state=rng)
        for row in [list(part), *part.to_numpy(object).tolist()]:
            sheet.append(row)
    return page.saved(folder)


def wrangle(rng: Generator, folder: Path) -> cl.Workbook:
    frame, style = ledger(rng), int(rng.integers(4))
    if style == 3:  # a form for each record
        cards = frame[["Invoice", "Client", "Hours"]].head(8).stack().reset_index(level=1).to_numpy(object)
        page = Page(rng, pd.DataFrame(cards[1:], columns=[str(cell) for cell in cards[0]]))
        groups = [[(-1, 1), (0, 1), (1, 1)], [(2, 1), (3, 1), (4, 1)]]
    else:
        heads = [frame.Date.dt.strftime("%b-%y"), rng.choice(["North", "South", "East", "West"], len(frame))][style % 2]
        wide = frame.pivot_table("Hours", ["Client", "Rate"], pd.Series(np.asarray(heads)), "sum").reset_index()
        wide["Client"] = wide.Client.mask(wide.Client.duplicated() & (style == 2))
        page, groups = Page(rng, wide), [[(0, 0), (0, 1), (0, 2), (-1, 2)], [(1, 1), (1, 3), (-1, 3)]]
        for row, column in (place for group in groups for place in group if page.cell(*place).value is None):
            page.cell(row, column).value = 4.5
    for hue, places in zip(rng.permutation(list(SHADES)), groups * (style == 1 or rng.random() < 0.6), strict=False):
        for row, column in places:
            page.fill(SHADES[hue][0], [row], [column])
    return page.saved(folder)


def extract(rng: Generator, folder: Path) -> cl.Workbook:
    shapes = [
        "{Date:%Y-%m-%d} [billing] {Invoice} sent, {Hours} hours at {Rate}\n",
        "Invoice: {Invoice}\nClient: {Client}\nHours: {Hours}\n\n",
        '10.0.0.{Rate} - - [{Date:%d/%b/%Y}] "GET /{Invoice} HTTP/1.1" 200\n',
        "{Client} ({Phone}) owes for {Hours} h\n",
    ]
    shape, rows = one_of(rng, shapes), ledger(rng).to_dict("records")
    (folder / "sketch.txt").write_text("".join(shape.format_map({str(k): v for k, v in r.items()}) for r in rows))
    return cl.read(folder / "sketch.txt")


def _ties(rng: Generator, graph: Any, groups: list[Any], folder: Path) -> cl.Workbook:
    frame = pd.DataFrame(list(graph.edges), columns=one_of(rng, (["Source", "Target"], ["A", "B"], ["who", "knows"])))
    if rng.random() < 0.4:
        frame["weight"] = rng.integers(1, 4, len(frame))
    page, ends = Page(rng, frame), frame.iloc[:, 0]
    for hue, group in zip(rng.permutation(list(SHADES)), groups[:3] * (rng.random() < 0.6), strict=False):
        page.rows(str(hue), _pick(rng, ends.isin(group), 1, 2), only=str(ends.name))
    return page.saved(folder)


def communities(rng: Generator, folder: Path) -> cl.Workbook:
    graph = one_of(rng, [nx.karate_club_graph(), nx.les_miserables_graph(), nx.connected_caveman_graph(4, 6)])
    return _ties(rng, graph, list(nx.community.greedy_modularity_communities(graph)), folder)


def blocks(rng: Generator, folder: Path) -> cl.Workbook:
    if rng.random() < 0.3:
        graph = nx.davis_southern_women_graph()
        return _ties(rng, graph, [], folder)
    ring = np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), -1, 0)
    mixing = one_of(rng, [0.02 + 0.5 * ring, np.array([[0.9, 0.35], [0.35, 0.02]])])
    sizes = [12] * 5 if len(mixing) == 5 else [10, 40]
    graph = nx.stochastic_block_model(sizes, mixing.tolist(), seed=int(rng.integers(1000)))
    return _ties(rng, graph, graph.graph["partition"], folder)


_ALL = select, transform, extract, wrangle, formulas, check, cluster, communities, blocks, patterns, outliers, predict
MAKERS: dict[str, Callable[[Generator, Path], cl.Workbook]] = {
    make.__name__: make for make in (*_ALL, complete, augment)
}
