from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def parts(cellogic):
    pd.DataFrame({"city": ["Oslo", "Rome"], "tubs": [5, 250]}).to_parquet("a1.parquet")
    pd.DataFrame({"city": [], "tubs": []}).to_parquet("a2.parquet")
    pd.DataFrame({"city": [None], "tubs": [7]}).to_parquet("a3.parquet")


def save(verb, statements):
    Path("m.pl").write_text(f"cellogic_model({verb}, 1).\n{statements}\n")


def test_a_check_of_parts_names_the_cells_and_ends_with_3(cellogic, parts):
    save("check", "constraint(t, range([tubs], 0, 100)).")
    printed = cellogic("apply", "m.pl", "a*.parquet", "-o", "out/", "--format", "csv", status=3).out
    assert "a1!B3: It is 250" in printed
    assert "Read 3 rows in 3 files" in printed
    assert pd.read_csv("out/part-00000.csv")["cell"].tolist() == ["a1!B3"]


def test_parts_are_joined_to_the_tables_given(cellogic, parts):
    save(
        "augment",
        """base(table(t, header, [column(city, text)])). source(table(towns, header, [column(city, text),
        column(sun, integer)])). join(towns, from_base(city), to(towns, city), spelling([], []), one).
        feature(towns, sun, value).""",
    )
    Path("towns.csv").write_text("city,sun\nRome,2500\nLima,1200\n")
    assert "--tables" in cellogic("apply", "m.pl", "a*.parquet", "-o", "out/", status=1).err
    report = cellogic("apply", "m.pl", "a*.parquet", "-o", "out/", "--tables", "towns.csv", "--json").json
    assert pd.read_parquet("out")["towns.sun"].fillna(0).tolist() == [0, 2500, 0]
    assert pd.read_csv(report["doubts_file"])["cell"].tolist() == ["a1!A2"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["b*.parquet", "-o", "out/"], 1, "No file matches"),
        (["*", "-o", "out/"], 1, "cannot be a part"),
        (["a*.parquet"], 2, "is a folder"),
        (["a*.parquet", "-o", "out.csv"], 2, "is a folder"),
        (["a*.parquet", "-o", "out/", "--watch"], 2, "--watch does not work"),
        (["a*.parquet", "-o", "out/", "--table", "t"], 2, "--table does not work"),
        (["a1.parquet", "-o", "./"], 1, "holds an input"),
    ],
)
def test_a_mistake_gets_one_line(cellogic, parts, arguments, status, message):
    save("check", "constraint(t, range([tubs], 0, 100)).")
    assert message in cellogic("apply", "m.pl", *arguments, status=status).err
    assert not Path("out").exists()
