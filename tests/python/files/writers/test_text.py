import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.files.writers.text import spelled

chance = np.random.default_rng(0)
COLUMNS = {
    "numbers": pd.Series(
        [*chance.normal(size=500) * 10.0 ** chance.integers(-20, 20, 500), 0.0, -0.0, 3.0, np.inf, None]
    ),
    "days": pd.Series(pd.to_datetime(["2024-02-29", None, "1969-12-31"])),
    "moments": pd.Series(pd.to_datetime(["2024-02-29 00:00:00", None, "1969-12-31 23:59:01"])),
    "fractions": pd.Series(pd.to_datetime(["2024-02-29 10:00:00.25", None])),
}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("decimal", ".,")
def test_a_typed_column_is_spelled_as_its_cells_are_one_by_one(name, decimal):
    pd.testing.assert_series_equal(spelled(COLUMNS[name], decimal), spelled(COLUMNS[name].astype(object), decimal))


def test_a_long_table_keeps_its_header_its_numbers_and_its_guards(tmp_path):
    frame = pd.DataFrame({"=change": np.arange(3000) / -4, "limit": -np.inf})
    cl.Workbook({"long": frame}).save(path := tmp_path / "long.csv")
    lines = path.read_text().split("\n")
    assert lines[0] == "'=change,limit" and lines[2] == "-0.25,'-inf" and lines[3000:] == ["-749.75,'-inf", ""]
