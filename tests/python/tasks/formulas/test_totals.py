"""The line under a table, in a workbook and in a text file."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl


def orders(count, slip=0.0):
    random = np.random.default_rng(count)
    tubs, price = random.integers(1, 60, count), random.uniform(2, 9, count).round(2)
    codes = [f"INV{number}" for number in random.permutation(900)[:count]]
    frame = pd.DataFrame({"Invoice": codes, "Tubs": tubs, "Price": price, "Net": (tubs * price).round(2)})
    frame["Gross"] = frame["Net"] + (delivery := random.integers(3, 30, count))
    frame.insert(4, "Delivery", delivery)
    total = frame.drop(columns=["Invoice", "Price"]).sum().round(2)
    total["Net"] += slip
    return pd.concat([frame, pd.DataFrame([{"Invoice": "Total", **total}])], ignore_index=True)


@pytest.fixture(params=["xlsx", "csv"])
def saved(request, tmp_path):
    def save(frame, name="orders"):
        path = tmp_path / f"{name}.{request.param}"
        if request.param == "csv":
            frame.round(2).to_csv(path, sep=";", decimal=",", index=False)
        else:
            frame.round(2).to_excel(path, sheet_name=name, index=False)
        return path

    return save


def test_each_total_gets_a_formula_and_stays_a_number(saved, tmp_path):
    frame = orders(20)
    cl.formulas(saved(frame)).workbook.save(live := tmp_path / "live.xlsx")
    assert openpyxl.load_workbook(live)["orders"]["D22"].value == "=SUM(D2:D21)"
    assert openpyxl.load_workbook(live, data_only=True)["orders"]["D22"].value == frame["Net"].iloc[-1]


def test_a_typo_in_a_total_is_named(saved):
    path = saved(orders(20, slip=137))
    [[cell, value, expected, _]] = cl.check(path).frame.to_numpy().tolist()
    assert (cell, value - expected) == ("orders!D22", pytest.approx(137))
    assert [doubt.cell for doubt in cl.formulas(path).doubts] == ["orders!D22"]


def test_a_model_checks_the_totals_of_a_longer_file(saved):
    model = cl.check(saved(orders(20))).model
    assert model.apply(saved(orders(33), "june")).frame.empty
    assert model.apply(saved(orders(33, slip=0.01), "july")).frame["cell"].tolist() == ["july!D35"]


def test_a_figure_that_is_no_sum_is_no_typo(saved):
    frame = orders(20)
    frame.loc[20, "Price"] = 5.55
    assert cl.check(saved(frame)).frame.empty


@pytest.mark.parametrize(
    ("is_average", "formula"),
    [(False, "=SUMPRODUCT($B$2:$B$21,$C$2:$C$21)"), (True, "=SUMPRODUCT($C$2:$C$21,$B$2:$B$21)/SUM($B$2:$B$21)")],
)
def test_a_sum_of_products_and_a_weighted_average(is_average, formula, tmp_path, soffice):
    frame = orders(20).iloc[:20, :3]
    figure = (frame["Tubs"] * frame["Price"]).sum() / (frame["Tubs"].sum() if is_average else 1)
    frame.loc[20] = ["Average" if is_average else "Total", np.nan, figure]
    result = cl.formulas(frame)
    assert [(change.cell, change.after) for change in result.changes] == [("data!C22", formula)]
    result.workbook.save(live := tmp_path / "live.xlsx")
    openpyxl.load_workbook(live).save(live)  # drops the stored values, so that LibreOffice computes them
    assert openpyxl.load_workbook(soffice(live, "xlsx"), data_only=True)["data"]["C22"].value == pytest.approx(figure)
