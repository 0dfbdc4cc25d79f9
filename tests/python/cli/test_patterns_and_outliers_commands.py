from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def parcels(tmp_path):
    kilos = [1.5, 2, 2.5, 1, 30, 31, 33, 32, 95]
    pd.DataFrame({"kg": kilos, "to": ["Oslo"] * 4 + ["Rome"] * 5}).to_csv(tmp_path / "in.csv", sep=";", index=False)


def test_patterns(cellogic):
    options = "-k", "2", "--leave-out", "10", "--plot", "plot.svg", "--save-model", "model.pl", "-o", "out.xlsx"
    assert "Cluster 1 is the rows of in where kg is less than" in cellogic("patterns", "in.csv", *options).out
    assert "no cluster" in Path("plot.svg").read_text()
    assert [row["cluster"] for row in cellogic("apply", "model.pl", "in.csv", "--json").json["rows"]] == list(
        "111122222"
    )
    assert "coverage" in cellogic("patterns", "in.csv", "-k", "2", "--coverage", "90", status=1).err


def test_outliers(cellogic):
    options = "--abnormal", "10", "--plot", "plot.png", "--save-model", "model.pl", "-o", "out.xlsx"
    assert "A row is an outlier if" in cellogic("outliers", "in.csv", *options).out
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert cellogic("apply", "model.pl", "in.csv", "--json").json["sheet_rows"] == [10]
    assert "is red" in cellogic("outliers", "in.csv", status=1).err
