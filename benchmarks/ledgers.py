"""Invented tables with formulas, and for each the sets of columns of which any one follows from the others."""

from collections.abc import Callable

import numpy as np
import pandas as pd

Ledger = tuple[pd.DataFrame, list[list[str]]]
Random = np.random.Generator


def _cents(amounts: pd.Series) -> pd.Series:
    """As a spreadsheet rounds."""
    return (amounts * 100 + 0.5 + 1e-9) // 1 / 100


def _places(random: Random, rows: int) -> np.ndarray:
    return random.choice(["north", "south", "east", "west"], rows)


def season(random: Random, rows: int) -> Ledger:
    size = random.uniform(200, 900, rows)
    months = {name: (size * random.normal(1, 0.1, rows)).round() for name in ("June", "July", "August")}
    frame = pd.DataFrame({"region": _places(random, rows), **months})
    frame["Total"] = frame.June + frame.July + frame.August
    return frame, [["June", "July", "August", "Total"]]


def payroll(random: Random, rows: int) -> Ledger:
    grade = random.choice(["junior", "regular", "senior", "lead", "chief"], rows)
    rates = {"junior": 18.5, "regular": 24.0, "senior": 31.25, "lead": 38.0, "chief": 52.5}
    frame = pd.DataFrame({"grade": grade, "rate": [rates[g] for g in grade], "hours": random.integers(60, 180, rows)})
    frame["gross"] = frame.rate * frame.hours
    frame["tax"] = _cents(frame.gross * 0.22)
    frame["bonus"] = random.integers(0, 40, rows) * 10
    frame["net"] = (frame.gross - frame.tax + frame.bonus).round(2)
    return frame, [["grade", "rate"], ["rate", "hours", "gross"], ["gross", "tax", "bonus", "net"]]


def trade(random: Random, rows: int) -> Ledger:
    frame = pd.DataFrame({"region": _places(random, rows), "units": random.integers(1, 90, rows)})
    frame["price"], frame["unit_cost"] = random.uniform(20, 60, rows).round(2), random.uniform(5, 19, rows).round(2)
    frame["revenue"], frame["cost"] = (frame.units * frame.price).round(2), (frame.units * frame.unit_cost).round(2)
    frame["profit"] = (frame.revenue - frame.cost).round(2)
    frame["margin"] = frame.profit / frame.revenue
    products = [["units", "price", "revenue"], ["units", "unit_cost", "cost"]]
    return frame, [*products, ["revenue", "cost", "profit"], ["profit", "revenue", "margin"]]


def discounts(random: Random, rows: int) -> Ledger:
    frame = pd.DataFrame({"region": _places(random, rows), "price": random.uniform(4, 80, rows).round(2)})
    frame["count"], frame["discount"] = random.integers(1, 30, rows), random.choice([0, 0.05, 0.1, 0.25], rows)
    frame["net"] = frame.price * frame["count"] * (1 - frame.discount)
    frame["vat"] = frame.net * 0.19
    frame["gross"] = frame.net + frame.vat
    return frame, [["price", "count", "discount", "net"], ["net", "vat"], ["net", "gross"]]


def bodies(random: Random, rows: int) -> Ledger:
    height = random.normal(1.72, 0.09, rows).round(2)
    frame = pd.DataFrame({"region": _places(random, rows), "height": height})
    frame["weight"] = (height**2 * random.normal(24, 3, rows)).round(1)
    frame["bmi"] = frame.weight / frame.height**2
    frame["celsius"] = random.normal(36.8, 0.5, rows).round(1)
    frame["fahrenheit"] = (frame.celsius * 1.8 + 32).round(2)
    return frame, [["height", "weight", "bmi"], ["celsius", "fahrenheit"]]


def grades(random: Random, rows: int) -> Ledger:
    talent = random.normal(65, 10, rows)
    marks = {name: random.normal(talent, 8).round() for name in ("quiz", "project", "exam")}
    frame = pd.DataFrame({"region": _places(random, rows), **marks})
    frame["mean"] = (frame.quiz + frame.project + frame.exam) / 3
    frame["oral"] = random.normal(talent, 8).round()
    frame["final"] = (0.2 * frame.quiz + 0.3 * frame.oral + 0.5 * frame.exam).round(1)
    return frame, [["quiz", "project", "exam", "mean"], ["quiz", "oral", "exam", "final"]]


def budget(random: Random, rows: int) -> Ledger:
    size, names = random.uniform(1000, 9000, rows), [f"month_{number}" for number in range(1, 13)]
    frame = pd.DataFrame({name: (size * random.normal(1, 0.15, rows)).round() for name in names})
    frame["spent"] = frame[names].sum(axis=1)
    frame["planned"] = (size * 12).round(-2)
    frame["left"] = frame.planned - frame.spent
    frame.insert(0, "region", _places(random, rows))
    return frame, [[*names, "spent"], ["planned", "spent", "left"]]


def loans(random: Random, rows: int) -> Ledger:
    frame = pd.DataFrame({"region": _places(random, rows), "principal": random.integers(10, 500, rows) * 100})
    frame["rate"], frame["years"] = random.integers(15, 90, rows) / 1000, random.integers(1, 15, rows)
    frame["interest"] = (frame.principal * frame.rate * frame.years).round(2)
    frame["due"] = frame.principal + frame.interest
    frame["monthly"] = frame.due / (frame.years * 12)
    return frame, [
        ["principal", "rate", "years", "interest"],
        ["principal", "interest", "due"],
        ["due", "years", "monthly"],
    ]


LEDGERS: tuple[Callable[[Random, int], Ledger], ...] = (
    season,
    payroll,
    trade,
    discounts,
    bodies,
    grades,
    budget,
    loans,
)


def determined(gaps: pd.DataFrame, relations: list[list[str]]) -> pd.DataFrame:
    """The gaps that follow from the other cells of their row, one relation at a time."""
    unknown = gaps.copy()
    for relation in relations * len(relations):
        unknown.loc[unknown[relation].sum(axis=1) == 1, relation] = False
    return gaps & ~unknown
