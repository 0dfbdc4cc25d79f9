"""The side doors by which the target or a barred column could come in, and what must not be shut with them."""

import numpy as np
import pandas as pd
import pytest

import cellogic as cl

SIZE = 300
IDS = [f"C{number:03}" for number in range(SIZE)]


@pytest.fixture
def random():
    return np.random.default_rng(0)


def names(result):
    return [feature.name for feature in result.model.features]


def test_a_key_that_copies_the_target_looks_nothing_up(random):
    grade = random.integers(0, 6, SIZE)
    pupils = pd.DataFrame({"grade_code": [f"G{n}x" for n in grade], "outcome": np.array(list("abcdef"))[grade]})
    grades = pd.DataFrame({"grade_code": [f"G{n}x" for n in range(6)], "band": list("lllhhh")})
    result = cl.augment(cl.Workbook({"pupils": pupils, "grades": grades}), target="outcome")
    assert names(result) == []
    assert "gives the target away" in result.notes[0]
    with pytest.raises(cl.Conflict, match="gives the target away"):
        result.add_path("grades")


def test_an_amount_may_rise_with_its_key(random):
    years = pd.DataFrame({"year_id": range(1700, 2000), "rain": random.normal(size=SIZE)})
    census = pd.DataFrame({"year_id": years.year_id, "people": np.arange(SIZE) ** 2})
    result = cl.augment(cl.Workbook({"census": census, "years": years}), target="people")
    assert "years.rain" in result.keep("years.rain").frame


def test_a_key_that_copies_a_barred_column_looks_nothing_up(random):
    areas = pd.DataFrame({"area_id": range(900, 930), "wealth": random.normal(size=30)})
    place = random.integers(0, 30, SIZE)
    loans = pd.DataFrame({"person_id": IDS, "postcode": 900 + place, "paid": areas.wealth.to_numpy()[place] > 0})
    homes = pd.DataFrame({"person_id": IDS, "area_id": 900 + place})
    book = cl.Workbook({"loans": loans, "homes": homes, "areas": areas})
    assert names(cl.augment(book, target="paid", barred="loans.postcode")) == []
    assert names(cl.augment(book, target="paid")) == ["areas.wealth"]


def test_a_backup_of_the_base_table_does_not_bring_the_target_in_aggregates(random):
    sales = pd.DataFrame({"shop_id": random.integers(1, 150, SIZE), "cones": random.normal(size=SIZE)})
    shops = pd.DataFrame({"shop_id": range(1, 150), "floors": random.integers(1, 4, 149)})
    result = cl.augment(cl.Workbook({"sales": sales, "shops": shops, "old": sales.iloc[::-1]}), "sales", "cones")
    assert "old.cones (mean)" in result.notes[-1]
    assert not any("cones" in name for name in names(result))
    # Other rows of the same shops are no copy.
    sales["cones"] += sales.shop_id % 7
    earlier = sales.assign(cones=sales.shop_id % 7 + random.normal(size=SIZE))
    result = cl.augment(cl.Workbook({"sales": sales, "shops": shops, "old": earlier}), "sales", "cones")
    assert any("cones" in name for name in names(result))


def test_barring_a_name_does_not_bar_every_measure_beside_it(random):
    shops = pd.DataFrame({"shop_id": range(1, 51), "manager": IDS[:50], "area": random.normal(size=50)})
    shop = random.integers(0, 50, SIZE)
    sales = pd.DataFrame({"shop_id": shop + 1, "cones": shops.area.to_numpy()[shop] + random.normal(size=SIZE) / 2})
    book = cl.Workbook({"sales": sales, "shops": shops.assign(boss=shops.manager)})
    result = cl.augment(book, target="cones", barred="manager")
    assert names(result) == ["shops.area"]
    with pytest.raises(cl.Conflict, match="copies the barred"):
        result.keep("shops.boss")


def test_tables_that_share_a_key_outlast_their_barred_hubs(random):
    tables = {f"part{n}": pd.DataFrame({"person_id": IDS, f"v{n}": random.normal(size=SIZE)}) for n in range(12)}
    base = pd.DataFrame({"person_id": IDS, "y": tables["part7"].v7 + random.normal(size=SIZE) / 2})
    book = cl.Workbook(tables | {"base": base})
    hubs = [each.right for each in book.relationships().of("base")]
    assert "part7" not in hubs
    result = cl.augment(book, target="y", barred=hubs)
    assert names(result) == ["part7.v7"]
    assert [join.table for join in result.model.joins] == ["part7"]
    pd.testing.assert_series_equal(result.frame["part7.v7"], tables["part7"].v7, check_names=False)
