import io
from pathlib import Path

import pytest

RENTS = "area,rent\n30,400\n45,550\n80,900\n60,700\n50,600\n70,\n"


@pytest.fixture(autouse=True)
def rents(cellogic):
    Path("rents.csv").write_text(RENTS)


def test_json_has_each_cell_and_the_model_replays(cellogic):
    found = cellogic("predict", "rents.csv", "--json", "--save-model", "rent.pl", "-o", "out.xlsx").json
    assert [(cell["cell"], cell["value"]) for cell in found["cells"]] == [("rents!B7", 800)]
    assert found["validation"]["rent"]["error"] < found["validation"]["rent"]["trivial_error"]
    Path("new.csv").write_text("area\n40\n55\n")
    assert [row["rent"] for row in cellogic("apply", "rent.pl", "new.csv", "--json").json["rows"]] == [500, 650]
    assert {"low", "high"} <= set(cellogic("apply", "rent.pl", "new.csv", "--json").json["cells"][0])


def test_people_see_the_validated_error_and_the_hints_hold(cellogic):
    shown = cellogic("predict", "rents.csv", "--hint", "between(7, 810, 820)", "-o", "out.csv").out
    assert "typically misses by" in shown
    assert "1 cell filled" in shown
    assert 810 <= float(Path("out.csv").read_text().split(",")[-1]) <= 820


def test_questions_are_asked_at_the_terminal_until_q(cellogic, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("99\nnone\nq\n"))
    outcome = cellogic("predict", "rents.csv", "--ask", "3")
    assert "Choose among" in outcome.err
    assert "Questions answered: 1." in outcome.out
