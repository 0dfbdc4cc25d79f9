import io
from pathlib import Path

import openpyxl
import pytest

import cellogic as cl

PEOPLE = "Name;Height;Shift\n" + "".join(f"P{n};{150 + n + 30 * (n > 7)},5;{'ab'[n > 7]}\n" for n in range(12))


@pytest.fixture(autouse=True)
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)


def test_colors_give_a_workbook_a_plot_and_a_model(cellogic):
    cl.read("people.csv").paint("red", "A2").paint("blue", "A13").save("in.xlsx")
    cellogic("cluster", "in.xlsx", "-o", "out.xlsx", "--plot", "out.svg", "--save-model", "model.pl")
    cellogic("apply", "model.pl", "people.csv", "-o", "again.csv")
    for name in ("out.xlsx", "again.csv"):
        assert cl.read(name).table().frame["cluster"].tolist() == ["red"] * 8 + ["blue"] * 4
    assert "red (8 rows)" in Path("out.svg").read_text()


def test_moved_rows_are_listed_everywhere(cellogic):
    arguments = ["cluster", "people.csv", "--start", "shift", "--hint", "size(5, 7)"]
    found = cellogic(*arguments, "--json").json
    assert (found["status"], found["moved"]) == ("optimal", [{"row": 9, "before": "a", "after": "b"}])
    assert "Row 9: from a to b" in cellogic(*arguments, "-o", "out.xlsx").out
    assert ("Moved", "Row 9: from a to b") in openpyxl.load_workbook("out.xlsx").worksheets[-1].values


def test_questions_at_the_terminal_stop_at_q(cellogic, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\nq\n"))
    outcome = cellogic("cluster", "people.csv", "--ask", "9", "--hint", "size(6, 6)", "--json")
    assert outcome.err.count("Do they belong together?") == 2
    assert {"Questions answered: 1.", "Rows in each cluster: 1 has 6, 2 has 6."} <= set(outcome.json["notes"])


def test_a_conflict_with_own_rules_writes_nothing(cellogic):
    Path("rules.lp").write_text(":- in_cluster(2, C), in_cluster(3, C).")
    arguments = ["-k", "2", "--rules", "rules.lp", "--hint", "must_link(2, 3)", "-o", "out.xlsx"]
    assert "your own rules; must_link(2, 3)" in cellogic("cluster", "people.csv", *arguments, status=1).err
    assert not Path("out.xlsx").exists()
