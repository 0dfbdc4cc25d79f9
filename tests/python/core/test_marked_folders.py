"""Workbooks that we marked mean the same in a folder as by themselves."""

import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.core.editing import cleared


@pytest.fixture
def folder(tmp_path):
    """Two filled workbooks, in each of which the user has typed over the answer in B4."""
    for stem, names in {"north": ["ada", "bo", "cy", "di"], "south": ["eva", "fay", "gus", "hal"]}.items():
        frame = pd.DataFrame({"Name": names, "Label": [names[0].upper(), None, None, None]})
        cl.transform(frame).workbook.save(path := tmp_path / f"{stem}.xlsx")
        edited = openpyxl.load_workbook(path)
        edited["data"]["B4"] = f"{names[2].upper()}!"
        edited.save(path)
    return tmp_path


def test_reports_are_no_tables(folder):
    assert list(cl.read(folder).tables) == ["north", "south"]


def test_a_retyped_answer_stays_the_users(folder):
    model = cl.transform(pd.DataFrame({"Name": ["jo", "kim"], "Label": ["JO", None]})).model
    north = model.apply(folder, table=next(iter(cl.read(folder).tables)))
    assert north.frame["Label"].tolist() == ["ADA", "BO", "CY!", "DI"]
    assert model.apply(north.workbook, table="south").frame["Label"].tolist() == ["EVA", "FAY", "GUS!", "HAL"]


def test_clear_takes_the_checksums_away(folder):
    assert not any(sheet.structure.hidden for sheet in cleared(cl.read(folder)).sheets.values())
