import openpyxl
import pytest
from openpyxl.styles import PatternFill

import cellogic as cl


def tables(result):
    return {join.table for join in result.model.joins}


def test_features_are_kept_and_dropped_without_choosing_again(result, monkeypatch):
    before = result.score
    monkeypatch.delattr("cellogic.tasks.augment.study.Selector")
    monkeypatch.delattr("cellogic.tasks.augment.joining.matches")
    edited = result.drop("Towns.Wealth").keep("people.height")
    assert set(edited.frame) == set(result.frame) - {"towns.wealth"} | {"people.height"}
    assert edited.score.value < before.value - 0.05
    assert edited.score.base == before.base
    assert "towns.wealth: dropped: you dropped it." in edited.explain()
    assert "towns.wealth" in edited.keep("towns.wealth").frame
    assert "towns.wealth" in result.frame


def test_paths_are_removed_and_added(result):
    without = result.remove_path("shops")
    assert not {"shops", "towns"} & tables(without)
    assert "towns.wealth" in without.add_path("shops", "towns").frame
    assert "people" in tables(result.add_path("people"))
    with pytest.raises(cl.BadInput, match="No relationship joins people to towns"):
        result.add_path("people", "towns")


def test_relationships_are_removed_rescored_and_added(result):
    ends = "shops.town_id", "towns.town_id"
    assert "towns" not in tables(result.remove_relationship(*ends))
    weak = result.rescore(*ends, 0.3)
    assert "towns" not in tables(weak)
    assert "the threshold is 0.5" in weak.explain()
    assert "towns" in tables(weak.with_threshold(0.25))
    assert "towns" in tables(result.remove_relationship(*ends).add_relationship(*ends))


def test_what_is_barred_enters_by_no_path_and_no_edit(book):
    result = cl.augment(book, target="churn", barred=["shops", "orders.customer_id", "gender"])
    assert tables(result) <= {"people"}
    for edit in (
        lambda: result.keep("people.gender"),
        lambda: result.keep("people.title"),
        lambda: result.add_path("shops", "towns"),
        lambda: result.add_path("orders"),
        lambda: result.add_relationship("customers.age", "shops.floors"),
        lambda: result.add_relationship("customers.churn", "people.left"),
    ):
        with pytest.raises(cl.Conflict):
            edit()


def test_stand_ins_for_a_barred_column_are_pointed_out(book):
    doubts = {d.cell: d.reason for d in cl.augment(book, target="churn", barred="gender").keep("people.height").doubts}
    assert "copies the barred column people.gender" in doubts["people!C1"]
    assert "close stand-in for the barred column people.gender" in doubts["people!D1"]


def test_colors_say_the_same_as_arguments(book):
    painted = book.paint("blue", "customers!D1").paint("red", "towns!B1", "orders!A1:E1", "customers!A2:D3")
    result = cl.augment(painted)
    assert "Barred: orders, towns.wealth." in result.notes
    assert result.score.rows == 268
    with pytest.raises(cl.Conflict, match="both the target and barred"):
        cl.augment(book.paint("red", "customers!D1"), target="churn")


def test_a_red_header_row_in_a_file_bars_its_table(book, tmp_path):
    book.save(path := tmp_path / "lake.xlsx")
    file = openpyxl.load_workbook(path)
    for cell in file["towns"][1]:
        cell.fill = PatternFill("solid", fgColor="FF0000")
    file["customers"]["D1"].fill = PatternFill("solid", fgColor="0070C0")
    file.save(path)
    result = cl.augment(path)
    assert "Barred: towns." in result.notes
    result.workbook.save(tmp_path / "out.xlsx")
    again = cl.augment(tmp_path / "out.xlsx")
    assert "Barred: towns." in again.notes
    assert list(again.frame)[: result.frame.shape[1]] == list(result.frame)
    assert not again.frame.columns.has_duplicates
    assert len(result.changes) == result.frame.iloc[:, 4:].count().sum()
