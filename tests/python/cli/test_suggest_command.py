import io
from pathlib import Path

import pytest

import cellogic as cl
from cellogic.tasks.suggest import habits

PLAIN = "city,size,cones\n" + "".join(f"{'ABC'[n % 3]},{'SL'[n % 5 > 1]},{n * 37 % 23}\n" for n in range(20))


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CELLOGIC_DATA", str(tmp_path / "data"))
    (tmp_path / "plain.csv").write_text(PLAIN)


def test_suggestions_are_listed(cellogic):
    assert cellogic("suggest", "sales.xlsx").out.startswith("1. select")
    listed = cellogic("suggest", "plain.csv", "--json").json
    assert listed["clear"] is None
    assert set(listed["suggestions"][0]) == {"verb", "reason", "score", "arguments", "sketch"}
    assert "Add --run" in cellogic("suggest", "plain.csv", "-o", "out.xlsx", status=2).err


def test_a_file_alone_runs_the_clear_winner_and_counts_no_choice(cellogic):
    assert cellogic("sales.xlsx", "-o", "out.xlsx", "--json").json["verb"] == "select"
    assert "cellogic select" in cl.read("out.xlsx").sheets
    assert not habits.location().exists()


def test_a_script_is_never_asked(cellogic):
    outcome = cellogic("plain.csv", "-o", "out.xlsx", status=1)
    assert "1. select" in outcome.err and "--take VERB" in outcome.err
    assert not Path("out.xlsx").exists()


def test_a_person_is_asked_and_the_choice_counts(cellogic, monkeypatch):
    keyboard = io.StringIO("99\ncheck\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    assert "Running check" in cellogic("plain.csv").out
    assert habits.choices("plain: select") == {"check": 1}
    cellogic("suggest", "--forget")
    assert not habits.location().exists()


def test_take_names_a_suggestion(cellogic):
    assert cellogic("plain.csv", "--take", "1", "--json").json["verb"] == "select"
    assert "which are: select" in cellogic("plain.csv", "--take", "blocks", status=1).err


def test_a_mistyped_command_is_no_file(cellogic):
    assert "No such command" in cellogic("selct", status=2).err
    assert "Cannot read" in cellogic("missing.xlsx", status=1).err


def test_a_suggestion_reports_as_its_own_command_does(cellogic):
    assert "moved" in cellogic("plain.csv", "--take", "cluster", "--json").json
    assert "SELECT" in cellogic("sales.xlsx", "--sql").out
    lines = [f"{n * 7 % 19 + 2},{n * 11 % 23 + 3},{(n * 7 % 19 + 2) * (n * 11 % 23 + 3) + (n == 5)}" for n in range(30)]
    Path("wrong.csv").write_text("\n".join(["count,price,total", *lines]))
    assert "Running check" in cellogic("wrong.csv", status=3).out
