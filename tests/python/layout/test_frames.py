import datetime as dt

import pandas as pd
import pytest

from cellogic.cells.address import Area
from cellogic.layout import frame_sheet


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (pd.Series(["007", "", None]), "text"),
        (pd.Series(["1", "", None], dtype=object), "text"),
        (pd.Series(["a", "b", None], dtype="category"), "text"),
        (pd.Series([1, None, 3], dtype="Int8"), "integer"),
        (pd.Series([1, None, 3], dtype="int64[pyarrow]"), "integer"),
        (pd.Series([1.5, None, 3]), "number"),
        (pd.Series([True, None, False], dtype="boolean"), "boolean"),
        (pd.Series([True, None, False]), "boolean"),
        (pd.Series([dt.date(2024, 5, 3), None, dt.date(2024, 5, 4)]), "date"),
        (pd.Series([dt.date(2024, 5, 3), None, None], dtype="date32[pyarrow]"), "date"),
        (pd.Series(pd.date_range("2024-05-03", periods=3, tz="Asia/Tokyo")), "date"),
        (pd.Series(pd.date_range("2024-05-03", periods=3, freq="h")), "datetime"),
        (pd.Series(pd.to_timedelta([1, 2, None], unit="h")), "duration"),
        (pd.Series([dt.time(1), None, dt.time(2)]), "time"),
        (pd.Series([[1, 2], "a", 3]), "mixed"),
        (pd.Series([None, None, None]), "empty"),
    ],
)
def test_a_frame_is_taken_as_it_is(values, kind):
    sheet, table = frame_sheet("t", pd.DataFrame({"x": values}).set_axis(["c", "a", "a"]))
    assert table.columns[0].kind == kind
    pd.testing.assert_series_equal(table.frame["x"], values, check_names=False)
    assert table.lines.tolist() == [2, 3, 4]
    assert sheet.grid.value(1, 1) == "x"


def test_labels_become_unique_text():
    _, table = frame_sheet("t", pd.DataFrame([[1, 2, 3, 4]], columns=[0, "a", "a", ("b", 2024)]))
    assert list(table.frame) == ["0", "a", "a_2", "b 2024"]


def test_the_sheet_holds_the_cells_with_their_types():
    sheet, _ = frame_sheet("t", pd.DataFrame({"n": [2**62 + 1, 5], "s": ["", "b"]}))
    assert sheet.grid.area == Area(1, 1, 3, 2)
    assert sheet.grid.block(Area(2, 1, 3, 2)).tolist() == [[2**62 + 1, None], [5, "b"]]
    assert type(sheet.grid.value(3, 1)) is int


def test_a_later_change_to_the_frame_does_not_reach_the_table():
    frame = pd.DataFrame({"n": [1, 2]})
    sheet, table = frame_sheet("t", frame)
    frame.loc[0, "n"] = 9
    assert (table.frame["n"][0], sheet.grid.value(2, 1)) == (1, 1)
