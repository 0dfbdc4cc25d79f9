"""A generated input for each verb, at any size, with the arguments that stand for its sketch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import cellogic as cl

FIRST = ["Ann", "Bo", "Carla", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kemal", "Lena"]
SYLLABLES = ["ba", "ker", "lo", "min", "ros", "ta", "ven", "dal", "ni", "sor", "wick", "ham"]
CITIES = ["Oslo", "Lima", "Pune", "Rome", "Kyoto", "Accra"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug"]
GROUPS = 3

Chance = np.random.Generator


@dataclass(frozen=True)
class Case:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # for the verbs that read text
    colors: dict[str, str] = field(default_factory=dict)  # a cell for each, which tells the page what `k` would

    def write(self, folder: Path) -> Path:
        """What a command is given: the one file, or else the folder."""
        folder.mkdir(parents=True)
        for name, frame in self.tables.items():
            cl.Workbook({name: frame}).save(folder / f"{name}.csv")
        for name, text in self.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        first, *others = folder.iterdir()
        return folder if others else first


def _words(chance: Chance, words: list[str], rows: int) -> "pd.Series[str]":
    return pd.Series(words).take(chance.integers(len(words), size=rows)).reset_index(drop=True)


def _names(chance: Chance, rows: int) -> "pd.Series[str]":
    """Nearly all distinct, so that nothing is gained from repeats."""
    last = _words(chance, [syllable.capitalize() for syllable in SYLLABLES], rows)
    for _ in range(4):
        last += _words(chance, SYLLABLES, rows)
    return _words(chance, FIRST, rows) + " " + last


def _widened(frame: pd.DataFrame, chance: Chance, columns: int) -> pd.DataFrame:
    """With columns of noise, of which every fourth is text."""
    rows = len(frame)
    noise = {
        f"extra {n}": chance.normal(50, 10, rows).round(1) if n % 4 else _words(chance, SYLLABLES[:5], rows)
        for n in range(columns - frame.shape[1])
    }
    return pd.concat([frame, pd.DataFrame(noise)], axis=1) if noise else frame


def _orders(chance: Chance, rows: int) -> pd.DataFrame:
    units, price = chance.integers(1, 200, rows), chance.uniform(1, 90, rows).round(2)
    amount, fee = (units * price).round(2), chance.uniform(2, 30, rows).round(2)
    numbers = {"units": units, "price": price, "amount": amount, "fee": fee, "total": (amount + fee).round(2)}
    return pd.DataFrame({"customer": _names(chance, rows), "city": _words(chance, CITIES, rows), **numbers})


def _flats(chance: Chance, rows: int) -> pd.DataFrame:
    area, age, city = chance.uniform(25, 160, rows), chance.integers(0, 90, rows), _words(chance, CITIES, rows)
    rent = area * np.where(city < "M", 9, 14) - 2 * age + 400 + chance.normal(0, 40, rows)
    floor = chance.integers(0, 20, rows)
    return pd.DataFrame({"area": area.round(1), "age": age, "floor": floor, "city": city, "rent": rent.round()})


def _blobs(chance: Chance, rows: int) -> pd.DataFrame:
    centers = np.array([[20, 20, 60, 40], [60, 30, 20, 40], [40, 70, 40, 80]])
    points = centers[chance.integers(GROUPS, size=rows)] + chance.normal(0, 5, (rows, 4))
    return pd.DataFrame(points.round(2), columns=["length", "width", "depth", "mass"])


def _sheet_rows(chosen: "pd.Series[bool]", count: int) -> list[int]:
    return [int(position) + 2 for position in np.flatnonzero(chosen)[:count]]


def select(chance: Chance, rows: int, columns: int) -> Case:
    frame = _orders(chance, rows)
    is_there, is_large = frame["city"] == "Rome", frame["units"] > 100
    unwanted = _sheet_rows(is_there & ~is_large, 3) + _sheet_rows(is_large & ~is_there, 3)
    options = {"wanted": _sheet_rows(is_there & is_large, 4), "unwanted": unwanted}
    return Case({"data": _widened(frame, chance, columns)}, options)


def transform(chance: Chance, rows: int, columns: int) -> Case:
    frame = _orders(chance, rows)
    labels = [f"{last.upper()}, {first[0]}." for first, last in map(str.split, frame["customer"][:3])]
    return Case({"data": _widened(frame.assign(label=pd.Series(labels)), chance, columns)}, {"target": "label"})


def extract(chance: Chance, rows: int, columns: int) -> Case:
    names, units = _names(chance, rows), pd.Series(chance.integers(1, 5000, rows)).astype(str)
    lines = "INFO order by " + names + " of " + units + " units to " + _words(chance, CITIES, rows)
    lines += "".join(f" tag{n}=on" for n in range(columns))
    example = [[names[n], units[n]] for n in range(3)]
    return Case(files={"orders.log": "\n".join(lines)}, options={"example": example, "columns": ["name", "units"]})


def wrangle(chance: Chance, rows: int, columns: int) -> Case:
    """A cross-tab that has `rows` rows once it is tidy, or, if it is wide, before."""
    headers = [str(1800 + n) for n in range(columns - 2)] or MONTHS
    lines = rows if columns else rows // len(headers)
    frame = pd.DataFrame(chance.integers(1, 5000, (lines, len(headers))), columns=headers)
    frame.insert(0, "Seller", _names(chance, lines))
    frame.insert(1, "City", _words(chance, CITIES, lines))
    example = [[frame["Seller"][n], frame["City"][n], headers[n], str(frame[headers[n]][n])] for n in range(2)]
    return Case({"data": frame}, {"example": example})


def formulas(chance: Chance, rows: int, columns: int) -> Case:
    return Case({"data": _widened(_orders(chance, rows), chance, columns)})


def check(chance: Chance, rows: int, columns: int) -> Case:
    frame = _orders(chance, rows)
    frame["total"] += 100 * (chance.permutation(rows) < max(1, rows // 1000))
    return Case({"data": _widened(frame, chance, columns)})


def predict(chance: Chance, rows: int, columns: int) -> Case:
    frame = _flats(chance, rows)
    frame["rent"] = frame["rent"].mask(chance.random(rows) < 0.1)
    return Case({"data": _widened(frame, chance, columns)}, {"target": "rent"})


def complete(chance: Chance, rows: int, columns: int) -> Case:
    frame = _flats(chance, rows).assign(yearly=lambda flats: flats["rent"] * 12)
    for name in ("area", "city", "rent"):
        frame[name] = frame[name].mask(chance.random(rows) < 0.05)
    return Case({"data": _widened(frame, chance, columns)})


def cluster(chance: Chance, rows: int, columns: int) -> Case:
    return Case({"data": _widened(_blobs(chance, rows), chance, columns)}, {"k": GROUPS})


def outliers(chance: Chance, rows: int, columns: int) -> Case:
    frame = _blobs(chance, rows)
    frame.loc[[3, 8, 14], ["length", "width"]] = [[85, 85], [5, 90], [95, 0]]
    return Case({"data": _widened(frame, chance, columns)}, {"abnormal": [5, 10, 16]})


def communities(chance: Chance, rows: int, columns: int) -> Case:
    """A row is a tie, five for each node. The wide one is an adjacency matrix."""
    nodes, ties = (columns, columns * 10) if columns else (rows // 5, rows)
    size, one = nodes // GROUPS, chance.integers(nodes, size=ties)
    near = chance.integers(size, size=ties) * GROUPS + one % GROUPS
    other = np.where(chance.random(ties) < 0.9, near, chance.integers(nodes, size=ties))
    names = np.array([f"n{n}" for n in range(nodes)])
    if not columns:
        colors = {
            color: f"data!A{np.argmax(one % GROUPS == n) + 2}" for n, color in enumerate(["blue", "red", "green"])
        }
        return Case({"data": pd.DataFrame({"from": names[one], "to": names[other]})}, {"k": GROUPS}, colors=colors)
    matrix = np.zeros((nodes, nodes), int)
    matrix[one, other] = matrix[other, one] = 1
    return Case({"data": pd.DataFrame(matrix, columns=names)}, {"k": GROUPS})


def augment(chance: Chance, rows: int, columns: int) -> Case:
    count = max(20, rows // 20)
    shops = pd.DataFrame({"shop_id": np.arange(count) + 1000, "town_id": chance.integers(15, size=count) + 1})
    shops["seats"] = chance.integers(4, 80, count)
    towns = pd.DataFrame({"town_id": np.arange(15) + 1, "sun": chance.uniform(2, 11, 15).round(1)})
    shop = chance.integers(count, size=rows)
    cones = (shops["seats"] + 9 * towns["sun"].to_numpy()[shops["town_id"] - 1]).to_numpy()[shop]
    sales = pd.DataFrame({"shop_id": shop + 1000, "cones": (cones + chance.normal(0, 5, rows)).round()})
    return Case({"sales": sales, "shops": _widened(shops, chance, columns), "towns": towns}, {"target": "cones"})


def learn(chance: Chance, rows: int, columns: int) -> Case:
    """A row is a background fact, ten for each example, and a column is a predicate."""
    trains, traits = rows // 10, [f"trait{n}" for n in range(max(columns - 1, 6))]
    chosen = np.where(chance.random((trains * 3, 2)) < 0.5, [0, 1], chance.integers(2, len(traits), (trains * 3, 2)))
    facts = [f"has_car(t{car // 3},c{car})." for car in range(trains * 3)]
    facts += sorted(f"{traits[trait]}(c{car})." for car, pair in enumerate(chosen.tolist()) for trait in pair)
    is_east = (chosen == [0, 1]).all(axis=1).reshape(trains, 3).any(axis=1)
    examples = sorted(f"{'pos' if sign else 'neg'}(east(t{n}))." for n, sign in enumerate(is_east))
    bias = ["head_pred(east,1).", "body_pred(has_car,2).", *(f"body_pred({trait},1)." for trait in traits)]
    declared = [f":- dynamic {trait}/1." for trait in traits]
    texts = {"bk.pl": declared + facts, "exs.pl": examples, "bias.pl": bias}
    return Case(files={name: "\n".join(lines) + "\n" for name, lines in texts.items()})


def suggest(chance: Chance, rows: int, columns: int) -> Case:
    return Case(transform(chance, rows, columns).tables)


def generate(verb: str, rows: int, columns: int, seed: int) -> Case:
    """With 0 columns, a table has the few that its task needs."""
    maker: Callable[[Chance, int, int], Case] = globals()[
        {"patterns": "cluster", "blocks": "communities"}.get(verb, verb)
    ]
    return maker(np.random.default_rng(seed), rows, columns)
