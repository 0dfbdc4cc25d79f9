"""`formulas` from end to end: the sketch, the workbook and the saved model."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

import cellogic as cl
from tests.python.tasks.formulas.orders import some_orders


def orders(rows=30, seed=0):
    return some_orders(rows, seed)


def written(result):
    return {change.cell.partition("!")[2]: change.after for change in result.changes}


def recalculated(path, soffice):
    """Saving through openpyxl drops the cached values, so LibreOffice must compute them."""
    openpyxl.load_workbook(path).save(path)
    return pd.read_excel(soffice(path, "xlsx"), engine="openpyxl")


def test_a_text_file_gives_live_formulas_that_keep_every_value(tmp_path, soffice):
    frame = orders()
    frame.assign(total=frame.total.map("${:,.2f}".format)).to_csv(tmp_path / "orders.csv", index=False)
    result = cl.formulas(tmp_path / "orders.csv")
    result.workbook.save(out := tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(out)["orders"]
    assert sheet["C2"].value == "=A2*B2" and sheet["E31"].value in ("=C31+D31", "=SUM(C31:D31)")
    assert sheet["E2"].number_format == '"$"#,##0.00'
    pd.testing.assert_frame_equal(result.frame, frame)
    pd.testing.assert_frame_equal(pd.read_excel(out, engine="openpyxl"), frame)
    pd.testing.assert_frame_equal(recalculated(out, soffice), frame)


def test_a_workbook_keeps_its_look_and_its_own_formulas_and_is_not_stale(tmp_path, soffice):
    orders().to_excel(path := tmp_path / "orders.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active["C3"].font, book.active["C3"].number_format = Font(bold=True), "0.000"
    book.active["E4"] = "=D4+C4+0"
    book.save(path)
    notes = cl.formulas(soffice(path, "xlsx")).workbook.save(out := tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(out).active
    assert (sheet["C3"].value, sheet["C3"].font.bold, sheet["C3"].number_format) == ("=A3*B3", True, "0.000")
    assert sheet["E4"].value == "=D4+C4+0" and notes == []
    assert not any(column.ambiguity for column in cl.read(out).table().columns)
    assert cl.formulas(out).changes == []


def test_a_formula_that_nearly_holds_is_a_doubt():
    frame = orders()
    frame.loc[11, "total"] += 9
    result = cl.formulas(frame)
    assert {cell[0] for cell in written(result)} == {"C"}
    assert [doubt.cell for doubt in result.doubts] == ["data!E13"] and "is not written" in result.doubts[0].reason


def test_colors_and_arguments_say_the_same():
    frame = orders()
    frame.loc[11, "total"] = 1
    book = cl.Workbook({"data": frame}).paint("blue", "D1").paint("green", "C1", "E1").paint("red", "A13")
    colored, named = (
        cl.formulas(book),
        cl.formulas(frame, target="freight", inputs=["amount", "total"], leave_out=[13]),
    )
    assert written(colored) == written(named) == {f"D{n}": f"=E{n}-C{n}" for n in range(2, 32) if n != 13}
    assert colored.notes == named.notes and "data: left out row 13." in named.notes


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"target": "cost"}, cl.BadInput, "no column 'cost'"),
        ({"target": "total", "inputs": "total"}, cl.Conflict, "both a target and an input"),
        ({"leave_out": [99]}, cl.BadInput, "Row 99 is not in table"),
        ({"leave_out": ["Z3"]}, cl.BadInput, "not in a row of any table"),
    ],
)
def test_a_bad_sketch_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        cl.formulas(orders(), **arguments)


def test_an_address_without_a_sheet_is_in_the_table_that_was_named():
    book = cl.Workbook({"may": orders(), "june": orders(seed=1)})
    assert "june: left out row 5." in cl.formulas(book, table="june", leave_out="A5").notes


@pytest.mark.parametrize("verb", [cl.formulas, cl.check])
def test_a_time_out_gives_a_result_that_says_so(verb):
    assert verb(orders(), timeout=1e-6).status == "cut short"


@pytest.mark.parametrize("verb", [cl.formulas, cl.check])
def test_an_empty_workbook_gives_nothing(verb):
    result = verb(cl.Workbook({"empty": []}))
    assert result.frame.empty and result.changes == result.doubts == []


def test_a_saved_model_fills_missing_targets_in_order(tmp_path):
    cl.formulas(orders()).model.save(path := tmp_path / "model.pl")
    model, later = cl.load(path), orders(50, seed=1)
    result = model.apply(later[["freight", "price", "units"]].rename(columns=str.upper))
    assert result.frame["total"].tolist() == later.total.tolist()
    result.workbook.save(tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["E51"].value in ("=D51+A51", "=SUM(A51,D51)")
    with pytest.raises(cl.BadInput, match="no column 'price'"):
        model.apply(later.drop(columns="price"))


def test_a_saved_model_leaves_a_cell_that_differs():
    later = orders(seed=1)
    later.loc[3, "total"] = 5
    result = cl.formulas(orders()).model.apply(later)
    assert "E5" not in written(result) and "E6" in written(result)
    assert [doubt.cell for doubt in result.doubts] == ["data!E5"]


def test_a_model_with_an_unknown_operator_is_refused(tmp_path):
    cl.formulas(orders()).model.save(path := tmp_path / "model.pl")
    path.write_text(path.read_text().replace("multiply(", "shell("))
    with pytest.raises(cl.BadInput, match="damaged"):
        cl.load(path)


def test_an_input_of_a_formula_gets_its_own():
    frame = orders()[["units", "price", "amount"]]
    frame = frame.assign(tax=np.floor(frame.amount * 21 + 0.500001) / 100)
    found = written(cl.formulas(frame.assign(gross=(frame.amount + frame.tax).round(2))))
    assert found["D2"] == "=ROUND(C2*0.21,2)" and "E2" in found


def test_what_a_workbook_holds_as_text_gets_no_formula():
    days = pd.date_range("2026-01-01", periods=20)
    assert written(cl.formulas(pd.DataFrame({"day": days})))
    assert not written(cl.formulas(pd.DataFrame({"day": days.tz_localize("UTC")})))
