import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import cellogic as cl

RANDOM = np.random.default_rng(0)
AREA, COST = RANDOM.integers(30, 120, 26), RANDOM.integers(10, 90, 26)
PRICE = pd.Series((3 * AREA + RANDOM.normal(0, 20, 26)).round(1))
SHOWN = PRICE.mask(np.arange(26) % 7 == 3)
AS_ZERO = SHOWN.fillna(0)


def ignored(frame, **options):
    return cl.predict(frame, "price", **options).model.columns[0].features.ignored


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("paid", SHOWN + RANDOM.normal(size=26), "empty wherever price is"),
        ("sold", np.where(SHOWN.isna(), None, "x"), "empty wherever price is"),
        ("tax", (0.22 * PRICE).round(2), "computed from price"),
        ("size", np.log(PRICE), "computed from price"),
        ("fee", np.sqrt(AS_ZERO) + 5, "computed from price"),
        ("band", np.where(AS_ZERO > 150, "dear", "cheap"), "computed from price"),
        ("price band", np.where(PRICE > 220, "dear", "cheap"), "computed from price"),
        ("profit", AS_ZERO - COST, "computed from price"),
        ("rate", AS_ZERO / AREA, "computed from price"),
        ("price_per_m2", (PRICE / AREA).round(3), "computed from price"),
    ],
)
def test_a_leak_is_left_out_alone(name, cells, why):
    found = ignored(pd.DataFrame({"area": AREA, "cost": COST, "price": SHOWN, name: cells}))
    assert list(found) == [name]
    assert found[name].startswith(why)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"area": AREA, "net": PRICE / 1.22, "price": SHOWN}),
        pd.DataFrame({"price": SHOWN, "net": PRICE / 1.22}),
        pd.DataFrame({"price": SHOWN, "price of land": COST, "price of house": PRICE - COST}),
        pd.DataFrame({"area": AREA, "price": SHOWN, "people": PRICE.rank() ** 2}),
    ],
)
def test_what_the_target_may_be_computed_from_is_kept(frame):
    assert ignored(frame) == {}


def test_green_overrules_a_suspicion_but_not_an_empty_column():
    frame = pd.DataFrame({"area": AREA, "price": SHOWN, "tax": 0.22 * PRICE, "paid": SHOWN + COST})
    assert list(ignored(frame, inputs=["area", "tax", "paid"])) == ["paid"]


def test_formulas_that_read_the_target_are_followed(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "flats.xlsx") as book:
        sheet = book.add_worksheet("flats")
        sheet.write_row(0, 0, ["area", "price", "odd", "odder", "feet"])
        for row, (area, price, known) in enumerate(zip(AREA.tolist(), AS_ZERO, SHOWN.notna(), strict=True), start=2):
            sheet.write_row(row - 1, 0, [area, price if known else None])
            sheet.write_formula(row - 1, 2, f"=MOD(B{row}*A{row},7)", None, price * area % 7)
            sheet.write_formula(row - 1, 3, f"=C{row}^2", None, (price * area % 7) ** 2)
            sheet.write_formula(row - 1, 4, f"=A{row}*10.76", None, area * 10.76)
    assert ignored(tmp_path / "flats.xlsx") == dict.fromkeys(["odd", "odder"], "computed from price by its formula")
