"""What is filled, from what, and in which type."""

import datetime

import openpyxl
import pandas as pd
import pytest

import cellogic as cl

NAMES = ["Ada Byron", "Alan Turing", "Grace Hopper", "Kurt Friedrichs"]
LAST = ["Byron", "Turing", "Hopper", "Friedrichs"]


def padded(examples, size=4):
    return pd.Series([*examples, *[None] * (size - len(examples))], dtype=object)


def column(result, name):
    return [None if pd.isna(value) else value for value in result.frame[name]]


def people(**others):
    return pd.DataFrame({"name": NAMES, **others})


def test_the_partly_filled_column_is_found_and_the_input_is_untouched():
    frame = people(age=[36, 41, 85, 81], last=padded(["Byron"]))
    result = cl.transform(frame)
    assert column(result, "last") == LAST
    assert frame["last"].isna().sum() == 3
    assert [(c.cell, c.before, c.after) for c in result.changes] == [
        (f"data!C{row}", None, name) for row, name in enumerate(LAST[1:], start=3)
    ]
    assert result.workbook.tables["data"].frame["last"].tolist() == LAST
    assert "cellogic transform" in result.workbook.sheets


def test_examples_on_any_rows_split_a_column():
    result = cl.transform(people(first=[None, None, "Grace", None], last=[None, "Turing", None, "Friedrichs"]))
    assert column(result, "first") == ["Ada", "Alan", "Grace", "Kurt"]
    assert column(result, "last") == LAST


def test_a_sparse_column_of_remarks_is_left_alone():
    result = cl.transform(people(remark=[None, None, "call back", None], last=padded(["Byron"])))
    assert column(result, "remark") == [None, None, "call back", None]
    assert column(result, "last") == LAST
    assert any("remark is left as it is" in note for note in result.notes)


def test_data_with_gaps_is_an_input_and_is_not_made_up():
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "last": padded(["Byron"]), "name": padded(NAMES[:3])})
    result = cl.transform(frame)
    assert (column(result, "name")[3], column(result, "last")) == (None, [*LAST[:3], None])
    remarks = people(kind=list("abab"), remark=["call back", None, None, "paid twice"])
    with pytest.raises(cl.NoProgram, match="remark"):
        cl.transform(remarks)


def test_categories_typed_at_the_top_are_examples():
    frame = pd.DataFrame({"size": ["small", "large", "large", "small"], "box": padded(["Q7", "Z2"])})
    assert column(cl.transform(frame), "box") == ["Q7", "Z2", "Z2", "Q7"]


def test_a_constant_needs_a_named_target_and_is_doubted():
    frame = people(flag=padded(["#"]))
    with pytest.raises(cl.NoProgram, match="target="):
        cl.transform(frame)
    result = cl.transform(frame, "flag")
    assert column(result, "flag") == ["#"] * 4
    assert len(result.doubts) == 3


def test_blue_marks_the_target_and_green_the_input():
    frame = people(alias=["Lady Byron", "Prof Enigma", "Amazing Grace", "K Otto"], last=padded(["Byron"]))
    book = cl.Workbook({"p": frame.assign(other=padded(["Ada"]))}).paint("blue", "p!C1")
    for cell, second in [("p!A1", "Turing"), ("p!B1", "Enigma")]:
        result = cl.transform(book.paint("green", cell))
        assert (column(result, "last")[1], column(result, "other")[1]) == (second, None)
    assert column(cl.transform(book, inputs="ALIAS"), "last")[1] == "Enigma"


def test_inputs_are_found_in_a_wide_table():
    noise = {f"n{n}": [f"{n}x{row}" for row in range(4)] for n in range(60)}
    frame = (
        people(**noise).assign(city=["Oslo", "Rome", "Bern", "Riga"]).assign(**{f"m{k}": v for k, v in noise.items()})
    )
    result = cl.transform(frame.assign(out=padded(["Byron (Oslo)"])))
    assert column(result, "out")[3] == "Friedrichs (Riga)"


def test_our_answers_are_refilled_and_a_retyped_one_is_an_example(tmp_path):
    names = ["Ada Byron", "Alan M Turing", "Grace B Hopper"]
    first = cl.transform(pd.DataFrame({"name": names, "part": padded(["Byron"], 3)}))
    first.workbook.save(tmp_path / "a.xlsx")
    assert "from row 2." in " ".join(cl.transform(tmp_path / "a.xlsx").notes)
    assert column(first, "part") != ["Byron", "M Turing", "B Hopper"]
    edited = openpyxl.load_workbook(tmp_path / "a.xlsx")
    edited["data"]["B3"] = "M Turing"
    edited.save(tmp_path / "b.xlsx")
    assert column(cl.transform(tmp_path / "b.xlsx"), "part") == ["Byron", "M Turing", "B Hopper"]


def test_examples_as_an_argument_add_the_column_and_stay_the_users():
    result = cl.transform(people(), ["first", "last"], examples={3: ["Alan", "Turing"]})
    assert column(result, "last") == LAST
    assert len(result.changes) == 8
    assert "from row 3." in " ".join(cl.transform(result.workbook).notes)


def test_a_header_only_column_takes_the_examples():
    book = cl.Workbook({"p": [["name", "last"], *([name] for name in NAMES)]})
    assert column(cl.transform(book, examples={2: "Byron"}), "last") == LAST


def test_blank_inputs_stay_blank_and_an_empty_example_is_an_answer():
    result = cl.transform(pd.DataFrame({"code": ["a-175", None, " ", "b-2"], "n": padded(["175!"])}))
    assert (column(result, "n"), result.doubts) == (["175!", None, None, "2!"], [])
    result = cl.transform(pd.DataFrame({"code": ["a-1", "b", "c-3", "d"], "n": padded(["1", ""])}))
    assert ([value or "" for value in column(result, "n")], column(result, "n")[1]) == (["1", "", "3", ""], "")


@pytest.mark.parametrize(
    ("inputs", "example", "wanted"),
    [
        (["A-012", "B-007", "C-450"], "012", ["012", "007", "450"]),
        (["A-12", "B-7", "C-450"], 12, [12, 7, 450]),
        (["A 1.5", "B 2.25", "C 3"], 1.5, [1.5, 2.25, 3]),
        (["A-120", "B-007", "C-450"], 120, [120, "007", 450]),
        ([0.1 + 0.2, 2.0, 1e21], "0.3 kg", ["0.3 kg", "2 kg", f"{10**21} kg"]),
        (pd.to_datetime(["2021-03-04", "1999-12-31", "2000-01-02"]), 2021, [2021, 1999, 2000]),
        (
            ["on 2021-03-04", "on 2021-02-31", "on 1999-12-31"],
            datetime.date(2021, 3, 4),
            [datetime.date(2021, 3, 4), None, datetime.date(1999, 12, 31)],
        ),
    ],
)
def test_answers_have_the_type_of_the_examples(inputs, example, wanted):
    result = cl.transform(pd.DataFrame({"in": inputs, "out": padded([example], 3)}))
    got = [value.date() if isinstance(value, datetime.datetime) else value for value in column(result, "out")]
    assert got == wanted
    assert [isinstance(value, str) for value in got] == [isinstance(value, str) for value in wanted]


def test_a_text_file_is_read_and_answered_as_typed(tmp_path):
    (path := tmp_path / "a.csv").write_text("price;tag\n1.50;<1.50>\n02.10;\n3.00;\n")
    assert column(cl.transform(path), "tag") == ["<1.50>", "<02.10>", "<3.00>"]


def test_dates_are_shown_as_the_example_is(tmp_path):
    book = openpyxl.Workbook()
    for row in [["text", "day"], ["25 March 2021", datetime.date(2021, 3, 25)], ["4 May 1999"]]:
        book.active.append(row)
    book.active["B2"].number_format = "dd.mm.yyyy"
    book.save(tmp_path / "a.xlsx")
    cl.transform(tmp_path / "a.xlsx").workbook.save(tmp_path / "b.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "b.xlsx").active["B3"]
    assert (cell.value, cell.number_format, cell.font.i) == (datetime.datetime(1999, 5, 4), "dd.mm.yyyy", True)


def test_formulas_and_errors_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["name", "last"], ["Ada Byron", "Byron"], ["#N/A"], ["Alan Turing", '=""'], ["Grace Hopper"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    result = cl.transform(tmp_path / "a.xlsx")
    assert [change.cell for change in result.changes] == ["Sheet!B5"]
    assert [d.cell for d in result.doubts if "error" in d.reason] == ["Sheet!B3"]


@pytest.mark.parametrize(
    ("frame", "arguments", "words"),
    [
        (people(), {}, "partly filled"),
        (people(), {"target": "last"}, "no column 'last'"),
        (people(last=padded([])), {"target": "last"}, "no example"),
        (people(last=["Byron", "", "", ""]), {"target": "last"}, "Put None"),
        (people(last=padded(["Byron"])), {"target": "last", "inputs": "last"}, "both a target and an input"),
        (people(last=padded(["Byron"])), {"domain": "cooking"}, "no domain"),
        (people(last=padded(["Byron"])), {"background": "missing.pl"}, "no background file"),
        (people(), {"target": "last", "examples": {9: "x"}}, "Row 9"),
        (people(), {"target": ["a", "b"], "examples": {2: "x"}}, "a value for each"),
        (people(), {"examples": {2: "x"}}, "which column"),
        (pd.DataFrame({"last": padded(["Byron"])}), {}, "no other column"),
    ],
)
def test_bad_input_is_named(frame, arguments, words):
    with pytest.raises(cl.BadInput, match=words):
        cl.transform(frame, **arguments)


def test_a_target_that_no_table_has_is_named():
    book = cl.Workbook({"a": pd.DataFrame({"x": ["p"]}), "b": pd.DataFrame({"y": ["q"]})})
    with pytest.raises(cl.BadInput, match="has a column 'z'"):
        cl.transform(book, "z")
