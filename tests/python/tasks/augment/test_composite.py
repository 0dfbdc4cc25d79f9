"""Keys of several columns."""

import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest

import cellogic as cl

DAYS = pd.date_range("2024-01-01", periods=30)
TOWNS = ["Oslo", "Rome", "Lima", "Kyiv", "Bern"]


@pytest.fixture(scope="module", params=[str, str.upper])
def lake(request):
    """The weather of a town on a day, and the many events there and then. The sales may spell the town otherwise."""
    random = np.random.default_rng(0)
    weather = pd.MultiIndex.from_product([TOWNS, DAYS], names=["town", "day"]).to_frame(index=False)
    weather["heat"] = random.normal(size=150).round(2)
    events = weather.iloc[random.integers(0, 150, 200), :2].assign(guests=random.integers(1, 99, 200))
    sales = weather.iloc[random.integers(0, 150, 300)].reset_index(drop=True)
    heat = sales.pop("heat")
    sales["cones"] = heat + random.normal(size=300) / 2
    guests = sales.merge(events.groupby(["town", "day"]).sum().reset_index(), how="left").guests
    sales["town"] = sales.town.map(request.param).mask(sales.index == 0)
    tables = {"sales": sales, "weather": weather, "events": events}
    result = cl.augment(cl.Workbook(tables), target="cones")
    assert result.model.features[0].name == "weather.heat"
    wanted = np.column_stack([heat, guests])
    wanted[0] = np.nan
    others = [feature.name for feature in result.model.features[1:]]
    return tables, result.drop(*others).keep("events.guests (sum)"), wanted


def assert_gives(rows, wanted):
    np.testing.assert_allclose(pd.DataFrame(list(rows)).iloc[:, -2:].replace("", None).astype(float), wanted)


def test_the_frame_and_a_saved_model(lake, tmp_path):
    tables, result, wanted = lake
    assert "sales.town,day = weather.town,day" in result.model.explain()
    assert_gives(result.frame.to_numpy(), wanted)
    result.model.save(tmp_path / "model.pl")
    assert_gives(cl.load(tmp_path / "model.pl").apply(cl.Workbook(tables)).frame.to_numpy(), wanted)


def test_sql(lake):
    tables, result, wanted = lake
    with closing(sqlite3.connect(":memory:")) as lite, duckdb.connect(config={"threads": 1}) as duck:
        for name, frame in tables.items():
            frame.to_sql(name, lite, index=False)
            duck.from_df(frame).create(name)
        for database in (lite, duck):
            assert_gives(database.execute(result.model.sql).fetchall(), wanted)


def test_prolog(lake, swipl, tmp_path):
    tables, result, wanted = lake
    cl.kb(cl.Workbook(tables)).add(result.model).save(tmp_path / "kb.pl")
    goal = """use_module(library(cellogic/augment/joins)), use_module(library(http/json)),
        findall([A, B], augmented_sales(_, A, B), Rows), json_write(current_output, Rows)"""
    assert_gives(json.loads(swipl(goal, tmp_path / "kb.pl")), wanted)


def test_edits_take_keys_as_the_data_writes_them(lake):
    _, result, wanted = lake
    [link] = [each for each in result.data["relationships"] if each["left"] == "sales" and each["score"] > 0.5]
    ends = [f"{link[side]}.{link[f'{side}_column']}" for side in ("left", "right")]
    without = result.remove_relationship(*ends)
    assert "weather.heat" not in without.frame
    np.testing.assert_allclose(without.add_relationship(*ends).frame["weather.heat"], wanted[:, 0])


def test_a_barred_part_bars_the_key(lake):
    assert not cl.augment(cl.Workbook(lake[0]), target="cones", barred="sales.day").model.features


def test_a_declared_key_needs_no_like_names(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "hall.sqlite")) as database:
        database.executescript("""
            CREATE TABLE seats (line INTEGER, place INTEGER, price REAL, PRIMARY KEY (line, place));
            CREATE TABLE tickets (a INTEGER, b INTEGER, FOREIGN KEY (a, b) REFERENCES seats);
            INSERT INTO seats VALUES (1, 1, 9.5), (1, 2, 7.5), (2, 1, 5.5);
            INSERT INTO tickets VALUES (1, 2), (2, 1);
        """)
    assert [str(each) for each in cl.read(path).relationships()] == ["tickets.a,b = seats.line,place"]
