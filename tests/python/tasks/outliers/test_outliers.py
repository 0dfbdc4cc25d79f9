import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.outliers import SHAPES, planted


@pytest.fixture
def trips():
    """Row 5 burns too much for its distance, and row 9 too little."""
    rng = np.random.default_rng(0)
    km = rng.uniform(10, 200, 80).round()
    frame = pd.DataFrame({"trip id": range(80), "km": km, "litres": (km / 12 + rng.normal(0, 0.3, 80)).round(1)})
    frame["load"] = rng.uniform(0, 900, 80).round()
    frame.loc[[3, 7], ["km", "litres"]] = [[40, 14], [170, 3]]
    return frame


def prolog_rows(data, model):
    return sorted(set(cl.kb(data).add(model).query("outlier_row(Row)")["Row"] - 2))


def test_red_rows_are_explained_and_marked(trips):
    result = cl.outliers(cl.Workbook({"trips": trips}).paint("red", "trips!A5:D5", "trips!B9"))
    assert result.frame["apart in"].to_dict() == {3: "km and litres", 7: "km and litres"}
    assert (result.status, result.doubts) == ("optimal", [])
    assert "standard deviations in km and litres" in result.model.explain()
    assert {change.cell for change in result.changes} == {"trips!A9", "trips!C9", "trips!D9"}
    assert cl.outliers(result.workbook).frame.equals(result.frame)
    assert prolog_rows(result.workbook, result.model) == [3, 7]


def test_a_saved_model_flags_new_rows(trips, tmp_path):
    model = cl.outliers(trips, abnormal=[5, 9]).model
    model.save(tmp_path / "model.pl")
    loaded = cl.load(tmp_path / "model.pl")
    assert (loaded.explain(), loaded.prolog) == (model.explain(), model.prolog)
    result = loaded.apply(pd.DataFrame({"Litres": [8.4, 17, None], "KM": [100, 20, 50]}))
    assert list(result.frame.index) == [1]
    assert "cannot be judged" in {doubt.cell: doubt.reason for doubt in result.doubts}["data!A4"]
    assert loaded.apply(trips[:0]).frame.empty
    with pytest.raises(cl.BadInput, match="litres"):
        loaded.apply(trips[["km"]])
    (tmp_path / "model.pl").write_text((tmp_path / "model.pl").read_text().replace("scale(km", "scale(miles"))
    with pytest.raises(cl.BadInput, match="damaged"):
        cl.load(tmp_path / "model.pl")


def test_a_model_holds_a_grid_that_gives_the_same_verdicts_and_no_row(trips, tmp_path):
    result = cl.outliers(trips, abnormal=[5, 9])
    result.model.save(tmp_path / "model.pl")
    loaded = cl.load(tmp_path / "model.pl")
    assert list(loaded.apply(trips).frame.index) == list(result.frame.index)
    (part,) = loaded.neighborhoods
    assert part.crowd.step >= part.radius / 8
    assert not (part.crowd.points % part.crowd.step).any()
    assert part.crowd.points.tolist() == sorted(part.crowd.points.tolist())
    assert len(part.crowd.points) < len(trips) / 2


@pytest.mark.parametrize("shape", SHAPES)
def test_planted_columns_are_found(shape):
    frame, red, truth = planted([shape], 1000, 4, seed=1)
    assert cl.outliers(frame, abnormal=red).model.subspaces == truth


def test_two_kinds_of_outlier_get_two_subspaces():
    frame, red, truth = planted(["line", "ring"], 300, 4, seed=2, columns=6)
    result = cl.outliers(frame, abnormal=red)
    assert sorted(result.model.subspaces) == truth
    assert list(result.frame.index + 2) == red
    assert result.frame["apart in"].value_counts().tolist() == [4, 4]
    assert prolog_rows(frame, result.model) == list(result.frame.index)


@pytest.mark.parametrize("budget", [None, 3])
def test_abnormal_rows_that_nobody_colored_become_doubts(trips, budget):
    trips.loc[[20, 30, 40], ["km", "litres"]] = [[15, 17], [195, 0.5], [60, 16]]
    result = cl.outliers(trips, abnormal=[5, 9, 42], budget=budget)
    assert result.model.subspaces == [["km", "litres"]]
    assert list(result.frame.index) == [3, 7, 20, 30, 40]
    assert {doubt.cell for doubt in result.doubts[:2]} == {"data!B22", "data!B32"}
    assert result.model.set_aside == len(result.doubts) <= 3


def test_text_dates_and_blanks(tmp_path):
    days = pd.Series(pd.date_range("2024-01-01", periods=60))
    frame = pd.DataFrame({"day": days, "crew": ["North", " north"] * 15 + ["$outh$"] * 30, "tons": [1.5, 2, None] * 20})
    frame.loc[[2, 57], "crew"] = ["$OUTH$", "north"]
    frame.loc[20, "day"] = None
    result = cl.outliers(frame, abnormal=[4, 59])
    assert "with the same crew and within" in result.model.explain()
    assert list(result.frame.index) == prolog_rows(frame, result.model) == [2, 57]
    assert [doubt.cell for doubt in result.doubts] == ["data!A22"]
    result.plot(tmp_path / "picture.svg")
    assert "outlier (2)" in (tmp_path / "picture.svg").read_text()


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({}, cl.BadInput, "No row of 'data' is red"),
        ({"abnormal": [500]}, cl.BadInput, "Row 500"),
        ({"abnormal": ["five"]}, cl.BadInput, "whole number"),
        ({"abnormal": range(2, 82)}, cl.BadInput, "at least two rows"),
        ({"abnormal": [5], "subspaces": 3}, cl.BadInput, "subspaces"),
        ({"abnormal": [5, 9], "inputs": ["load"], "budget": 0, "subspaces": 1}, cl.NoProgram, "No radius"),
        ({"abnormal": [5, 9], "timeout": 1e-6}, cl.OutOfTime, "time limit"),
    ],
)
def test_refusals(trips, given, error, message):
    with pytest.raises(error, match=message):
        cl.outliers(trips, **given)


def test_a_red_row_with_a_normal_twin_is_a_conflict(trips):
    trips.loc[11] = trips.loc[10]
    with pytest.raises(cl.Conflict, match=r"Row 12 .* row 13"):
        cl.outliers(trips, abnormal=[12])


def test_a_narrow_gap_for_one_row_is_doubted():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 8)))
    result = cl.outliers(frame, abnormal=[int(frame[0].abs().idxmax()) + 2], max_columns=2, budget=0)
    assert "may be chance" in result.doubts[0].reason
