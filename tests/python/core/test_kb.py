import datetime
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cellogic as cl
from cellogic.core import predicates
from cellogic.core.kb import kb
from cellogic.core.knowledge import book_database, predicate_names
from cellogic.engines import prolog_root, swipl_path

DAYS = [datetime.date(2026, 6, day) for day in (1, 2, 3)]
SALES = {"shop_id": [1, 1, 2], "Type": ["Mint", "O'Neil µ", None], "Day": DAYS, "Sold": [5, None, 7]}
SHOPS = {"id": [1, 2], "City": ["Oslo", "Rome"]}


@pytest.fixture(scope="module")
def book():
    book = cl.Workbook({"Sales": pd.DataFrame(SALES), "Shops": pd.DataFrame(SHOPS)})
    return book.paint("#0000FF", "Sales!B2:B3").paint("#FF0000", "Sales!B4")


@pytest.fixture(scope="module")
def base(book):
    return kb(book)


def rows(base, goal, **options):
    return base.query(goal, **options).to_numpy(object, na_value=None).tolist()


def test_a_column_per_named_variable(base):
    frame = base.query("?- sales(Row, _Shop, Type, Day, Sold).")
    assert list(frame) == ["Row", "Type", "Day", "Sold"]
    assert frame["Day"].tolist() == DAYS
    assert frame["Type"].tolist()[:2] == ["Mint", "O'Neil µ"]
    assert frame.isna().sum().tolist() == [0, 1, 0, 1]
    assert frame["Sold"].dtype == "Int64"


@pytest.mark.parametrize(
    ("goal", "shape"),
    [("sales(_, 1, _, _, _)", (1, 0)), ("sales(_, 9, _, _, _)", (0, 0)), ("sales(R, 9, _, _, _) % none", (0, 1))],
)
def test_yes_no_and_nothing(base, goal, shape):
    assert base.query(goal).shape == shape


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("value(shops, R, 'City', 'Rome')", [[3]]),
        ("refers_to(sales, 4, T, R)", [["shops", 3]]),
        ("cell('Sales', R, 2, V)", [[1, "Type"], [2, "Mint"], [3, "O'Neil µ"]]),
        ("cell(S, R, C, 'Oslo')", [["Shops", 2, 2]]),
        ("color('Sales', R, C, Color)", [[2, 2, "#0000FF"], [3, 2, "#0000FF"], [4, 2, "#FF0000"]]),
        ("table_column(sales, 3, H, K)", [["Day", "date"]]),
        ("table_key(shops, K)", [[["id"]]]),
        ("foreign_key(C, [H], P, [K])", [["sales", "shop_id", "shops", "id"]]),
        ("wanted_row(sales, R) ; unwanted_row(sales, R)", [[2], [3], [4]]),
        ("colored_column(T, H)", [["sales", "Type"]]),
        ("aggregate_all(count, sales(_, 1, _, _, _), N)", [[2]]),
        ("member(X, [1152921504606846977, ''])", [[2**60 + 1], [None]]),
    ],
)
def test_what_it_holds(base, goal, expected):
    assert rows(base, goal) == expected


def test_every_cell_of_an_untidy_sheet_comes_once():
    grid = [["Report"], [], ["name", "n"], ["a", 1], ["b", ""], ["c", 3], [], [], ["", "", "", "checked", 2.0]]
    cells = [[r, c, value] for r, row in enumerate(grid, 1) for c, value in enumerate(row, 1) if value != ""]
    assert sorted(rows(kb(cl.Workbook({"raw": grid})), "cell(raw, R, C, V)")) == cells


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("sales(Row, 1", "Syntax error.*near"),
        ("shops(_, _, 'Oslo", "Syntax error"),
        ("", "one goal"),
        ("true. true.", "one goal"),
        ("shop(X)", r"no shop/1.*sales\(Row, shop_id, Type, Day, Sold\); shops\(Row, id, City\)"),
        ("shops(X)", r"no shops/1.*shops\(Row, id, City\)"),
        ("cell(X)", "cell/4"),
        ("sales(_, _, _, _, S), S > 1", "blank cell"),
        ("throw(oops)", "oops"),
        ("X = f(X)", "contains itself"),
        ("learn_selection(user, Q)", "knowledge_base"),
    ],
)
def test_errors_are_one_clear_line(base, goal, message):
    with pytest.raises(cl.BadInput, match=message) as refusal:
        base.query(goal)
    assert "\n" not in str(refusal.value)


def test_limit_and_timeout(base):
    assert rows(base, "between(1, inf, N)", limit=2) == [[1], [2]]
    with pytest.raises(cl.BadInput, match="limit"):
        base.query("true", limit=-1)
    with pytest.raises(cl.OutOfTime):
        base.query("repeat, fail", timeout=0.2)


def test_a_query_may_change_things_and_leaves_nothing_behind(book, base):
    change = "retractall(shops(_, _, _)), assertz(user:seen(1)), set_prolog_flag(prefer_rationals, true)"
    assert rows(base, f"{change}, \\+ shops(_, _, _), user:seen(X)") == [[1]]
    assert rows(base.add("wipe :- retract(shops(_, 1, _))."), "wipe, shops(_, Id, _)") == [[2]]
    assert rows(kb(book), "shops(_, Id, _), Half is Id / 4") == [[1, 0.25], [2, 0.5]]
    with pytest.raises(cl.BadInput, match="no seen/1"):
        base.query("seen(X)")


def test_a_query_that_only_reads_needs_no_new_worker(base, monkeypatch, capsys):
    module, asked = sys.modules[kb.__module__], []
    ask = module.ask
    monkeypatch.setattr(module, "ask", lambda *args, **how: asked.append(how["disposable"]) or ask(*args, **how))
    base.query("cell(_, 2, 2, V), value(T, _, _, V), findall(R, sales(R, _, _, _, _), Rs), writeln(T)")
    assert asked == [False]
    assert capsys.readouterr().out == "sales\nshops\n"


def test_added_rules_give_a_new_knowledge_base(base):
    more = base.add("big(R) :- value(sales, R, 'Sold', 7).\nnear('Oslo'). big(0)")
    assert rows(more, "big(R), near(C)") == [[4, "Oslo"], [0, "Oslo"]]
    assert rows(more.add("big(9)."), "big(R), near(C)") == [[9, "Oslo"]]
    with pytest.raises(cl.BadInput, match="no big/1"):
        base.query("big(R)")


@pytest.mark.parametrize(
    "text",
    ["shops(9, 9, x).", "atom_length(a, 1).", "value(a, b, c, d).", "user:p.", ":- halt.", "p :- 1.", "p(", "X.", 3],
)
def test_what_cannot_be_added(base, text):
    with pytest.raises(cl.BadInput):
        base.add(text)


def test_a_learned_rule_can_be_added_or_learned_in_a_query(book, base, capsys):
    result = cl.select(book)
    assert rows(base.add(result.model), "selected_sales(R)") == [[2], [3]]
    base.query("knowledge_base(_Db), learn_selection(_Db, _Queries), print_selection(_Db, _Queries)")
    assert "selected_sales(Row) :-" in capsys.readouterr().out


def test_the_cells_of_a_table_laid_out_by_row():
    upright = cl.Workbook({"t": pd.DataFrame({"name": ["a", "b"], "n": [1, 2]})})
    turned = cl.Workbook({"t": [["name", "a", "b"], ["n", 1, 2]]})
    book = turned.with_sheet(turned.sheets["t"], [replace(upright.tables["t"], by_row=True)])
    cells = [[1, 1, "name"], [1, 2, "a"], [1, 3, "b"], [2, 1, "n"], [2, 2, 1], [2, 3, 2]]
    assert sorted(rows(kb(book), "cell(t, R, C, V)")) == cells


def test_plain_swipl_consults_a_saved_file(base, swipl, tmp_path):
    base.add("p(X, Unused) :- value(shops, 2, 'City', X). q. p(b, c).").save(path := tmp_path / "kb.pl")
    goal = "p(X, _), cell('Sales', 3, 2, V), wanted_row(sales, R), foreign_key(_, _, P, _), print(X-V-R-P)"
    assert swipl(goal, path) == "'Oslo'-'O\\'Neil µ'-2-shops"
    alone = [
        swipl_path(),
        "--on-warning=status",
        "--on-error=status",
        "-g",
        "cell(_, _, _, 'Rome')",
        "-t",
        "halt",
        path,
    ]
    assert subprocess.run(alone, stdin=subprocess.DEVNULL, timeout=60).returncode == 0


def test_saving_never_replaces_the_input(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    with pytest.raises(cl.BadInput, match="read from"):
        kb(path).save(path)
    assert path.read_text() == "a,b\n1,2\n"


def test_the_top_level_has_the_tables_and_the_library():
    script = f"import pandas; from cellogic.core.kb import kb; exit(kb(pandas.DataFrame({SHOPS})).repl())"
    typed = "forall(value(data, 3, 'City', X), writeln(X)).\nhalt(7).\n"
    done = subprocess.run([sys.executable, "-c", script], input=typed, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Rome" in done.stdout) == (7, True), done.stderr


def test_predicate_names_never_clash(swipl, tmp_path):
    widths = {"Order Details": 1, "order_details": 1, "length": 1, "member": 1, "Member": 2, "cell": 3, "value": 3}
    widths |= {"call": 12, "2024": 1, "売上": 1, "बिक्री": 1, "?": 1, "dynamic": 1, "learn selection": 1, "is": 1}
    book = cl.Workbook({name: pd.DataFrame([range(width)]) for name, width in widths.items()})
    names = predicate_names(book)
    assert list(names.values()) == [
        *("order_details_2", "order_details", "length_table", "member_table", "member", "cell_table", "value_table"),
        *("call_table", "table_2024", "売上", "बिक्री", "table", "dynamic_table", "learn_selection_table", "is_table"),
    ]
    assert len(kb(book).query("value(T, 2, _, 0)")) == len(widths)
    kb(book).save(tmp_path / "kb.pl")
    assert swipl("aggregate_all(count, value(_, 2, _, 0), N), print(N)", tmp_path / "kb.pl") == str(len(widths))


def test_no_table_takes_a_name_of_prolog_or_of_the_library(swipl):
    built_in = swipl("main", Path(__file__).with_name("taken_names.pl")).split()
    listing = "module_property(cellogic, exports(All)), forall(member(One, All), writeln(One))"
    ours = swipl(listing, prolog_root() / "cellogic.pl").split()
    # Each release of SWI-Prolog adds a few long names. It is the single words that tables are called by.
    assert {name for name in built_in if "_" not in name} | set(ours) <= predicates._taken()


def test_a_model_is_refused_where_its_columns_are_in_another_order():
    frame = pd.DataFrame({"sold_in": ["Oslo", "Rome", "Oslo"], "made_in": ["Rome", "Oslo", "Bern"]})
    model = cl.select(frame, wanted=[2, 4], unwanted=[3]).model
    assert kb(frame).add(model).query("selected_data(Row)")["Row"].tolist() == [2, 4]
    for other in (frame[["made_in", "sold_in"]], cl.Workbook({"renamed": frame})):
        with pytest.raises(cl.BadInput, match="sold_in, made_in, in that order"):
            kb(other).add(model)


def test_exports_are_read_through_nested_modules(swipl):
    module = prolog_root() / "cellogic" / "background" / "library.pl"
    goal = f"use_module('{module}'), module_property(cellogic_library, exports(Es)), forall(member(E, Es), writeln(E))"
    assert set(predicates._exports(module)) == set(swipl(goal).split())


def test_painting_keeps_the_loaded_database(book):
    assert book_database(book.paint("red", "Shops!A2")) is book_database(book)
    assert book_database(book.unlink("Sales.shop_id")) is not book_database(book)
    assert kb(book.unlink("Sales.shop_id")).query("foreign_key(C, _, _, _)").empty
