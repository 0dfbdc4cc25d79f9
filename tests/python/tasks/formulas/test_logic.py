"""Conditions, dates and texts: LibreOffice computes each formula, and we must find it again from the values."""

import datetime
import random
import re

import numpy as np
import openpyxl
import pytest

import cellogic as cl
from cellogic.engines import Deadline, Term
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.evidence import agrees
from cellogic.tasks.formulas.expressions import cell, evaluate, excel
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.templates import cuts

ROWS = 60
FIRST = ["Ada", "Bruno", "Chiara", "Dmitri", "Eszter", "Farid", "Greta", "Hugo", "Imani", "Jo", "Kwame", "Li"]
LAST = ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Silva", "Novak", "Reyes", "Haddad", "Ng", "Petrov"]


def some_day(rng, year=2022):
    return datetime.datetime(year, 1, 1) + datetime.timedelta(rng.randrange(350 if year > 2022 else 700))


COLUMNS = {
    "score": lambda rng: rng.choice([rng.randrange(30, 100)] * 2 + [rng.choice([50, 60, 70, 80])]),
    "amount": lambda rng: rng.randrange(1000, 200000) / 100,
    "sometimes": lambda rng: rng.choice([None, rng.randrange(100, 999), rng.randrange(100, 999)]),
    "units": lambda rng: rng.choice([0, rng.randrange(3, 40), rng.randrange(3, 40)]),
    "count": lambda rng: rng.randrange(1, 13),
    "year": lambda rng: rng.randrange(1990, 2030),
    "kind": lambda rng: rng.choice(["Buy", "Sell", "Hold", "Swap"]),
    "first": lambda rng: rng.choice(FIRST),
    "last": lambda rng: rng.choice(LAST),
    "name": lambda rng: f"{rng.choice(FIRST)} {rng.choice(LAST)}",
    "untidy": lambda rng: f"{rng.choice(['', ' '])}{rng.choice(FIRST).lower()}  {rng.choice(LAST).upper()} ",
    "code": lambda rng: f"{rng.choice(LAST)}-{rng.randrange(10, 9999)}-{rng.choice(FIRST)}",
    "memo": lambda rng: f"{rng.choice(['Refund', 'Sale', 'Fee'])} {rng.randrange(1000)}",
    "serial": lambda rng: "".join(rng.choices("ABCDEFGHK", k=5)) + str(rng.randrange(1000, 9999)),
    "stamp": lambda rng: f"{some_day(rng):T%Y%m%d}",
    "start": some_day,
    "end": lambda rng: some_day(rng, rng.randrange(2025, 2040)),
    "moment": lambda rng: some_day(rng) + datetime.timedelta(minutes=rng.randrange(1440)),
    "time": lambda rng: datetime.time(rng.randrange(24), rng.randrange(60)),
}
FORMULAS = {
    '=IF(A2>=50,"Pass","Fail")': "score",
    '=IF(A2>60,"High","Low")': "score",
    '=IF(A2>=80,"A",IF(A2>=70,"B",IF(A2>=50,"C","D")))': "score",
    '=IF(A2>B2,"Over","Under")': "amount amount",
    '=IF(A2="Buy",1,0)': "kind",
    '=IF(A2="Sell",-B2,B2)': "kind amount",
    '=IF(A2="Sell",B2,"")': "kind amount",
    '=IF(OR(A2="Buy",A2="Swap"),B2,0)': "kind amount",
    '=IF(AND(A2="Buy",B2>=50),C2,0)': "kind score amount",
    '=IF(AND(A2>=50,B2<1500),"Fine","Check")': "score amount",
    "=IF(A2>=1000,A2*0.1,A2*0.05)": "amount",
    '=IF(A2="Buy",ROUND(B2*0.07,2),ROUND(B2*0.12,2))': "kind amount",
    '=IF(ISNUMBER(SEARCH("refund",A2)),B2,0)': "memo amount",
    '=IF(A2="",B2,A2)': "sometimes amount",
    '=IF(A2="","Open","Closed")': "sometimes",
    '=IF(A2="Buy",B2*C2,B2+C2)': "kind amount score",
    '=IF(A2="Buy",B2*C2+D2,0)': "kind amount count score",
    '=IF(A2="Buy",B2&" "&C2,"none")': "kind first last",
    "=IFERROR(A2/B2,0)": "amount units",
    '=IF(WEEKDAY(A2,2)>5,"Weekend","Weekday")': "start",
    "=YEAR(A2)": "end",
    "=MONTH(A2)": "start",
    "=DAY(A2)": "start",
    "=WEEKDAY(A2,2)": "start",
    "=WEEKNUM(A2,21)": "start",
    "=HOUR(A2)": "moment",
    "=MINUTE(A2)": "time",
    "=INT(A2)": "moment",
    "=MOD(A2,1)": "moment",
    "=EDATE(A2,6)": "start",
    "=EDATE(A2,B2)": "start count",
    "=EOMONTH(A2,0)": "start",
    "=WORKDAY(A2,B2)": "start count",
    "=DATE(A2,B2,C2)": "year count count",
    '=DATEDIF(A2,B2,"y")': "start end",
    '=DATEDIF(A2,B2,"m")': "start end",
    "=NETWORKDAYS(A2,B2)": "start end",
    "=MOD(B2-A2,1)*24": "time time",
    '="Q"&ROUNDUP(MONTH(A2)/3,0)': "start",
    '=TEXT(A2,"mmm-yy")': "start",
    '=TEXT(A2,"dddd")': "start",
    '=A2&" "&B2': "first last",
    '=B2&": "&A2&" kg"': "amount last",
    '=LOWER(LEFT(A2,1))&"."&LOWER(B2)&"@example.org"': "first last",
    '="INV-"&TEXT(A2,"00000")': "count",
    "=LEFT(A2,3)": "serial",
    "=MID(A2,3,4)": "serial",
    "=VALUE(RIGHT(A2,4))": "serial",
    '=LEFT(A2,FIND(" ",A2)-1)': "name",
    '=MID(A2,FIND(" ",A2)+LEN(" "),LEN(A2))': "name",
    '=TRIM(MID(SUBSTITUTE(A2,"-",REPT(" ",200)),(2-1)*200+1,200))': "code",
    '=SUBSTITUTE(A2,"-"," / ")': "code",
    "=UPPER(A2)": "name",
    "=PROPER(TRIM(A2))": "untidy",
    "=LEN(A2)": "code",
    "=DATE(MID(A2,2,4),MID(A2,6,2),MID(A2,8,2))": "stamp",
}
GIVES_A_DATE = re.compile(r"=(INT|EDATE|EOMONTH|WORKDAY|DATE)\(")


def records(kinds, count=ROWS, seed=0):
    rng = random.Random(seed)
    return [[COLUMNS[kind](rng) for kind in kinds.split()] for _ in range(count)]


def with_header(rows):
    return [[f"field {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"[: len(rows[0])]], *rows]


def learned(rows, slack=0.0):
    bands = find_bands(cl.Workbook({"Sheet": rows}))
    vectors = [vector for band in bands for vector in band.vectors]
    return [fit for fit in learn(Search(bands, vectors, frozenset(vectors), Deadline(60), slack)) if not fit.doubt]


def shown(rows, slack=0.0):
    return [excel(fit.expression, fit.target, 2) for fit in learned(with_header(rows), slack)]


@pytest.fixture(scope="module")
def computed(soffice, tmp_path_factory):
    book = openpyxl.Workbook()
    for formula, kinds in FORMULAS.items():
        sheet = book.create_sheet()
        rows = [[*row, re.sub(r"(?<=[A-D])2", str(at), formula)] for at, row in enumerate(records(kinds), 2)]
        for row in with_header(rows):
            sheet.append(row)
        for [result] in sheet.iter_rows(min_row=2, min_col=sheet.max_column):
            result.number_format = "yyyy-mm-dd" if GIVES_A_DATE.match(formula) else "0.00"
    book.save(path := tmp_path_factory.mktemp("logic") / "formulas.xlsx")
    sheets = openpyxl.load_workbook(soffice(path, "xlsx"), data_only=True).worksheets[1:]
    return {formula: [list(row) for row in sheet.values][1:] for formula, sheet in zip(FORMULAS, sheets, strict=True)}


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_is_found_from_its_values(formula, computed):
    assert shown(computed[formula]) == [formula]


AWKWARD = [
    *(None, 0, 1, -2.5, 0.1, 1234567.891, 0.00012, 1.005, 0.75, 59, 1e15),
    *(
        "a",
        "A",
        "a*",
        " two  words ",
        "o'neil-SMITH 3rd",
        "Éa ß",
        "x,y,,z",
        "12",
        "007",
        "29/02/2024 x",
        "31/02/2024",
        "😀 b",
    ),
    *(datetime.datetime(*parts) for parts in [(2024, 2, 29), (2023, 1, 31, 23, 59), (2024, 12, 30), (2021, 1, 3)]),
    *(datetime.datetime(*parts) for parts in [(2022, 12, 31), (2028, 12, 24, 6, 30, 15), (2025, 2, 28)]),
]


def operations(a, b):

    tests = [Term(name, a, b) for name in ("equal", "unequal", "greater", "less", "at_least", "at_most")]
    tests += [
        Term("and", *tests[1:3]),
        Term("or", *tests[2:4]),
        Term("not", tests[0]),
        Term("is_number", a),
        Term("is_weekend", a),
        Term("contains", a, "two"),
    ]
    yield from (Term("if", test, "yes", "no") for test in [*tests, Term("equal", a, ""), Term("equal", a, 0.0)])
    yield from (Term(name, a, b) for name in ("join", "first_filled", "workdays", "whole_months", "whole_years"))
    for name in [
        "year",
        "month",
        "day",
        "quarter",
        "hour",
        "minute",
        "date_of",
        "time_of",
        "trim",
        "upper",
        "lower",
        "proper",
        "length",
        "value",
    ]:
        yield Term(name, a)
    counts = {"weekday": (1, 2, 3), "week": (1, 2, 21), "workdays_later": (-3, 0, 5), "months_later": (-1, 1, 12)}
    counts |= {"month_end": (-1, 0)} | dict.fromkeys(("left", "right", "without_first", "without_last"), (2,))
    yield from (Term(name, a, float(count)) for name, own in counts.items() for count in own)
    yield from (Term(name, a, mark) for name in ("before", "up_to", "after", "last_field") for mark in " ,")
    yield from (Term("middle", a, 2.0, 3.0), Term("field", a, ",", 2.0), Term("substitute", a, "a", "--"))
    yield from (
        Term("date", Term("year", a), 14.0, Term("day", b)),
        Term("iferror", Term("divide", 1.0, Term("length", Term("left", "x", 0.0))), a),
    )
    yield Term("signed", tests[2], a)
    yield Term("date_in", a, 7.0, 4.0, 1.0)
    yield from (Term("text", a, pattern) for pattern in (*cuts.DATE_FORMATS, *cuts.NUMBER_FORMATS, "0000"))


def test_each_operator_gives_what_libreoffice_gives_or_else_an_error(soffice, tmp_path):
    pairs = [(a, AWKWARD[(at + step) % len(AWKWARD)]) for at, a in enumerate(AWKWARD) for step in (0, 1, -1, 3, 11)]
    rows = [["id", "a", "b"], *([f"r{at}", *pair] for at, pair in enumerate(pairs))]
    band = find_bands(cl.Workbook({"Sheet": rows}))[0]
    _, a, b = band.vectors
    terms, places = list(operations(cell(a), cell(b))), np.arange(band.places.start, band.places.stop)
    book = openpyxl.Workbook()
    for at, row in enumerate(rows, 1):
        book.active.append([*row, *(excel(term, a, at) for term in terms)])
    for row in book.active.iter_rows(min_col=4):
        for result in row:
            result.number_format = "0.00"
    book.save(tmp_path / "operators.xlsx")
    theirs = np.array(
        list(openpyxl.load_workbook(soffice(tmp_path / "operators.xlsx", "xlsx"), data_only=True).active.values), object
    )
    wrong = []
    for column, term in enumerate(terms, 3):
        ours, stored = evaluate(term, places), type(a.cells).of_objects(theirs[places - 1, column])
        assert not ours.is_error.all(), excel(term, a, 2)
        wrong += [
            (excel(term, a, 2), rows[place - 1], theirs[place - 1, column])
            for place in places[~(agrees(ours, stored) | ours.is_error)]
        ]
    assert not wrong, wrong


@pytest.mark.parametrize("count", [6, 12, 40, 300])
@pytest.mark.parametrize("slack", [0, 0.05])
def test_unrelated_columns_give_nothing(count, slack):
    kinds = "kind score sometimes units count start end first last kind time code amount kind count"
    assert [shown(records(kinds, count, seed), slack) for seed in range(2)] == [[], []]


def test_a_category_that_goes_with_another_is_no_formula():
    regions = {"Buy": "North", "Sell": "South", "Hold": "South", "Swap": "North"}
    assert shown([[kind, regions[kind]] for [kind] in records("kind")]) == []


def test_sorted_blocks_are_no_threshold():
    amounts = sorted(amount for [amount] in records("amount"))
    assert shown([[amount, "Spring" if amount < 1000 else "Autumn"] for amount in amounts]) == []


def test_a_rare_branch_and_an_exact_limit_are_found_in_a_long_table():
    rows = [[a, "Top" if a >= 1990 else "Mid" if a >= 850 else "Low"] for [a] in records("amount", 5000)]
    assert shown(rows) == ['=IF(A2>=1990,"Top",IF(A2>=850,"Mid","Low"))']


def test_a_whole_before_its_parts_is_cut():
    rows = [[f"{first} {last}", first, last] for first, last in records("first last")]
    assert [fit.target.line for fit in learned(with_header(rows))] == [2, 3]


@pytest.mark.parametrize(
    ("kinds", "rule", "typo"),
    [
        ("score", lambda score: "Pass" if score >= 50 else "Fail", lambda was: "Fail" if was == "Pass" else "Pass"),
        ("kind amount", lambda kind, amount: amount if kind == "Buy" else 0, lambda was: was + 7),
        ("first last", lambda first, last: f"{last}, {first}", lambda was: was[1:]),
        ("start", lambda start: start.month, lambda was: was + 1),
    ],
)
def test_the_wrong_cells_are_the_breaks(kinds, rule, typo):
    rows = [[*row, rule(*row)] for row in records(kinds, 400)]
    for at in (0, 77, 201, 350):
        rows[at][-1] = typo(rows[at][-1])
    [fit] = learned(with_header(rows), slack=0.05)
    assert fit.breaks.tolist() == [2, 79, 203, 352]
