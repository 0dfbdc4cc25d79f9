import datetime as dt
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cellogic import BadInput, EngineError
from cellogic.cells.values import CellError
from cellogic.engines import Database, Relation, Term, Text, TextColumn, Variable, read_terms

pytestmark = pytest.mark.usefixtures("either_bridge")

awkward = st.text("a'\"\\\0\n\r\x1e\x1f\x7f\x85 é😀\ufeff\u2028%.", max_size=6)
texts = st.text(st.characters(codec="utf-8")) | awkward | st.sampled_from(["[]", "{}", "dynamic", "-", "|", ","])
kinds = [
    texts,
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False),
    st.booleans(),
    st.dates(),
    st.datetimes(),
    st.datetimes().map(lambda moment: moment.replace(microsecond=0)),
    st.times(),
    st.timedeltas(dt.timedelta(-9000), dt.timedelta(9000)),
    st.builds(CellError, texts),
]
values = st.recursive(
    st.one_of(*kinds, st.integers(), texts.map(Text)),
    lambda inner: st.lists(inner) | st.builds(lambda n, a: Term(n, *a), texts, st.lists(inner, min_size=1)),
    max_leaves=12,
)


def typed(value):
    """Unlike ==, this tells 1 from 1.0 and True, and an atom from a string."""
    if isinstance(value, Term):
        return value.name, typed(list(value.args))
    return list(map(typed, value)) if isinstance(value, list) else (type(value), value)


@settings(max_examples=150)
@given(values)
@example([-(7**9000), 2**63, -(2**63), 1e22, 5e-324, -math.inf, Fraction(-1, 3), Term("-", 1), Term("{}", "a")])
@example(["dynamic", "table", "mod", Term("is", "dynamic", "table"), Term("dynamic", "is"), "end_of_file"])
@example([Text(str(n)) for n in range(100)])
@example([Text("\x1f\0")] * 100)
def test_any_value_survives_the_round_trip(call, value):
    assert typed(call("echo", value).value) == typed(value)


def test_every_character_survives(call):
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10400), *range(0xE0000, 0xE0200), 0x10FFFF]))
    assert call("echo", [text, Text(text)]).value == [text, text]
    assert call("atom_length", text).value == len(text)


@settings(max_examples=80)
@given(st.sampled_from([*kinds, st.one_of(kinds)]).flatmap(lambda kind: st.lists(kind | st.none(), min_size=1)))
@example([1e-7, 1e15, 1.5e300, 3.0])
def test_any_column_is_loaded_as_its_cells(call, table, cells):
    made = table(column=cells)
    expected = []
    for cell in made.columns[0].values.tolist():
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
            cell = int(cell)
        elif isinstance(cell, pd.Timestamp) and made.columns[0].kind == "date":
            cell = cell.date()
        expected.append(cell)
    rows = call("rows", Database([Relation("t", made)]), "t", 2).value
    assert typed([value for _, value in rows]) == typed(call("echo", expected).value)


@given(st.lists(texts | st.none()), st.lists(awkward))
@example([""], [])
@example([" a ", None, "", "é😀"], ["b"])
def test_text_columns_cross_both_ways(call, first, second):
    as_lists = [[("" if text is None else Text(text)) for text in column] for column in (first, second)]
    assert typed(call("echo", [TextColumn(first), TextColumn(second)]).value) == typed(as_lists)
    back = call("as_column", TextColumn(first)).value.series
    pd.testing.assert_series_equal(back, pd.Series(first, dtype="str"))


def test_numpy_and_pandas_values_are_plain_values(call):
    moment = dt.datetime(2020, 1, 2, 3, 4)
    given = [np.int8(3), np.float32(0.5), np.True_, np.str_("a"), Decimal("2.5"), Decimal(4), np.arange(2), (1,)]
    given += [pd.Timestamp(moment), np.datetime64(moment, "ns"), pd.Timedelta(days=1)]
    expected = [3, 0.5, True, "a", 2.5, 4, [0, 1], [1], moment, moment, dt.timedelta(1)]
    assert typed(call("echo", given).value) == typed(expected)
    assert call("echo", [None, math.nan, pd.NA, pd.NaT, np.datetime64("NaT", "s")]).value == [""] * 5


@pytest.mark.parametrize("make", [str, Text, lambda text: TextColumn([text])])
def test_a_lone_surrogate_is_refused(call, make):
    with pytest.raises(BadInput, match="lone surrogate"):
        call("echo", make("a\udc80"))


def test_other_values_are_refused(call):
    with pytest.raises(BadInput, match="type dict"):
        call("echo", {})
    with pytest.raises(BadInput, match="not the name of a variable"):
        Variable("X), halt, f(")
    with pytest.raises(EngineError, match="acyclic"):
        call("run", "A = f(A)")


def test_what_is_no_value_stays_a_term(call):
    answer = call("run", "A = [date(2021, 2, 31), bool(maybe), f(X, _, X)]").value
    x, other = Variable("_0"), Variable("_1")
    assert answer == [Term("date", 2021, 2, 31), Term("bool", "maybe"), Term("f", x, other, x)]


def test_terms_with_lists_are_hashable():
    assert len({Term("f", [1, [2]]), Term("f", (1, (2,))), Term("f", [1])}) == 2


def test_reading_runs_nothing(tmp_path):
    target = tmp_path / "made"
    terms = read_terms(f"size(20, 30). % note\n:- make_directory('{target}').\np(X, _) :- \"é\".")
    assert typed(terms) == typed(
        [
            Term("size", 20, 30),
            Term(":-", Term("make_directory", str(target))),
            Term(":-", Term("p", Variable("X"), Variable("_")), Text("é")),
        ]
    )
    assert not target.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.\nb(1.\n", "Line 2: Syntax error"),
        ("size(1, 2)", "Line 1: Syntax error"),
        ("a.\n\nb({|string(X)||text|}).", "Line 3: quasi quotations"),
        ("f(" * 5000 + "a" + ")" * 5000 + ".", "deeply nested"),
        ("[" * 200_000 + "]" * 200_000 + ".", "deeply nested"),
        ("a('$variable'(x)).", "reserved"),
        ("a(text_column([1])).", "reserved"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable_text_is_bad_input(text, message):
    with pytest.raises(BadInput, match=message):
        read_terms(text)
