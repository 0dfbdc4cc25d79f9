import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.engines import Deadline
from cellogic.tasks.formulas.bands import find_bands
from cellogic.tasks.formulas.expressions import excel
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.typed import TYPED_COPY, TYPED_SERIES

FIGURES, OTHERS = np.random.default_rng(0).integers(11, 9999, (2, 12)).tolist()


def dates(start, step):
    return pd.date_range(start, periods=12, freq=step).to_pydatetime().tolist()


SERIES = {
    "=A2+1": dates("2024-02-20", "D"),
    "=A2+7": dates("2024-02-20", "7D"),
    "=WORKDAY(A2,1)": dates("2024-02-20", "B"),
    "=EDATE(A2,1)": dates("2023-11-01", "MS"),
    "=EOMONTH(A2,3)": dates("2023-11-30", "3ME"),
    "=A2+20/1440": [moment.time() for moment in dates("2024-01-01 08:00", "20min")],
    "=A2-250": list(range(9000, 6000, -250)),
    "=CHAR(CODE(A2)+1)": list("CDEFGHIJKLMN"),
}


def learned(sheets):
    bands = find_bands(cl.Workbook(sheets))
    vectors = [vector for band in bands for vector in band.vectors]
    return learn(Search(bands, vectors, frozenset(vectors), Deadline(60)))


def shown(sheets):
    return [fit.doubt or excel(fit.expression, fit.target, int(fit.holds[0])) for fit in learned(sheets)]


def table(**columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


@pytest.mark.parametrize("formula", SERIES)
def test_series(formula):
    assert shown({"s": table(step=SERIES[formula], figure=FIGURES)}) == [formula]


def test_libreoffice_continues_each_series_as_we_do(tmp_path, soffice):
    book = openpyxl.Workbook()
    for number, values in enumerate(SERIES.values()):
        [fit] = learned({"s": table(step=values, figure=FIGURES)})
        sheet = book.create_sheet(f"s{number}")
        sheet["A2"] = values[0]
        for place in fit.holds.tolist():
            sheet.cell(place, 1, excel(fit.expression, fit.target, place)).number_format = sheet["A2"].number_format
    book.save(tmp_path / "series.xlsx")
    computed = openpyxl.load_workbook(soffice(tmp_path / "series.xlsx", "xlsx"), data_only=True)
    for number, values in enumerate(SERIES.values()):
        assert [computed[f"s{number}"].cell(row, 1).value for row in range(2, 14)] == values


def test_numbers_that_name_the_records_stay():
    assert shown({"s": table(invoice=range(101, 113), figure=FIGURES)}) == [TYPED_SERIES]


def test_a_copy_further_along_is_written_and_an_equal_neighbor_is_not():
    assert shown({"s": table(a=FIGURES, b=OTHERS, c=FIGURES)}) == ["=A2"]
    assert shown({"s": table(jan=FIGURES, feb=FIGURES, mar=OTHERS)}) == [TYPED_COPY]


def test_a_shifted_copy_on_another_sheet():
    output = [[], [], [], *table(b=OTHERS, a=FIGURES)]
    assert shown({"Input": table(a=FIGURES, c=OTHERS[::-1]), "Output": output}) == ["='Input'!A2"]


def test_a_transposed_copy():
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(n) for n in OTHERS]
    wide = [["name", *"abcdefghijkl"], ["north", *FIGURES], ["south", *OTHERS]]
    [fit] = learned({"Data": wide, "Report": table(day=days[::-1], north=FIGURES)})
    assert [excel(fit.expression, fit.target, place) for place in (2, 3)] == ["='Data'!B2", "='Data'!C2"]
