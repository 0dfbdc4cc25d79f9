"""select, apply, clear and the demo."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import cellogic as cl

ORGANIC_ROWS = [2, 4, 6, 7, 9, 11, 13, 16, 18]
FLAVORS = "flavor,day\nlemon,01/02/2024\nlemon,09/10/2024\nmint,03/04/2024\nmint,05/06/2024\nlemon,04/05/2024\n"
LEMON = ["--wanted", "2-3", "--unwanted", "4", "--unwanted", "5"]


def test_select_shows_the_rule_and_writes_nothing_unasked(cellogic):
    shown = cellogic("select", "sales.xlsx").out
    assert all(part in shown for part in ["organic", ":-", "9 rows", "Hazelnut", "Nothing was written"])
    assert [path.name for path in Path().iterdir()] == ["sales.xlsx"]


def test_select_as_json_with_sql_that_gives_the_same_rows(cellogic):
    answer = cellogic("select", "sales.xlsx", "--json", "--sql").json
    assert (answer["verb"], answer["sheet_rows"], answer["written"]) == ("select", ORGANIC_ROWS, [])
    assert answer["rows"][0] == {"Flavor": "Pistachio", "City": "Florence", "Tubs": 140, "Provider": "Casa Neve"}
    with closing(sqlite3.connect(":memory:")) as database:
        for name, table in cl.read("sales.xlsx").tables.items():
            table.frame.to_sql(name, database, index=False)
        assert sorted(database.execute(answer["sql"])) == sorted(tuple(row.values()) for row in answer["rows"])


def test_a_workbook_is_marked_and_clear_takes_the_marks_off(cellogic):
    assert "Wrote out.xlsx" in cellogic("select", "sales.xlsx", "-o", "out.xlsx").out
    marked = cl.read("out.xlsx")
    assert "sales!A6" in marked.colors and "sales!A10" not in marked.colors
    assert "cellogic select" in marked.sheets
    cellogic("clear", "out.xlsx", "-o", "clean.xlsx")
    assert cl.read("clean.xlsx").colors == cl.read("sales.xlsx").colors


@pytest.mark.parametrize(("name", "read"), [("out.csv", pd.read_csv), ("out.parquet", pd.read_parquet)])
def test_other_formats_get_the_rows(cellogic, name, read):
    cellogic("select", "sales.xlsx", "--columns", "city, Tubs", "-o", name)
    assert read(name).to_dict("list")["Tubs"] == [140, 60, 75, 210, 160, 230, 110, 95, 55]
    assert list(read(name)) == ["City", "Tubs"]


def test_rows_on_standard_output_keep_an_ambiguous_date_as_typed(cellogic):
    Path("flavors.csv").write_text(FLAVORS)
    done = cellogic("select", "flavors.csv", *LEMON, "-o", "-")
    assert pd.read_csv(io.StringIO(done.out))["day"].tolist() == ["01/02/2024", "09/10/2024", "04/05/2024"]
    assert "Rule" in done.err and "dayfirst" in done.err
    assert cellogic("select", "flavors.csv", *LEMON, "--dayfirst", "--json").json["rows"][0]["day"] == "2024-02-01"


@pytest.mark.parametrize("option", [["-o", "flavors.csv"], ["-o", "alias.csv"], ["--save-model", "./flavors.csv"]])
def test_the_input_is_not_overwritten_unasked(cellogic, option):
    Path("flavors.csv").write_text(FLAVORS)
    Path("alias.csv").symlink_to("flavors.csv")
    assert "is the input" in cellogic("select", "flavors.csv", *LEMON, *option, status=1).err
    assert Path("flavors.csv").read_text() == FLAVORS


def test_overwrite_marks_the_input_itself(cellogic):
    cellogic("select", "sales.xlsx", "-o", "sales.xlsx", "--overwrite")
    assert "sales!A6" in cl.read("sales.xlsx").colors


def test_a_saved_model_applies_to_another_file_and_answers_queries(cellogic):
    Path("flavors.csv").write_text(FLAVORS)
    cellogic("select", "flavors.csv", *LEMON, "--save-model", "lemon.pl")
    Path("later").mkdir()
    Path("later/flavors.csv").write_text("day,flavor\n2025-01-01,mint\n2025-01-02,lemon\n")
    assert cellogic("apply", "lemon.pl", "later/flavors.csv", "--json").json["sheet_rows"] == [3]
    question = ["selected_flavors(Row)", "--rules", "lemon.pl"]
    assert cellogic("query", "flavors.csv", *question, "-o", "-").out.split() == ["Row", "2", "3", "6"]
    assert "flavor, day, in that order" in cellogic("query", "later/flavors.csv", *question, status=1).err


def test_rows_that_cannot_be_told_apart_are_a_conflict(cellogic):
    Path("twins.csv").write_text("flavor,tubs\nlemon,1\nlemon,1\nmint,2\n")
    error = cellogic("select", "twins.csv", "--wanted=2", "--unwanted=3", "--json", status=1).json["error"]
    assert error["kind"] == "Conflict"


def test_the_demo_runs_again_in_place_but_spares_a_changed_file(cellogic):
    shown = cellogic("demo").out
    assert "organic" in shown and str(Path("demo").resolve()) in shown
    assert "sales!A6" in cl.read("demo/selected.xlsx").colors
    cellogic("demo")
    assert not Path("demo-2").exists()
    Path("demo/sales.xlsx").write_bytes(b"my own colors")
    assert "demo-2" in cellogic("demo").out
    assert Path("demo/sales.xlsx").read_bytes() == b"my own colors"
