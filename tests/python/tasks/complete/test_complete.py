"""Predictions, the sketch, the hints and the saved model."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl


def season(rows=36, seed=0):
    random = np.random.default_rng(seed)
    size = random.uniform(200, 900, rows)
    frame = pd.DataFrame({"Shop": np.where(size > 550, "large", "small")})
    frame = frame.assign(**{name: (size * random.normal(1, 0.05, rows)).round() for name in ("June", "July", "August")})
    return frame.assign(Total=frame.June + frame.July + frame.August)


def late(frame, rows=(3, 8), columns=("August", "Total")):
    holed = frame.copy()
    holed.loc[list(rows), list(columns)] = None
    return holed


def test_rows_keep_their_formulas_and_known_cells_stay():
    frame = season(120)
    holed = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.25)
    result = cl.complete(holed)
    filled = result.frame[holed.notna().any(axis=1)]
    assert (filled.Total == filled.June + filled.July + filled.August).all()
    assert result.frame.where(holed.notna()).equals(holed)
    assert (filled.August - frame.August).abs().max() < 0.3 * frame.August.max()
    assert len(result.changes) == len(result.cells) == filled.size - holed.notna().sum().sum()
    assert cl.complete(holed).frame.equals(result.frame)


def test_intervals_and_chances_mean_what_they_say():
    random = np.random.default_rng(0)
    x = random.normal(size=1200)
    frame = pd.DataFrame({"x": x, "y": np.sin(2 * x) + random.normal(0, 0.3, 1200)})
    frame["kind"] = np.where(random.normal(x, 0.8) > 0, "up", "down")
    cells = cl.complete(late(frame, range(600), ["y", "kind"])).cells
    numbers, kinds = (cells[cells.cell.str.startswith(f"data!{letter}")].reset_index() for letter in "BC")
    assert frame.y[:600].between(numbers.low, numbers.high).mean() == pytest.approx(0.8, abs=0.05)
    assert (numbers.value - frame.y[:600]).abs().mean() < 0.28  # the noise alone gives 0.24, and a line 0.6
    assert (kinds.value == frame.kind[:600]).mean() == pytest.approx(kinds.probability.mean(), abs=0.05)


def test_a_guess_is_one_that_leaves_a_whole_number_of_items():
    random = np.random.default_rng(0)
    orders = pd.DataFrame({"item": random.choice(["nut", "bolt", "vise"], 39), "count": random.integers(1, 7, 39)})
    orders.insert(1, "price", orders.item.map({"nut": 7, "bolt": 11, "vise": 13}))
    orders["amount"] = orders.price * orders["count"]
    filled = cl.complete(late(orders, range(5), ["item", "price", "count"])).frame
    pd.testing.assert_frame_equal(filled, orders, check_dtype=False)


def test_a_sorted_column_stays_sorted():
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(0, 9, 36).cumsum(), "D")
    filled = cl.complete(late(season().assign(Day=days), [4, 5, 6, 20], ["Day"])).frame
    assert filled.Day.notna().all() and filled.Day.is_monotonic_increasing


def test_ids_free_text_and_ticks_are_not_invented():
    words = [f"called about {number} tubs" for number in range(36)]
    frame = season().assign(Order=range(101, 137), Note=words, Paid=["x", None, None] * 12, Open=[True, False] * 18)
    result = cl.complete(late(frame.astype({"Open": object}), [6], ["Order", "Note", "Open"]))
    assert [(change.cell, change.after) for change in result.changes] == [("data!I8", True)]
    assert [doubt.cell for doubt in result.doubts] == ["data!F8", "data!G8"]
    assert "ids" in result.doubts[0].reason and "free text" in result.doubts[1].reason


def test_an_unsure_prediction_is_a_doubt_and_so_is_what_follows():
    frame = pd.DataFrame(np.random.default_rng(0).integers(10, 99, (36, 2)), columns=["a", "b"]).eval("total = a + b")
    assert [doubt.cell for doubt in cl.complete(late(frame, [3], ["b", "total"])).doubts] == ["data!B5", "data!C5"]
    assert not cl.complete(late(season())).doubts


def test_blue_green_and_red():
    frame = late(late(season()), [10], ["June", "Total"])
    book = cl.Workbook({"sales": frame}).paint("blue", "D1").paint("green", "C1").paint("red", "A10:E10")
    result = cl.complete(book)
    assert result.cells[["cell", "source"]].to_numpy().tolist() == [["sales!D5", "July"]]
    assert result.frame.equals(cl.complete(frame, target="August", inputs="July", leave_out=[10]).frame)


def test_a_value_typed_over_a_suggestion_is_a_fact_and_the_others_are_not(tmp_path):
    path, frame = tmp_path / "sales.xlsx", season()
    first = cl.complete(late(frame))
    first.workbook.save(path)
    typed = openpyxl.load_workbook(path)
    assert typed["data"]["D5"].font.italic
    typed["data"]["D5"] = 123
    typed.save(path)
    again = cl.complete(path)
    assert again.frame.August[3] == 123 and again.frame.Total[3] == frame.June[3] + frame.July[3] + 123
    origins = {"data!E5": "derived", "data!D10": "predicted", "data!E10": "derived from a prediction"}
    assert dict(zip(again.cells.cell, again.cells.how, strict=True)) == origins
    report = again.workbook.sheets["cellogic complete"].grid
    assert any("data!E5" in str(report.value(row, 2)) for row in range(1, 30))


def test_a_text_file_as_people_save_it(tmp_path):
    path, frame = tmp_path / "sales.csv", season()
    path.write_text("Summer\n\n" + late(frame, [3], ["August"]).to_csv(sep=";", index=False, na_rep="n/a"))
    assert cl.complete(path).frame.August.tolist() == frame.August.tolist()


def test_a_saved_model_fills_next_months_file(tmp_path):
    holed, path = late(season(60)), tmp_path / "model.pl"
    result = cl.complete(holed)
    result.model.save(path)
    model = cl.load(path)
    assert model.explain() == result.model.explain() and model.apply(holed).frame.equals(result.frame)
    filled = model.apply(pd.DataFrame({"july": [510.0, 300], "June": [490, None], "Shop": ["small"] * 2})).frame
    assert filled.August.tolist() == pytest.approx([500, 300], rel=0.1)
    assert filled.Total.tolist() == (filled.June + filled.july + filled.August).tolist()
    with pytest.raises(cl.BadInput, match="July"):
        model.apply(holed.drop(columns="July"))
    assert cl.kb(holed).add(model).query("learned_predictor(column(_, Name), _)").Name.tolist() == ["August"]
    path.write_text(path.read_text().replace("joint([[", "joint([[1, "))
    with pytest.raises(cl.BadInput, match="numbers"):
        cl.load(path)


def test_a_saved_model_holds_no_row_id_or_free_text(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "model.pl"
    customer = random.integers(12, size=90)
    frame = pd.DataFrame({"customer_id": [f"K{n:04}" for n in customer], "mail": [f"c{n}@shop.test" for n in customer]})
    frame["phone"], frame["note"] = 5550100 + 37 * customer, [f"rang about tub {n} again today" for n in range(90)]
    frame["team"] = ["Solo", *random.choice(["north", "south"], 89)]
    frame["pay"], frame["debt"] = random.uniform(1e4, 9e4, 90).round(2), random.uniform(-9e3, -1e3, 90).round(2)
    holed = late(frame, [5, 9], ["mail", "pay", "team"])
    result = cl.complete(holed)
    result.model.save(path)
    text = path.read_text()
    assert not [word for word in ("K00", "@", "55501", "tub", "Solo") if word in text]
    saved = np.array(re.findall(r"-?\d+\.\d+", text), float)
    assert not np.isclose(saved[:, None], frame[["pay", "debt"]].to_numpy().ravel(), 0, 0.005).any()
    assert cl.load(path).apply(holed).frame.equals(result.frame) and result.frame.mail.equals(frame.mail)


def test_a_category_typed_over_a_suggestion_stays_when_every_column_had_gaps(tmp_path):
    path, frame = tmp_path / "sales.xlsx", season(60).drop(columns="Total")
    holed = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.15)
    first = cl.complete(holed)
    first.workbook.save(path)
    suggested = first.frame.Shop[holed.Shop.isna()]
    assert holed.isna().any().all() and suggested.nunique() == 2
    row, typed = suggested.index[suggested == "small"][0], openpyxl.load_workbook(path)
    typed["data"].cell(row + 2, 1).value = "large"
    typed.save(path)
    again = cl.complete(path)
    assert again.frame.Shop[row] == "large"
    assert set(first.cells.cell) - set(again.cells.cell) == {f"data!A{row + 2}"}


@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.5, None]},
        {"a": [None, None], "b": ["x", None]},
        {"a": [4, 4, None, 4], "b": [1, "two", None, 3.5]},
        {"a": [1e300, 1, None, np.inf], "b": [0, 0, 0, 0]},
        {"a": pd.Categorical(["x", "y", "x", None, "y"]), "b": pd.array([1, 5, None, 4, 5], "Int8")},
        {"a": pd.to_timedelta([1, 5, None, 4, 7], "h"), "b": np.float32([0.1, 0.5, 0.3, np.nan, 0.7])},
    ],
)
def test_odd_small_tables_keep_their_cells(columns, tmp_path):
    frame = pd.DataFrame(columns)
    result = cl.complete(frame)
    assert (result.frame.astype(object) == frame.astype(object))[frame.notna()].fillna(True).all(axis=None)
    assert result.workbook.tables["data"].frame.isna().equals(result.frame.isna())
    result.model.save(tmp_path / "model.pl")
    assert cl.load(tmp_path / "model.pl").apply(frame).frame.isna().equals(result.frame.isna())


def test_no_rows_or_no_time_is_refused():
    with pytest.raises(cl.BadInput, match="no table with rows"):
        cl.complete(pd.DataFrame({"a": []}))
    with pytest.raises(cl.OutOfTime):
        cl.complete(late(season()), timeout=1e-6)


def marks():
    random = np.random.default_rng(0)
    frame = pd.DataFrame((random.normal(60, 10, (30, 1)) + random.normal(0, 9, (30, 5))).round()).add_prefix("skill")
    frame["skill4"] = frame.skill0 + random.integers(-2, 3, 30)
    return frame


def test_a_sparse_or_empty_column_borrows_from_a_related_one():
    frame = marks()
    for known in (0, 3):
        result = cl.complete(late(frame, range(known, 30), ["skill4"]), "related(skill4, skill0)")
        assert (result.frame.skill4 - frame.skill4).abs().mean() < 2.5
    assert (cl.complete(late(frame, range(3, 30), ["skill4"])).frame.skill4 - frame.skill4).abs().mean() > 4


def test_stronger_rows_end_ahead():
    holed = late(marks(), [0, 1, 2], ["skill1", "skill2", "skill3"])
    weakest, middle, strongest = cl.complete(holed).frame[:3].sum(axis=1).sort_values().index
    hints = [f"stronger({weakest + 2}, {middle + 2})", f"stronger({middle + 2}, {strongest + 2})"]
    filled = cl.complete(holed, hints).frame
    assert filled.loc[[strongest, middle, weakest]].sum(axis=1).is_monotonic_increasing
    assert filled.where(holed.notna()).equals(holed)


@pytest.mark.parametrize(
    ("hints", "error", "words"),
    [
        (["stronger(2, 3)", "stronger(3, 2)", "stronger(3, 4)"], cl.Conflict, r"circle: stronger\(., .\), stronger"),
        (["stronger(6, 2)", "stronger(2, 7)"], cl.Conflict, r"stronger\(6, 2\), stronger\(2, 7\) cannot hold"),
        (["stronger(2, 99)"], cl.BadInput, "Row 99"),
        (["related(skill0, nothing)"], cl.BadInput, "no column 'nothing'"),
        (["raises(skill0)"], cl.BadInput, "takes stronger"),
    ],
)
def test_hints_that_cannot_hold_are_named(hints, error, words):
    frame = marks()
    frame.loc[0], frame.loc[4], frame.loc[5] = 40, 30, 55
    with pytest.raises(error, match=words):
        cl.complete(late(frame, [0, 1], ["skill1", "skill2"]), hints)


def test_what_predict_filled_stays_and_its_total_follows():
    predicted = cl.predict(late(season()), target="August")
    result = cl.complete(predicted.workbook)
    assert result.frame.August.equals(predicted.frame.August)
    assert result.cells.cell.tolist() == ["data!E5", "data!E10"]
    assert set(result.cells.how) == {"derived from a prediction"}
