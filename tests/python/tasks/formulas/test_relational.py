import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.evidence import agrees, judge
from cellogic.tasks.formulas.expressions import cell, evaluate, excel
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.templates import relational
from cellogic.tasks.formulas.templates.relational.catalog import whole

ITEMS = ["tea", "cake", "soup", "rice", "milk", "plum", "kale", "tofu"]
SIZES = ["small", "big", "huge"]
random = np.random.default_rng(3)


def figures(count):
    return random.integers(1000, 99999, count) / 100


SALES = pd.DataFrame({"item": random.choice(ITEMS, 90), "size": random.choice(SIZES, 90), "amount": figures(90)})
DATED = SALES.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 240, 90), "D"))
OPEN = SALES.assign(paid=random.choice(["cash", "card", None], 90))
PRICES = pd.DataFrame({"item": ITEMS, "price": figures(8)})
PAIRS = SALES[["item", "size"]].drop_duplicates().assign(price=lambda pairs: figures(len(pairs)))
GRID = pd.DataFrame({"item": ITEMS} | {size: figures(8) for size in SIZES})
WIDE = pd.DataFrame({"size": SALES["size"]} | {size: figures(90) for size in SIZES})
GRADES = pd.DataFrame({"from": [0, 200, 450, 800], "grade": ["low", "fair", "good", "top"]})
ROSTER = pd.DataFrame({f"day {day}": random.choice(["AL", "SL", "W"], 40) for day in range(1, 13)})
SCORES = pd.DataFrame({"team": SALES["size"], "score": random.integers(300, 380, 90) * 7})
MONTHS = pd.DataFrame({"month": pd.date_range("2024-01-01", periods=8, freq="MS")})
LIST, PRICE = PRICES[["item"]], SALES["item"].map(PRICES.set_index("item")["price"])
BY_ITEM, BY_BOTH = SALES.groupby("item")["amount"], SALES.groupby(["item", "size"])["amount"]
KEYS = PAIRS[["item", "size"]]
CODES = pd.DataFrame({"code": [f"K{n}" for n in random.integers(100, 190, 90)]})


def per_item(values):
    return values.reindex(ITEMS, fill_value=0).to_numpy()


def per_pair(values):
    return values.reindex(pd.MultiIndex.from_frame(KEYS)).to_numpy()


def sums(rows):
    return per_item(rows.groupby("item")["amount"].sum())


# The table, its computed column, the table that it draws on, and the formula with no "$", rows of ranges, or sheets.
CASES = {
    "lookup": (SALES, PRICE, PRICES, "INDEX(B:B,MATCH(A2,A:A,0))"),
    "in any case": (SALES, PRICE, PRICES.assign(item=PRICES["item"].str.upper()), "INDEX(B:B,MATCH(A2,A:A,0))"),
    "guarded": (
        SALES,
        PRICE.astype(object).where(SALES["item"] != "tofu", "none"),
        PRICES[:-1],
        'IFERROR(INDEX(B:B,MATCH(A2,A:A,0)),"none")',
    ),
    "two keys": (
        SALES,
        SALES.merge(PAIRS, how="left")["price"],
        PAIRS,
        "INDEX(C:C,SUMPRODUCT(MATCH(1,(A:A=A2)*(B:B=B2),0)))",
    ),
    "two keys guarded": (
        SALES,
        SALES.merge(PAIRS[:-3], how="left")["price"].fillna(-1),
        PAIRS[:-3],
        "IFERROR(INDEX(C:C,SUMPRODUCT(MATCH(1,(A:A=A2)*(B:B=B2),0))),-1)",
    ),
    "two ways": (
        SALES,
        [GRID.set_index("item").at[pair] for pair in zip(SALES["item"], SALES["size"], strict=True)],
        GRID,
        "INDEX(B:D,MATCH(A2,A:A,0),MATCH(B2,B:D,0))",
    ),
    "pick": (WIDE, [WIDE.at[pair] for pair in WIDE["size"].items()], None, "INDEX(B:D,MATCH(A2,B:D,0))"),
    "range": (
        SALES,
        pd.cut(SALES["amount"], [*GRADES["from"], 1e9], right=False, labels=GRADES["grade"]).astype(str),
        GRADES,
        "INDEX(B:B,MATCH(C2,A:A,1))",
    ),
    "product": (SALES, (SALES["amount"] * PRICE).round(1), PRICES, "ROUND(C2*INDEX(B:B,MATCH(A2,A:A,0)),1)"),
    "sum": (LIST, sums(SALES), SALES, "SUMIF(A:A,A2,C:C)"),
    "average": (LIST, per_item(BY_ITEM.mean().round(3)), SALES, "ROUND(AVERAGEIF(A:A,A2,C:C),3)"),
    "max": (LIST, per_item(BY_ITEM.max()), SALES, "SUMPRODUCT(MAX((A:A=A2)*C:C))"),
    "max of losses": (
        LIST,
        -per_item(BY_ITEM.min()),
        SALES.assign(amount=-SALES["amount"]),
        "SUMPRODUCT(MAX(C:C-(A:A<>A2)*1E+99))",
    ),
    "min": (LIST, per_item(BY_ITEM.min()), SALES, "SUMPRODUCT(MIN(C:C+(A:A<>A2)*1E+99))"),
    "sum by two": (KEYS, per_pair(BY_BOTH.sum()), SALES, "SUMIFS(C:C,A:A,A2,B:B,B2)"),
    "count by two": (KEYS, per_pair(BY_BOTH.size()), SALES, "COUNTIFS(A:A,A2,B:B,B2)"),
    "average by two": (KEYS, per_pair(BY_BOTH.mean()), SALES, "AVERAGEIFS(C:C,A:A,A2,B:B,B2)"),
    "max by two": (KEYS, per_pair(BY_BOTH.max()), SALES, "SUMPRODUCT(MAX((A:A=A2)*(B:B=B2)*C:C))"),
    "min by two": (KEYS, per_pair(BY_BOTH.min()), SALES, "SUMPRODUCT(MIN(C:C+((A:A<>A2)+(B:B<>B2))*1E+99))"),
    "constant": (LIST, sums(SALES[SALES["size"] == "big"]), SALES, 'SUMIFS(C:C,A:A,A2,B:B,"big")'),
    "huge": (LIST, sums(SALES[SALES["size"] == "huge"]), SALES, "SUMIFS(C:C,A:A,A2,B:B,B1)"),
    "blank": (LIST, sums(OPEN[OPEN["paid"].isna()]), OPEN, 'SUMIFS(C:C,A:A,A2,D:D,"")'),
    "filled": (LIST, sums(OPEN[OPEN["paid"].notna()]), OPEN, 'SUMIFS(C:C,A:A,A2,D:D,"<>")'),
    "threshold": (LIST, sums(SALES[SALES["amount"] > 500]), SALES, 'SUMIFS(C:C,A:A,A2,C:C,">500")'),
    "monthly": (
        MONTHS,
        DATED.groupby(DATED["day"].dt.month)["amount"].sum(),
        DATED,
        'SUMIFS(C:C,D:D,">="&A2,D:D,"<="&EOMONTH(A2,0))',
    ),
    "group total": (SALES, BY_ITEM.transform("sum"), None, "SUMIF(A:A,A2,C:C)"),
    "duplicates": (CODES, CODES.groupby("code")["code"].transform("size"), None, "COUNTIF(A:A,A2)"),
    "repeated": (CODES, np.where(CODES.duplicated(keep=False), "dup", "ok"), None, 'IF(COUNTIF(A:A,A2)>1,"dup","ok")'),
    "listed": (SALES, np.where(SALES["item"].isin(ITEMS[:4]), "y", "n"), PRICES[:4], 'IF(COUNTIF(A:A,A2)>0,"y","n")'),
    "share": (SALES, SALES["amount"] / BY_ITEM.transform("sum"), None, "C2/SUMIF(A:A,A2,C:C)"),
    "across": (ROSTER, (ROSTER == "SL").sum(axis=1), None, 'COUNTIF(A:L,"SL")'),
    "rank": (SCORES, SCORES["score"].rank(method="min", ascending=False), None, "RANK(B2,B:B)"),
    "ties broken": (SCORES, SCORES["score"].rank(method="first"), None, "RANK(B2,B:B,1)+COUNTIF(B:B,B2)-1"),
    "ties averaged": (SCORES, SCORES["score"].rank(), None, "RANK(B2,B:B,1)+(COUNTIF(B:B,B2)-1)/2"),
    "group rank": (
        SCORES,
        SCORES.groupby("team")["score"].rank(method="min", ascending=False),
        None,
        '(COUNTIFS(A:A,A2,B:B,">"&B2)+1)',
    ),
    "running count": (SALES, BY_ITEM.cumcount() + 1, None, "COUNTIF(A:A,A2)"),
    "running group": (SALES, BY_ITEM.cumsum(), None, "SUMIF(A:A,A2,C:C)"),
    "running total": (SALES, SALES["amount"].cumsum(), None, "SUM(C:C)"),
    "running max": (SALES, SALES["amount"].cummax(), None, "MAX(C:C)"),
    "running min": (SALES, SALES["amount"].cummin(), None, "MIN(C:C)"),
}


def rows(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def sheets_of(name):
    frame, values, source, _ = CASES[name]
    drawn_on = {} if source is None else {f"{name} in": rows(source)}
    return drawn_on | {name: rows(frame.assign(**{name: list(values)}))}


def search_of(sheets, slack=0.0):
    bands = find_bands(cl.Workbook(sheets))
    vectors = [vector for band in bands for vector in band.vectors]
    return Search(bands, [v for v in vectors if v.is_target], frozenset(vectors), Deadline(60), slack)


def fits_of(sheets, slack=0.0):
    fits = (judge(*proposal, slack) for proposal in relational.proposals(search_of(sheets, slack)))
    return {fit.target.name: fit for fit in fits if fit}


@cache
def fit_of(name):
    return fits_of(sheets_of(name))[name]


def outline(fit):
    text = re.sub(r"'[^']*'!|\$", "", excel(fit.expression, fit.target, int(fit.holds[0])))
    return re.sub(r"([A-Z])\d+:([A-Z])\d+", r"\1:\2", text)[1:]


def workbook_of(sheets):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    return book


def computed_in(book, soffice, tmp_path):
    book.save(tmp_path / "book.xlsx")
    return openpyxl.load_workbook(soffice(tmp_path / "book.xlsx", "xlsx"), data_only=True)


@pytest.mark.parametrize("name", CASES)
def test_finds(name):
    fit = fit_of(name)
    assert (outline(fit), len(fit.breaks)) == (CASES[name][3], 0)


def test_libreoffice_keeps_every_value(soffice, tmp_path):
    book, stored = workbook_of({sheet: lines for name in CASES for sheet, lines in sheets_of(name).items()}), {}
    for name in CASES:
        fit = fit_of(name)
        for place in fit.holds.tolist():
            own = book[name].cell(*fit.target.position(place))
            stored[name, own.coordinate], own.value = own.value, excel(fit.expression, fit.target, place)
    computed = computed_in(book, soffice, tmp_path)
    assert {(name, at): computed[name][at].value for name, at in stored} == {
        at: value if isinstance(value, str) else pytest.approx(value, rel=1e-9) for at, value in stored.items()
    }


def test_awkward_keys_agree_with_libreoffice_or_give_no_value(soffice, tmp_path):
    keys = ["a", "A", "a*", "ab", "007", 7, "7", 0, None, ">1", "Straße", "STRASSE", "é", "É", "e", "a.", " a", "(a", 2]
    lines = [["key", "wanted", "n", "note"]]
    lines += [
        [key, other, 2**n, None if n % 3 or n > 9 else "x"]
        for n, (key, other) in enumerate(zip(keys, [*keys[:0:-1], "zz"], strict=True))
    ]
    key, wanted, number, note = search_of({"s": lines}).bands[0].vectors
    pair = whole(key), cell(wanted)
    formulas = [
        *(
            Term(name, whole(number), *pair)
            for name in ("lookup", "sum_if", "average_if", "top_if", "max_if", "min_if")
        ),
        Term("lookup_or", whole(note), *pair, "none"),
        Term("lookup_by_two_or", whole(number), *pair, *pair, "none"),
        Term("count_if", *pair),
        *(Term("count_ifs", *pair, whole(note), test) for test in ("", "<>", "X")),
        *(Term("sum_ifs", whole(number), *pair, whole(note), test) for test in ("", "<>")),
        *(Term("count_across", Term("across", (key, wanted)), test) for test in ("a", ">0", 2.0)),
        *(Term(name, whole(key), 1.0, cell(number)) for name in ("count_through", "count_until")),
        Term("sum_until", whole(number), whole(key), 0.0, cell(number)),
    ]
    book, places = workbook_of({"s": lines}), np.array(key.band.places)
    for column, formula in enumerate(formulas, 6):
        for place in places.tolist():
            book["s"].cell(place, column, excel(formula, number, place))
    sheet = computed_in(book, soffice, tmp_path)["s"]
    for column, formula in enumerate(formulas, 6):
        ours, theirs = evaluate(formula, places), [sheet.cell(place, column).value for place in places.tolist()]
        wrong = ~(agrees(ours, Cells.of_values(pd.Series(theirs, dtype=object))) | ours.is_error)
        assert not places[wrong].tolist(), (excel(formula, number, 2), theirs, ours)
        assert (~ours.is_error).sum() >= 6


def test_lookup_along_rows():
    sheets = {"in": PRICES.T.reset_index().to_numpy().tolist(), "out": rows(SALES.assign(cost=PRICE))}
    assert outline(fits_of(sheets)["cost"]) == "INDEX(A:I,MATCH(A2,A:I,0))"


def test_of_two_lists_the_one_with_a_fallback_draws_on_the_other():
    stock = CODES.drop_duplicates().assign(units=lambda codes: figures(len(codes)))
    longer = stock[["code"]].assign(held=stock["units"].where(stock.index % 3 > 0, 0))
    shorter = stock[stock.index % 3 > 0][::-1]
    assert list(fits_of({"a": rows(longer), "b": rows(shorter)})) == ["held"]
    assert list(fits_of({"a": rows(stock), "b": rows(shorter.rename(columns={"units": "taken"}))})) == ["taken"]


def test_of_two_equal_lists_the_names_of_the_sheets_tell_the_source():
    sheets = {"Order": rows(PRICES.rename(columns={"price": "cost"})[::-1]), "Price list": rows(PRICES)}
    assert list(fits_of(sheets)) == ["cost"]


def test_a_blank_key_gets_a_guard():
    sales = SALES.assign(item=SALES["item"].where(SALES.index % 9 != 4))
    sheets = {
        "in": rows(PRICES),
        "out": rows(sales.assign(cost=(sales["amount"] * PRICE).where(sales["item"].notna(), 0))),
    }
    assert outline(fits_of(sheets)["cost"]) == 'IF(A2="",0,C2*INDEX(B:B,MATCH(A2,A:A,0)))'


def test_clingo_is_not_asked_when_no_fact_allows_anything(monkeypatch):
    monkeypatch.setattr(sys.modules[relational.assignments.__module__], "solve", None)
    assert not fits_of({"s": rows(pd.DataFrame({"a": figures(50), "b": figures(50)}))})


@pytest.mark.parametrize("name", ["lookup", "two keys", "two ways"])
def test_the_price_list_is_not_computed_from_the_sales(name):
    assert [fit.target.name for fit in learn(search_of(sheets_of(name))) if not fit.doubt] == [name]


@pytest.mark.parametrize("name", ["lookup", "two keys", "range", "product", "group total", "rank", "across", "pick"])
def test_a_typo_in_the_first_row_is_a_break(name):
    sheets = sheets_of(name)
    first = sheets[name][1]
    first[-1] += "x" if isinstance(first[-1], str) else 3
    fit = fits_of(sheets, slack=0.05)[name]
    assert (outline(fit), fit.breaks.tolist()) == (
        CASES[name][3].replace("2,", "3,").replace("2)", "3)").replace("2*", "3*"),
        [2],
    )


def test_sum_product_under_a_table():
    lines = rows(SALES.assign(price=PRICE))
    lines.append(["Total", None, None, float(SALES["amount"] @ PRICE)])
    [fit] = [judge(*proposal) for proposal in relational.sum_products(search_of({"s": lines}))]
    assert excel(fit.expression, fit.target, 92) == "=SUMPRODUCT($C$2:$C$91,$D$2:$D$91)"


@pytest.mark.parametrize("count", [6, 30, 300])
def test_random_tables_give_nothing(count):
    draw = np.random.default_rng(count)
    tables = {
        sheet: {f"n{top}": draw.integers(0, top, count) for top in (2, 3, 5, 9, 20, 100)}
        | {f"t{n}": draw.choice(ITEMS, count) for n in range(3)}
        for sheet in "abc"
    }
    assert not fits_of({sheet: rows(pd.DataFrame(columns)) for sheet, columns in tables.items()})


def test_the_template_in_the_docs(monkeypatch):
    page = (Path(__file__).parents[4] / "docs/templates/relational.md").read_text()
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    sheets = {"s": rows(SALES.assign(spread=BY_ITEM.transform(np.ptp)))}
    assert not fits_of(sheets)
    monkeypatch.setattr(relational, "TEMPLATES", [*relational.TEMPLATES, example["spread"]])
    assert outline(fits_of(sheets)["spread"]) == "SUMPRODUCT(MAX((A:A=A2)*C:C))-SUMPRODUCT(MIN(C:C+(A:A<>A2)*1E+99))"
