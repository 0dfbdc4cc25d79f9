"""What formulas and constraints determine is exact."""

import numpy as np
import pandas as pd
import pytest

import cellogic as cl


@pytest.fixture
def random():
    return np.random.default_rng(0)


def without(frame, **rows):
    return frame.assign(**{name: frame[name].mask(frame.index.isin(at)) for name, at in rows.items()})


def assert_derived(frame, holed, result=None):
    result = result or cl.complete(holed)
    pd.testing.assert_frame_equal(result.frame, frame, check_dtype=False, rtol=1e-9)
    assert set(result.cells.how) == {"derived"}


def measures(random, rows=36):
    return pd.DataFrame({"a": random.uniform(20, 90, rows).round(2), "b": random.uniform(2, 19, rows).round(1)})


@pytest.mark.parametrize(
    "formula",
    ["a + b", "a - b", "a * b", "a / b", "a / b ** 2", "sqrt(a ** 2 + b ** 2)", "(a - b) / a", "3.5 * a + 12 * b + 40"],
)
def test_a_formula_runs_forward_and_backward(random, formula):
    frame = measures(random).eval(f"y = {formula}")
    assert_derived(frame, without(frame, a=[3, 20], b=[7, 21], y=[11]))


def test_a_chain_runs_backward_past_gaps_and_through_rounding(random):
    frame = measures(random)[["a"]].assign(tax=lambda f: np.floor(f.a * 19 + 0.5) / 100)
    frame["gross"] = (frame.a + frame.tax).round(2)
    assert_derived(frame, without(frame, a=[2, 9], tax=[2, 9, 14]))


def test_halves_rounded_to_even_still_make_a_formula(random):
    frame = measures(random, 80).assign(y=lambda f: (f.a * f.b).round(2))
    assert_derived(frame, without(frame, a=[3, 20], b=[7], y=[11, 12]))


def test_two_formulas_settle_two_gaps_together(random):
    frame = measures(random).eval("total = a + b").eval("weighted = 2 * a + 5 * b")
    assert_derived(frame, without(frame, a=[4, 9], b=[4, 9]))


def test_what_a_formula_leaves_open_is_predicted_within_it(random):
    frame = pd.DataFrame(random.integers(10, 99, (36, 2)), columns=["a", "b"]).assign(best=lambda f: f.max(axis=1))
    lesser, greater = frame.index[frame.a < frame.b][:4], frame.index[frame.a > frame.b][:1]
    result = cl.complete(without(frame, a=[*lesser, *greater]))
    assert (result.frame.a[lesser] <= frame.b[lesser]).all()
    assert result.frame.a[greater].tolist() == frame.a[greater].tolist()
    assert result.cells.how.value_counts().to_dict() == {"predicted": 4, "derived": 1}


def test_a_running_balance_is_derived_from_above_and_below(random):
    frame = pd.DataFrame({"amount": random.integers(-400, 900, 60)}).assign(balance=lambda f: f.amount.cumsum() + 500)
    frame.insert(0, "payee", random.choice(["Brina", "Zima"], 60))
    assert_derived(frame, without(frame, amount=[5, 30], balance=[10, 11, 12, 30, 57, 58, 59]))


def test_a_debit_leaves_its_credit_blank(random):
    amounts, is_debit = random.integers(10, 900, 60), random.random(60) < 0.5
    frame = pd.DataFrame({"debit": np.where(is_debit, amounts, np.nan), "credit": np.where(is_debit, np.nan, amounts)})
    frame["balance"] = 9000 + (frame.credit.fillna(0) - frame.debit.fillna(0)).cumsum()
    assert_derived(frame, without(frame, balance=[17, 40]))


def test_dates_are_derived(random):
    start = pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(0, 300, 30), "D")
    frame = pd.DataFrame({"start": start, "nights": random.integers(1, 40, 30)})
    frame["end"] = frame.start + pd.to_timedelta(frame.nights, "D")
    assert_derived(frame, without(frame, start=[3], nights=[8], end=[15]))


def test_one_or_two_columns_settle_another(random):
    frame = pd.DataFrame({"size": random.choice(["s", "m", "l"], 90), "crust": random.choice(["thin", "deep"], 90)})
    frame["inches"] = frame["size"].map({"s": 9, "m": 12, "l": 16})
    prices = {"sthin": 7.5, "mthin": 9.25, "lthin": 13, "sdeep": 8.1, "mdeep": 11.4, "ldeep": 14.95}
    frame["price"] = (frame["size"] + frame.crust).map(prices)
    assert_derived(frame, without(frame, size=[1, 50], inches=[2], price=[1, 3, 70], crust=[9]))


def test_related_tables_fill_each_other(random):
    names = [f"part {letter}" for letter in "abcdefghijkl"]
    parts = pd.DataFrame({"part": names, "price": random.uniform(2, 60, 12).round(2)})
    orders = pd.DataFrame({"part": random.permutation(names * 5), "count": random.integers(1, 50, 60)})
    orders["price"] = orders.part.map(parts.set_index("part").price)
    parts["sold"] = parts.part.map(orders.groupby("part")["count"].sum())
    first = orders.index[orders.part == names[0]][:1]
    book = cl.Workbook(
        {"orders": without(orders, count=first, price=[7]), "parts": without(parts, price=[3], sold=[5])}
    )
    result = cl.complete(book)
    assert_derived(orders, None, result)
    pd.testing.assert_frame_equal(result.workbook.tables["parts"].frame, parts, check_dtype=False)


def test_the_totals_under_a_table_give_a_lone_gap_and_bind_several(random):
    figures = random.integers(100, 999, (12, 3))
    rows = [[f"shop {n}", *row] for n, row in enumerate(figures.tolist())]
    rows[4][2] = rows[2][3] = rows[7][3] = ""
    book = cl.Workbook({"sales": [["Shop", "Rent", "Wages", "Stock"], *rows, ["Total", *figures.sum(axis=0).tolist()]]})
    result = cl.complete(book)
    assert result.frame.Wages[4] == figures[4, 1]
    assert result.frame.Stock.sum() == figures[:, 2].sum()


def test_a_mistyped_total_is_kept_and_doubted_and_does_not_hide_the_formula(random):
    frame = measures(random, 80).eval("total = a + b")
    frame.loc[30, "total"] += 100
    result = cl.complete(without(frame, a=[5], total=[6]))
    assert_derived(frame, None, result)
    assert [doubt.cell for doubt in result.doubts] == ["data!C32", "data!C8", "data!A7"]
    assert "which some rows break" in result.doubts[1].reason


def test_formulas_are_found_where_few_rows_are_whole(random):
    frame = pd.DataFrame(random.integers(10, 999, (120, 12))).add_prefix("c")
    frame["c3"], frame["c11"] = frame.c1 * frame.c2, frame.c8 + frame.c9 - frame.c10
    holed = frame.mask(random.random(frame.shape) < 0.3)
    filled = cl.complete(holed, target=["c1", "c11"]).frame
    for name, others in (("c1", ["c2", "c3"]), ("c11", ["c8", "c9", "c10"])):
        rows = holed[name].isna() & holed[others].notna().all(axis=1)
        assert rows.sum() > 5 and filled[name][rows].tolist() == frame[name][rows].tolist()


def test_a_formula_with_constants_is_a_doubt_until_enough_rows_bear_it_out(random):
    frame = without(measures(random).eval("y = 1.25 * a + 3"), y=[2])
    assert ["few rows" in doubt.reason for doubt in cl.complete(frame[:12]).doubts] == [True]
    assert not cl.complete(frame).doubts


def test_a_long_sum_is_found_where_hardly_a_row_is_whole(random):
    frame = pd.DataFrame(random.integers(1000, 9999, (40, 12))).add_prefix("month")
    frame["year"] = frame.sum(axis=1)
    gaps = np.eye(13, dtype=bool)[np.arange(40) % 13]
    gaps[:2] = False
    assert_derived(frame, None, cl.complete(frame.mask(gaps)))


def test_what_follows_from_a_thin_rule_is_a_doubt_too(random):
    frame = measures(random, 14).eval("c = a * 3 + 7").eval("d = c + b")
    result = cl.complete(without(frame, c=[5], d=[5, 8]))
    reasons = {doubt.cell: doubt.reason for doubt in result.doubts}
    assert list(reasons) == ["data!C7", "data!D7"]
    assert "only a few rows" in reasons["data!C7"] and "a cell that is in doubt" in reasons["data!D7"]


def test_durations_beside_a_remark_are_filled_as_durations(random):
    start, hours = (pd.to_timedelta(random.integers(10, 500, 30), "min") for _ in range(2))
    frame = pd.DataFrame({"start": start, "end": start + hours, "worked": hours.astype(object)})
    frame.loc[29, "worked"], frame.loc[4, "worked"] = "ill", None
    assert cl.complete(frame).frame.worked[4] == hours[4]
