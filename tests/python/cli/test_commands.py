"""The commands that read, query and convert."""

from pathlib import Path

import pytest

import cellogic as cl
from cellogic.cli.options import parse_rows


def test_tables_gives_ranges_types_and_rows(cellogic):
    Path("stock.csv").write_text("Stock report\n\ncode,price,day\n007,1.5,01/02/2024\n012,,03/04/2024\n")
    [table] = cellogic("tables", "stock.csv", "--json").json["tables"]
    assert (table["range"], table["sheet_rows"]) == ("stock!A3:C5", [4, 5])
    assert table["types"] == {"code": "text", "price": "number", "day": "date"}
    assert [(row["code"], row["price"]) for row in table["rows"]] == [("007", 1.5), ("012", None)]
    assert list(table["ambiguities"]) == ["day"]
    assert "Ambiguous" in cellogic("tables", "stock.csv").out


@pytest.mark.parametrize(
    ("content", "options", "first_row"),
    [
        (b"a,b\n01/02/2024,1\n", ["--dayfirst"], ["2024-02-01", 1]),
        (b"a,b\n01/02/2024,1\n", ["--monthfirst"], ["2024-01-02", 1]),
        (b"a;b\n1,250;x\n", ["--decimal", ","], [1.25, "x"]),
        (b"a,c\tb\nx,y\t1\n", ["--separator", "tab"], ["x,y", 1]),
        (b"a,b\n\xe4,1\n", ["--encoding", "cp1251"], ["д", 1]),
        (b"a,b\nx,y\n", ["--no-header"], ["a", "b"]),
        (b"a,b,c\n1,2,3\n", ["--range", "B1:C2"], [2, 3]),
    ],
)
def test_read_options_reach_the_reader(cellogic, content, options, first_row):
    Path("in.csv").write_bytes(content)
    assert list(cellogic("tables", "in.csv", "--json", *options).json["tables"][0]["rows"][0].values()) == first_row


def test_cell_text_is_neither_markup_nor_an_escape(cellogic):
    Path("in.csv").write_text("[b]name,n\n[/bold] :smile:,1\nx\x1b[2Jy\u009b\u202e,2\n", encoding="utf-8")
    shown = cellogic("tables", "in.csv", "--encoding=utf-8").out
    assert all(text in shown for text in ["[b]name", "[/bold] :smile:", r"x\x1b[2Jy\x9b\u202e"])
    assert "\x1b" not in shown + cellogic("tables", "in.csv", "--json").out
    assert "\x1b" not in cellogic("tables", "no\x1b[2Jfile.csv", status=1).err


def test_schema_shows_the_keys_and_takes_corrections(cellogic):
    assert "sales.Provider -> providers.Provider" in cellogic("schema", "sales.xlsx").out
    assert cellogic("schema", "sales.xlsx", "--unlink", "sales.Provider", "--json").json["foreign_keys"] == []
    [key] = cellogic("schema", "sales.xlsx", "--link", "sales.Provider", "providers.Provider", "--json").json[
        "foreign_keys"
    ]
    assert (key["child"], key["parent_columns"]) == ("sales", ["Provider"])
    assert key["reason"] not in cellogic("schema", "sales.xlsx").out


def test_query_prints_answers_or_whether_the_goal_holds(cellogic):
    goal = "sales(Row, Flavor, 'Naples', Tubs, _), Tubs > 200"
    assert cellogic("query", "sales.xlsx", goal, "--json").json["rows"] == [{"Row": 11, "Flavor": "Lemon", "Tubs": 230}]
    assert cellogic("query", "sales.xlsx", goal, "-o", "-").out.split() == ["Row,Flavor,Tubs", "11,Lemon,230"]
    assert cellogic("query", "sales.xlsx", "sales(2, 'Pistachio', _, _, _)").out == "true\n"
    assert cellogic("query", "sales.xlsx", "sales(2, 'Lemon', _, _, _)").out == "false\n"
    assert "and 10 more rows" in cellogic("query", "sales.xlsx", "between(1, 60, N)").out
    talkative = cellogic("query", "sales.xlsx", "between(1, inf, N), write(N)", "--limit=2", "--json").json
    assert (talkative["rows"], talkative["printed"]) == ([{"N": 1}, {"N": 2}], "12")
    assert cellogic("query", "sales.xlsx", "sales(", status=1).err.count("\n") == 1


def test_facts_load_in_plain_swipl(cellogic, swipl):
    cellogic("facts", "sales.xlsx", "-o", "kb.pl")
    assert swipl("findall(Row, wanted_row(sales, Row), Rows), print(Rows)", "kb.pl") == "[2,4,7]"
    assert "is the input" in cellogic("facts", "sales.xlsx", "-o", "sales.xlsx", status=1).err


def test_convert_guards_formulas_unless_raw(cellogic):
    cl.Workbook({"notes": [["note", "n"], ["=1+1", 2]]}).save("in.xlsx")
    assert cellogic("convert", "in.xlsx", "-o", "-").out.split() == ["note,n", "'=1+1,2"]
    assert cellogic("convert", "in.xlsx", "-o", "-", "--raw").out.split() == ["note,n", "=1+1,2"]


def test_convert_takes_one_table_of_several_and_guesses_no_date(cellogic):
    assert cellogic("convert", "sales.xlsx", "--table=providers", "-o", "p.csv", "--json").json["written"] == ["p.csv"]
    assert cl.read("p.csv").table().frame.equals(cl.read("sales.xlsx").table("providers").frame)
    Path("days.csv").write_text("day,n\n01/02/2024,1\n")
    assert "01/02/2024" in cellogic("convert", "days.csv", "--table=days", "-o", "-").out


def test_convert_neither_mixes_tables_nor_replaces_its_input_by_way_of_the_folder(cellogic):
    assert "one table" in cellogic("convert", "sales.xlsx", "-o", "-", status=1).err
    Path("in.csv").write_text("a;b\n1;2\n")
    for table in ([], ["--table=in"]):
        cellogic("convert", "in.csv", *table, "-o", ".", status=1)
    assert Path("in.csv").read_text() == "a;b\n1;2\n"


def test_doctor_names_the_bridge(cellogic):
    shown = cellogic("doctor").out
    assert "SWI-Prolog" in shown and "clingo" in shown and ("janus" in shown or "pyswip" in shown)


@pytest.mark.parametrize(
    ("arguments", "status", "kind", "named"),
    [
        (["tables", "missing.xlsx"], 1, "BadInput", "missing.xlsx"),
        (["tables", "sales.xlsx", "--table", "stock"], 1, "BadInput", "providers"),
        (["select", "sales.xlsx", "-o", "nowhere/out.xlsx"], 1, "BadInput", "nowhere"),
        (["select", "sales.xlsx", "-o", "a.xlsx", "--save-model", "a.xlsx"], 1, "BadInput", "two outputs"),
        (["select", "sales.xlsx", "--timeout", "-1"], 1, "BadInput", "timeout"),
        (["select", "sales.xlsx", "--wanted", "2-"], 2, "Usage", "--wanted"),
        (["select", "sales.xlsx", "--wanted", "1-99999999999"], 2, "Usage", "--wanted"),
        (["apply", "missing.pl", "sales.xlsx"], 1, "BadInput", "missing.pl"),
        (["select", "sales.xlsx", "-o", ""], 2, "Usage", "empty"),
        (["select", "sales.xlsx", "--save-model", "-"], 2, "Usage", "to a file"),
        (["convert", "sales.xlsx"], 2, "Usage", "--output"),
        (["slect"], 2, "Usage", "slect"),
    ],
)
def test_an_error_is_one_line_or_json(cellogic, arguments, status, kind, named):
    done = cellogic(*arguments, status=status)
    assert done.out == "" and done.err.startswith("Error: ") and done.err.count("\n") == 1 and named in done.err
    assert cellogic(*arguments, "--json", status=status).json["error"]["kind"] == kind


def test_rows_as_people_type_them():
    assert parse_rows("4:2, 7 9,,Ann's!A3, 'a,b'!2:3") == [2, 3, 4, 7, 9, "Ann's!A3", "'a,b'!2:3"]
