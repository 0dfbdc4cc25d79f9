"""Files that users keep must open in every later release, and give the answer that they gave. make.py adds fixtures."""

import json
import shutil

import pytest

import cellogic as cl
from cellogic.core.model import FORMAT_VERSION, read_model_file
from cellogic.tasks.loading import _MODELS
from tests.stored import answers, make


def each_folder_with(name):
    folders = sorted(file.parent for file in answers.HERE.glob(f"version*/*/{name}"))
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: f"{folder.parent.name}/{folder.name}")


def expected(folder):
    return json.loads((folder / "answer.json").read_bytes())


def test_every_kind_of_model_has_a_fixture():
    kinds = {read_model_file(file)[0] for file in answers.HERE.glob(f"version{FORMAT_VERSION}/*/model.pl")}
    assert kinds == set(_MODELS), "Add a case to tests/stored/cases.py, and run `python -m tests.stored.make`."


@each_folder_with("model.pl")
def test_a_saved_model_gives_its_answer(folder):
    answer, wanted = answers.model_answer(cl.load(folder / "model.pl"), folder), expected(folder)
    assert wanted["rows"]
    assert answer["rows"] == [pytest.approx(row) for row in wanted["rows"]]
    assert answer["changes"] == pytest.approx(wanted["changes"])


@each_folder_with("marked.xlsx")
def test_a_marked_workbook_tells_our_marks_and_values_from_the_users(folder):
    assert answers.workbook_answer(folder / "marked.xlsx") == expected(folder)


@each_folder_with("choices.json")
def test_counted_choices_still_tip_the_suggestions(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("CELLOGIC_DATA", str(tmp_path))
    assert answers.choices_answer(folder) != expected(folder)
    shutil.copy(folder / "choices.json", tmp_path)
    assert answers.choices_answer(folder) == expected(folder)


def test_making_fixtures_spares_those_that_are_there(tmp_path):
    make.add_missing(tmp_path, {"old": lambda _: 1})
    make.add_missing(tmp_path, {"old": lambda _: 2, "new": lambda _: 2})
    assert (expected(tmp_path / "old"), expected(tmp_path / "new")) == (1, 2)
