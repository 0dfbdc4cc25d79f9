import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.expressions import OPERATORS, cell, evaluate, excel
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.templates import arithmetic


def rounded(values, decimals=0):
    return np.sign(values) * np.floor(np.abs(values) * 10.0**decimals + 0.5 + 1e-9) / 10.0**decimals


def previous(values):
    return np.append(np.nan, values[:-1])


def columns(kinds, rows=30):
    random = np.random.default_rng(len(kinds))
    makers = {
        "q": lambda: random.integers(1, 20, rows).astype(float),  # quantities
        "m": lambda: random.uniform(5, 900, rows).round(2),  # money
        "r": lambda: random.choice([0, 0.05, 0.1, 0.15, 0.2], rows),  # rates
        "s": lambda: random.integers(25, 100, rows).astype(float),  # scores or hours
        "b": lambda: np.where(random.random(rows) < 0.7, random.integers(1, 500, rows), np.nan),  # with blanks
    }
    return [makers[kind]() for kind in kinds]


def search_of(sheet, slack=0.0):
    bands = find_bands(cl.Workbook({"s": sheet}))
    vectors = [vector for band in bands for vector in band.vectors]
    return Search(bands, vectors, frozenset(vectors), Deadline(60), slack)


def frame(vectors):
    return pd.DataFrame({f"figure {chr(97 + n % 26) * (1 + n // 26)}": v for n, v in enumerate(vectors)})


def shown(sheet, slack=0.0):
    return [excel(fit.expression, fit.target, 5) for fit in learn(search_of(sheet, slack))]


CASES = {
    "=A5*B5": ("qm", lambda a, b: a * b),
    "=A5-B5": ("bm", lambda a, b: np.nan_to_num(a) - b),
    "=ROUND((B5-A5)/A5*100,1)": ("mm", lambda a, b: rounded((b - a) / a * 100, 1)),
    "=ROUND(A5*B5*(1-C5),2)": ("qmr", lambda a, b, c: rounded(a * b * (1 - c), 2)),
    "=A5*B5*(1-C5)+D5": ("qmrm", lambda a, b, c, d: a * b * (1 - c) + d),
    "=(A5-B5)/(C5-D5)": ("mmmm", lambda a, b, c, d: (a - b) / (c - d)),
    "=ROUND(A5*0.0765,2)": ("m", lambda a: rounded(a * 0.0765, 2)),
    "=A5*1.8+32": ("s", lambda a: a * 1.8 + 32),
    "=A5*7/13": ("m", lambda a: a * 7 / 13),
    "=A5/SUM($A$2:$A$31)": ("m", lambda a: a / a.sum()),
    "=A5*(1+B5)^C5": ("mrq", lambda a, b, c: a * (1 + b) ** c),
    "=MAX(0,A5-B5)": ("mm", lambda a, b: np.maximum(0, a - b)),
    "=MIN(A5*0.1,50)": ("m", lambda a: np.minimum(a * 0.1, 50)),
    "=MIN(A5,40)*B5": ("sm", lambda a, b: np.minimum(a, 40) * b),
    "=CEILING(A5*1.3,5)": ("m", lambda a: np.ceil(a * 1.3 / 5) * 5),
    "=ROUNDUP(A5/B5,0)": ("mq", lambda a, b: np.ceil(a / b)),
    "=MOD(A5,12)": ("s", lambda a: a % 12),
    "=SUM(A5:E5)": ("bbbbb", lambda *all_: np.nansum(all_, axis=0)),
    "=AVERAGE(A5:D5)": ("sbbb", lambda *all_: np.nanmean(all_, axis=0)),
    "=MAX(A5:D5)": ("ssss", lambda *all_: np.max(all_, axis=0)),
    "=MEDIAN(A5:E5)": ("mmmmm", lambda *all_: np.median(all_, axis=0)),
    "=MIN(A5,C5,E5)": ("mqmqm", lambda *all_: np.min(all_[::2], axis=0)),
    "=A5+B5-C5-D5+E5-F5": ("mmmmmm", lambda a, b, c, d, e, f: a + b - c - d + e - f),
    "=ROUND(A5*0.15+B5*0.25+C5*0.6,1)": ("sss", lambda a, b, c: rounded(0.15 * a + 0.25 * b + 0.6 * c, 1)),
    "=SUMPRODUCT(A5:C5,D5:F5)": ("qqqmmm", lambda a, b, c, d, e, f: a * d + b * e + c * f),
    "=(A5-A4)/A4": ("m", lambda a: a / previous(a) - 1),
    "=A6-A5": ("m", lambda a: np.append(np.diff(a), np.nan)),
    "=C4+A5-B5": ("mm", lambda a, b: 1000 + np.cumsum(a - b)),
    "=AVERAGE(A3,A4,A5)": ("m", lambda a: (a + previous(a) + previous(previous(a))) / 3),
}


@pytest.mark.parametrize("formula", CASES)
def test_formula(formula):
    kinds, compute = CASES[formula]
    inputs = columns(kinds)
    assert shown(frame([*inputs, compute(*inputs)])) == [formula]


def test_each_step_of_a_payroll_reads_the_steps_before():
    hours, rate, dues = columns("smq")
    gross = hours * rate
    tax, pension = rounded(gross * 0.22, 2), rounded(gross * 0.045, 2)
    found = shown(frame([hours, rate, gross, tax, pension, dues, gross - tax - pension - dues]))
    assert found == ["=A5*B5", "=ROUND(C5*0.22,2)", "=ROUND(C5*0.045,2)", "=C5-SUM(D5:F5)"]


def test_a_signed_sum_in_fewer_rows_than_columns():
    inputs = columns("m" * 12, rows=6)
    total = inputs[0] + inputs[3] - inputs[5] + inputs[8] - inputs[10]
    assert shown(frame([*inputs, total])) == ["=A5+D5-F5+I5-K5"]


def test_a_rate_beside_the_table_is_read_from_its_cell():
    [price] = columns("m")
    rows = [["Price", "With tax", None, "Tax rate"], *([each, each * 1.075] for each in price)]
    rows[1] += [None, 0.075]
    assert shown(rows) == ["=A5*(1+$D$2)"]


def test_interest_is_found_although_the_principal_also_gives_it():
    rows, opening = [["Opening", "Payment", "Interest", "Principal", "Closing"]], 20000.0
    for _ in range(24):
        interest = float(rounded(opening * 0.005, 2))
        rows.append([opening, 886.41, interest, 886.41 - interest, opening := opening - (886.41 - interest)])
    assert {"=ROUND(A5*0.005,2)", "=B5-C5"} <= set(shown(rows))


def test_a_few_wrong_cells_do_not_hide_a_formula():
    count, price = columns("qm", rows=200)
    total = rounded(count * price * 1.19, 2)
    total[[3, 90]] += 7
    [fit] = learn(search_of(frame([count, price, total]), slack=0.05))
    assert (excel(fit.expression, fit.target, 5), fit.breaks.tolist()) == ("=ROUND(A5*B5*1.19,2)", [5, 92])


def test_the_arithmetic_of_some_places():
    count, price = columns("qm")
    search = search_of(frame([count, price, np.where(count > 9, count * price * 0.9, price)]))
    target = search.bands[0].vectors[2]
    [shortest, *_] = arithmetic.expressions_for(target, search.bands[0].records[count > 9], search)
    assert excel(shortest, target, 5) == "=A5*B5*0.9"


@pytest.mark.parametrize(("kinds", "rows"), [("qqqqqqqq", 6), ("qmsrb" * 3, 25), ("qs" * 15, 500)])
def test_random_tables_give_nothing(kinds, rows):
    assert shown(frame(columns(kinds, rows))) == []


def test_libreoffice_computes_what_we_do(tmp_path, soffice):
    rows = [
        ["a", "b", "c", "d"],
        *([1.005, 2, 0.3, 7], [2.675, 2, None, 1], [-2.5, 3, 4, None], [0.1 + 0.2, 0.1, 2, 2], [7, -3, "n/a", 5]),
        *([None, None, None, 3], [1234.5, 5, 1, 1], [4.35, 0.05, 9, 8], [0, 1, "none", 2], [1.15 * 100, 1, 6, 0]),
    ]
    band = search_of(rows).bands[0]
    a, b, c, _ = map(cell, band.vectors)
    everything, halves = Term("across", tuple(band.vectors)), (tuple(band.vectors[:2]), tuple(band.vectors[2:]))
    pairs = ("add", "subtract", "multiply", "divide", "power", "mod", "ceiling", "floor", "mround")
    aggregates = ("sum", "average", "min", "max", "product", "count", "count_filled")
    expressions = [
        *(Term(name, a, other) for name in pairs for other in (b, c)),
        *(Term(name, a) for name in ("negate", "abs", "sqrt", "int", "ln", "log10", "exp")),
        *(Term(name, a, decimals) for name in ("round", "round_up", "round_down") for decimals in (-1.0, 0.0, 2.0)),
        *(Term(name, *parts) for name in (*aggregates, "median") for parts in ([everything], [a, c], [1.0, c])),
        *(Term(name, Term(extent, band.vectors[2])) for name in aggregates for extent in ("whole", "so_far")),
        Term("sum_product", *(Term("across", half) for half in halves)),
        Term("negate", Term("power", a, 2.0)),
    ]
    own = {name for name, operator in OPERATORS.items() if operator.compute.__module__.endswith("arithmetic")}
    assert own <= {expression.name for expression in expressions}
    book, places = openpyxl.Workbook(), np.arange(2, len(rows) + 1)
    for place, row in enumerate(rows, start=1):
        book.active.append([*row, *(excel(each, band.vectors[0], place) for each in expressions if place > 1)])
    book.save(tmp_path / "arithmetic.xlsx")
    sheet = openpyxl.load_workbook(soffice(tmp_path / "arithmetic.xlsx", "xlsx"), data_only=True).active
    for expression, theirs in zip(expressions, sheet.iter_cols(min_col=5, min_row=2, values_only=True), strict=True):
        ours = np.broadcast_to(evaluate(expression, places).numbers, len(places))
        known = ~np.isnan(ours)
        assert known.sum() >= 4, expression
        assert np.array(theirs, object)[known].tolist() == pytest.approx(ours[known], rel=1e-12), expression
