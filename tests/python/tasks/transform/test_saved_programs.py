"""The model: its text, its file, replay, lookups and a user's background file."""

import datetime

import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Text, prolog_text

PEOPLE = pd.DataFrame(
    {
        "Id": ["x", "y", "z"],
        "Full name": ["Ada Byron", "Émile Borel", 'Grace "G\\" Hopper'],
        "Short": ["BYRON, A.", "BOREL, É.", None],
    }
)
OWN = """
primitive(mirrored, [text], text, 1, [input, "in the mirror"]).
mirrored(Text, Mirrored) :-
    ( Text == "boom" -> atom_length(_, _) ; true ),
    string_codes(Text, Codes), maplist(mirror, Codes, Others), string_codes(Mirrored, Others).
mirror(Code, Other) :- Other is 0'a + (Code * 7) mod 26.
"""


@pytest.fixture(scope="module")
def result():
    return cl.transform(PEOPLE)


def mirrored(text):
    return "".join(chr(97 + ord(letter) * 7 % 26) for letter in text)


def shop(cities):
    orders = pd.DataFrame({"order": ["17/qx", "18/ZK", "19/vv", "20/qx"], "to": ["Salzburg (17)", None, None, None]})
    return cl.Workbook({"depots": pd.DataFrame({"code": ["qx", "zk", "pp"], "city": cities}), "orders": orders})


def test_the_printed_program_gives_the_same_column_in_plain_prolog(result, swipl, tmp_path):
    names = prolog_text(list(map(Text, PEOPLE["Full name"])))
    main = f"main :- forall(member(Name, {names}), (short(Name, Short), writeln(Short)))."
    (path := tmp_path / "short.pl").write_text(f":- use_module(library(cellogic)).\n{result.model.prolog}\n{main}\n")
    assert (
        swipl("main", path).splitlines() == result.frame["Short"].tolist() == ["BYRON, A.", "BOREL, É.", "HOPPER, G."]
    )
    assert result.model.explain().startswith("Fill Short with ")


@pytest.mark.parametrize("looks_up", [False, True])
def test_plain_prolog_learns_the_same_program_from_the_facts(looks_up, swipl, tmp_path):
    book, place = (
        (shop(["Salzburg", "Graz", "Linz"]), "orders, to") if looks_up else (cl.Workbook({"p": PEOPLE}), "p, 'Short'")
    )
    (path := tmp_path / "kb.pl").write_text(cl.kb(book).prolog)
    goal = f"use_module(library(cellogic)), learn_column(user, {place}, Rule), print_column_rule(Rule)"
    assert swipl(goal, path).strip() == cl.transform(book).model.prolog


def test_a_saved_model_finds_its_column_by_name_and_adds_the_target(result, tmp_path):
    result.model.save(tmp_path / "m.pl")
    model = cl.load(tmp_path / "m.pl")
    applied = model.apply(pd.DataFrame({"full_name": ["Kurt Friedrichs", None], "n": [1, 2]}))
    assert model.prolog == result.model.prolog
    assert [(c.cell, c.after) for c in applied.changes] == [("data!C2", "FRIEDRICHS, K.")]
    with pytest.raises(cl.BadInput, match="Full name"):
        model.apply(pd.DataFrame({"other": ["a b"]}))


def test_applying_keeps_the_users_cells_and_doubts_those_that_differ(result):
    applied = result.model.apply(pd.DataFrame({"Full name": ["Al Roe", "Bo Doe"], "Short": ["mine", None]}))
    assert applied.frame["Short"].tolist() == ["mine", "DOE, B."]
    assert [doubt.cell for doubt in applied.doubts] == ["data!B2"]
    assert result.model.apply(PEOPLE[:0]).frame.empty


@pytest.mark.parametrize("distinct", [7, 60_000])
def test_replay_keeps_the_order_of_many_rows(distinct):
    model = cl.transform(pd.DataFrame({"a": ["left", "up"], "b": ["right", "down"], "c": ["right/left", None]})).model
    numbers = pd.Series([str(n * 31 % distinct) for n in range(60_000)])
    applied = model.apply(pd.DataFrame({"a": numbers, "b": numbers + "x"}))
    assert applied.frame["c"].tolist() == (numbers + "x/" + numbers).tolist()


@pytest.mark.parametrize(
    "program",
    ['shell("touch x")', "chain(column(1), halt)", "column(2)", "column(_)", "X", "7", "constant(f(x))", "shorter"],
)
def test_a_model_file_runs_nothing_undeclared(program, tmp_path):
    (path := tmp_path / "m.pl").write_text(
        "cellogic_model(transform, 1).\nsource(table(t, header, [column(a, text), column(b, text)])).\n"
        f"fill(b, text, skip_blanks, [a], {program}).\n"
    )
    with pytest.raises(cl.BadInput, match=r"damaged|not a cellogic model"):
        cl.load(path)
    path.write_text(path.read_text().replace(f", {program}).", ", chain(column(1), upper_case))."))
    assert cl.load(path).apply(pd.DataFrame({"a": ["x"]})).frame["b"].tolist() == ["X"]


def test_dates_are_the_same_input_from_a_workbook_and_a_text_file(tmp_path):
    days = [datetime.date(2021, 3, 25), datetime.date(1999, 12, 31)]
    model = cl.transform(pd.DataFrame({"day": days, "year": ["2021", None]})).model
    (path := tmp_path / "a.csv").write_text("day,n\n25/03/2004,1\n")
    assert model.apply(path).frame["year"].tolist() == ["2004"]
    model = cl.transform(path, "d", examples={2: "25"}).model
    with pytest.raises(cl.BadInput, match="learned on text"):
        model.apply(pd.DataFrame({"day": days}))


def test_a_lookup_is_keyed_by_a_part_and_replayed_on_the_new_table(tmp_path):
    result = cl.transform(shop(["Salzburg", "Graz", "Linz"]))
    assert result.frame["to"].fillna("").tolist() == ["Salzburg (17)", "Graz (18)", "", "Salzburg (20)"]
    assert "orders!B4" in [doubt.cell for doubt in result.doubts]
    result.model.save(tmp_path / "m.pl")
    model = cl.load(tmp_path / "m.pl")
    assert model.apply(shop(["Salzburg", "Wels", "Linz"])).frame["to"][1] == "Wels (18)"
    with pytest.raises(cl.BadInput, match="looks values up in table 'depots'"):
        model.apply(pd.DataFrame({"order": ["1/qx"]}))


def test_a_background_file_is_named_by_the_model_and_leaves_no_trace(tmp_path):
    (own := tmp_path / "own.pl").write_text(OWN)
    frame = pd.DataFrame({"a": ["window", "garden", "boom", "cloud"]})
    examples = {2: mirrored("window"), 3: mirrored("garden")}
    result = cl.transform(frame, "b", examples=examples, background=own)
    assert result.frame["b"].fillna("")[2:].tolist() == ["", mirrored("cloud")]
    assert result.model.explain() == "Fill b with a in the mirror."
    result.model.save(path := tmp_path / "m.pl")
    with pytest.raises(cl.BadInput, match=r"needs the background file own\.pl"):
        cl.load(path)
    assert cl.load(path, background=own).apply(frame).frame["b"][3] == mirrored("cloud")
    path.write_text(path.read_text().replace("background('own.pl').", ""))
    with pytest.raises(cl.BadInput, match="mirrored"):
        cl.load(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [("p(X :- .", r"own\.pl:1"), ('primitive(gone, [text], text, 1, ["x"]).', "does not define gone/2")],
)
def test_a_faulty_background_file_is_named(text, words, tmp_path):
    (own := tmp_path / "own.pl").write_text(text)
    with pytest.raises(cl.BadInput, match=words):
        cl.transform(PEOPLE, background=own)


def test_a_number_that_is_looked_up_can_be_computed_with(tmp_path):
    sold = pd.DataFrame(
        {"item": ["nut", "bolt", "pin", "nut"], "count": [3, 2, 5, 7], "total": [37.5, 14.5, None, None]}
    )
    book = cl.Workbook(
        {"sold": sold, "prices": pd.DataFrame({"item": ["nut", "bolt", "pin"], "price": [12.5, 7.25, 3]})}
    )
    cl.transform(book).model.save(tmp_path / "m.pl")
    assert cl.load(tmp_path / "m.pl").apply(book).frame["total"].tolist() == [37.5, 14.5, 15, 87.5]
