"""`check` names the cell that is wrong, once."""

import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from tests.python.tasks.formulas.orders import some_orders


def orders(rows=60, seed=0):
    return some_orders(rows, seed)


def found(result):
    return {cell.partition("!")[2]: expected for cell, expected in result.frame[["cell", "expected"]].to_numpy()}


def with_cell(frame, position, name, value):
    frame = frame.copy()
    frame.loc[position, name] = value
    return frame


def test_clean_and_random_tables_have_no_violation():
    assert found(cl.check(orders())) == {}
    assert found(cl.check(pd.DataFrame(np.random.default_rng(0).normal(3, 1, (500, 8)).round(2)))) == {}


def test_a_wrong_cell_that_feeds_another_formula_is_one_violation():
    frame = orders()
    result = cl.check(with_cell(frame, 7, "amount", 12.5))
    assert result.frame.to_numpy().tolist() == [["data!C9", 12.5, frame.amount[7], "In data, amount = units × price"]]
    assert list(result.workbook.colors) == [change.cell for change in result.changes] == ["data!C9"]


def test_an_input_is_blamed_where_one_value_mends_both_formulas():
    frame = orders().assign(kilos=lambda frame: frame.units * 2.5)
    assert found(cl.check(with_cell(frame, 7, "units", 95))) == {"A9": frame.units[7]}


def test_an_input_is_blamed_where_it_breaks_a_constraint_too():
    frame = orders()
    assert found(cl.check(with_cell(frame, 7, "freight", -40))) == {"D9": frame.freight[7]}


def test_a_wrong_running_total_does_not_spoil_the_next():
    frame = orders()[["freight"]].assign(balance=lambda frame: (frame.freight.cumsum() + 500).round(2))
    assert found(cl.check(with_cell(frame, 20, "balance", 77))) == {"B22": frame.balance[20]}


def test_a_share_is_checked_though_its_total_has_a_wrong_cell():
    frame = orders().assign(share=lambda frame: frame.total / frame.total.sum())
    result = cl.check(with_cell(with_cell(frame, 3, "total", 1), 9, "share", 0.5))
    assert found(result) == {"E5": frame.total[3], "F11": pytest.approx(frame.share[9])}


def test_the_marks_go_once_the_cell_is_right_and_are_no_sketch(tmp_path):
    cl.check(with_cell(orders(), 7, "total", 1)).workbook.save(path := tmp_path / "checked.xlsx")
    assert list(found(cl.check(path))) == ["E9"]
    assert cl.check(path, leave_out=[9]).workbook.colors == {}


def test_a_saved_model_checks_a_longer_file_with_its_columns_moved(tmp_path):
    cl.check(orders()).model.save(path := tmp_path / "model.pl")
    later = orders(200, seed=1).iloc[:, ::-1]
    assert found(cl.load(path).apply(later)) == {}
    spoiled = with_cell(with_cell(later, 150, "total", 3), 20, "total", None)
    assert found(cl.load(path).apply(spoiled)) == {"A22": later.total[20], "A152": later.total[150]}


def test_a_total_row_is_found_under_more_rows():
    def sheet(frame, error=0):
        rows = [[f"shop {n}", *row] for n, row in enumerate(frame[["price", "freight"]].to_numpy().tolist())]
        total = ["Total", round(frame.price.sum(), 2) + error, round(frame.freight.sum(), 2)]
        return cl.Workbook({"data": [["shop", "price", "freight"], *rows, total]})

    model, later = cl.check(sheet(orders(12))).model, orders(20, seed=1)
    assert found(model.apply(sheet(later))) == {}
    assert found(model.apply(sheet(later, error=10))) == {"B22": round(later.price.sum(), 2)}


def test_rules_and_violations_are_in_the_knowledge_base():
    frame = with_cell(orders(), 7, "total", 1)
    model = cl.check(frame).model
    kb = cl.kb(frame).add(model)
    assert kb.query("learned_formula(column(_, Name), _)")["Name"].tolist() == ["amount", "total"]
    assert "units" in kb.query("learned_constraint(data, range([Name], 0, _))")["Name"].tolist()
    assert kb.query("violation(Cell, Value, _, _)").to_numpy().tolist() == [["data!E9", 1]]
    assert cl.kb(orders()).add(model).query("violation(Cell, _, _, _)").empty


def test_a_letter_in_a_figure_of_a_text_file_is_named(tmp_path):
    frame = orders()
    with_cell(frame.astype(object), 7, "total", "12o").to_csv(path := tmp_path / "orders.csv", index=False)
    assert found(cl.check(path)) == found(cl.check(frame).model.apply(path)) == {"E9": frame.total[7]}


def taxed(highest_price, steps):
    """pandas rounds an exact half to the even cent, where a spreadsheet rounds it up."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {"units": random.integers(1, 20, 300), "price": random.integers(10, highest_price, 300) / steps}
    )
    return frame.assign(gross=(frame.units * frame.price * 1.19).round(2))


@pytest.mark.parametrize("frame", [taxed(5000, 100), taxed(500, 10)], ids=["few halves", "many halves"])
def test_a_half_that_was_rounded_to_even_is_no_mistake(frame):
    plain = (frame.units * frame.price * 1.19 - frame.gross).abs().idxmin()  # far from a half
    right = frame.gross[plain]
    assert found(cl.check(with_cell(frame, plain, "gross", round(right - 0.01, 2)))) == {f"C{plain + 2}": right}


def test_many_halves_that_were_rounded_to_even_do_not_hide_the_formula():
    assert cl.formulas(taxed(500, 10)).doubts[0].reason.startswith("=ROUND(A2*B2*1.19,2) is not written")


@pytest.mark.parametrize("name", ["next.csv", "next.xlsx"])
def test_a_slip_that_makes_a_column_text_is_the_only_cell_out_of_range(tmp_path, name):
    frame = orders(seed=1).astype(object)
    frame.loc[7, "units"] = "12o"
    (frame.to_csv if name.endswith("csv") else frame.to_excel)(tmp_path / name, index=False)
    assert {*found(cl.check(orders()).model.apply(tmp_path / name))} == {"A9"}


def test_a_slip_among_decimal_commas_is_the_only_wrong_cell(tmp_path):
    text = with_cell(orders(seed=1), 7, "price", 777.25).to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "next.csv").write_text(text.replace("777,25", "12o"))
    assert {*found(cl.check(orders()).model.apply(tmp_path / "next.csv"))} == {"B9"}


@pytest.mark.parametrize("seed", [2, 4, 12])
def test_halves_that_were_rounded_to_even_are_not_met_by_a_nudge(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"units": random.integers(1, 20, 30), "price": random.integers(10, 500, 30) / 10})
    result = cl.formulas(frame.assign(gross=(frame.units * frame.price * 1.19).round(2)))
    assert not result.model.rules
    assert result.doubts[0].reason.startswith("=ROUND(A2*B2*1.19,2) is not written")


def deliveries(rows):
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, rows), "D")
    return pd.DataFrame({"day": days, "weight": random.integers(1, 999, rows)})


@pytest.mark.parametrize("rows", [12, 40])
@pytest.mark.parametrize(
    ("spelling", "slip"), [("%Y-%m-%d", "2024-13-45"), ("%d.%m.%Y", "31.02.2024"), ("%d %b %Y", "31 Apr 2024")]
)
def test_an_impossible_date_is_named(tmp_path, rows, spelling, slip):
    clean = deliveries(rows)
    spelled = with_cell(clean.assign(day=clean.day.dt.strftime(spelling)), 5, "day", slip)
    spelled.to_csv(text := tmp_path / "days.csv", index=False)
    with_cell(clean.astype(object), 5, "day", slip).to_excel(workbook := tmp_path / "days.xlsx", index=False)
    for data in (spelled, text, workbook):
        assert found(cl.check(data)) == {"A7": None}
    assert found(cl.check(clean).model.apply(text)) == {"A7": None}


def test_dates_exist_whether_the_day_or_the_month_comes_first(tmp_path):
    (path := tmp_path / "next.csv").write_text("day,weight\n01/02/2024,5\n03/02/2024,7\n")
    assert found(cl.check(deliveries(12)).model.apply(path)) == {}


def test_remarks_and_codes_are_no_impossible_dates():
    frame = with_cell(deliveries(40).astype(object), 5, "day", "Q3 2024")
    assert found(cl.check(frame.assign(part=[f"{10 + n}-{n % 14 + 1}-2024" for n in range(40)]))) == {}
