import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import cellogic as cl
from cellogic.tasks.patterns import search


@pytest.fixture
def flats():
    rng = np.random.default_rng(0)
    kind = np.arange(90) % 3
    area = (np.array([30, 90, 90])[kind] + rng.normal(0, 4, 90)).round()
    place = np.array(["Town", "town ", 'O\'Hara "bay"'])[kind]
    return pd.DataFrame({"id": range(90), "area": area, "place": place, "floor": rng.integers(0, 9, 90)})


def test_each_cluster_is_its_rule(flats):
    book = cl.Workbook({"flats": flats}).paint("green", "flats!B1:C1")
    result = cl.patterns(book, 3)
    assert result.frame["cluster"].tolist() == ["1", "2", "3"] * 30
    assert result.model.explain().startswith("Cluster 1 is the rows of flats where area is less than 60.")
    assert (result.status, result.doubts) == ("optimal", [])
    met = cl.kb(book).add(result.model).query("in_cluster(Row, Cluster)").sort_values("Row")
    assert met["Cluster"].tolist() == result.frame["cluster"].tolist()
    assert sum(change.what == "value" for change in result.changes) == 90
    assert cl.patterns(result.workbook, 3).frame.equals(result.frame)


def test_a_saved_model_applies_to_new_rows(flats, tmp_path):
    cl.patterns(flats, 3, inputs=["area", "place"]).model.save(tmp_path / "model.pl")
    result = cl.load(tmp_path / "model.pl").apply(pd.DataFrame({"Place": ["TOWN", "TOWN", None], "area": [20, 99, 70]}))
    assert result.frame["cluster"].fillna("").tolist() == ["1", "2", ""]
    assert [doubt.cell for doubt in result.doubts] == ["data!A4"]
    (tmp_path / "model.pl").write_text((tmp_path / "model.pl").read_text().replace("value(area", "value(size"))
    with pytest.raises(cl.BadInput, match="damaged"):
        cl.load(tmp_path / "model.pl")


def test_blue_targets_and_red_rows(flats):
    flats["rent"] = np.where(flats["floor"] > 5, 900, 400)
    result = cl.patterns(cl.Workbook({"flats": flats}).paint("blue", "flats!E1").paint("red", "flats!A3"), 2)
    assert result.model.explain().endswith("floor is at least 6.")
    assert np.flatnonzero(result.frame["cluster"].isna()).tolist() == [1]
    assert result.doubts == []


@pytest.mark.parametrize("sample", [2000, 60])
@pytest.mark.parametrize(("coverage", "overlap"), [(1, 0), (0.9, 0), (0.97, 0.05)])
def test_the_limits_hold_on_every_row(monkeypatch, sample, coverage, overlap):
    monkeypatch.setattr(search, "SAMPLE", sample)
    members = cl.patterns(load_wine(as_frame=True).data, 4, coverage, overlap=overlap, min_size=15).members
    assert members.any(axis=1).mean() >= coverage
    assert (members.sum(axis=1) > 1).mean() <= overlap
    assert members.shape[1] == 4
    assert members.sum().min() >= 15


@pytest.mark.parametrize(
    "values",
    [
        [datetime.date(2024, 1, 2), datetime.date(2024, 1, 5), datetime.date(2025, 3, 1), datetime.date(2025, 3, 2)],
        [datetime.datetime(2024, 1, 2, hour, 5) for hour in (1, 2, 20, 21)],
        [datetime.time(hour) for hour in (1, 2, 20, 21)],
        [datetime.timedelta(hours=hours) for hours in (1, 2, 20, 21)],
        [True, True, False, False],
        ["x", "x", None, None],
        [-1e-9, -2e-9, 7e-9, 8e-9],
    ],
)
def test_every_kind_of_column(values):
    assert cl.patterns(pd.DataFrame({"value": values * 2}), 2, 1).frame["cluster"].tolist() == list("11221122")


def test_a_coverage_that_cannot_be_met_says_what_can():
    frame = pd.DataFrame(
        {"fruit": ["fig"] * 8 + ["plum"] * 8 + ["lime"] * 2, "grams": [40] * 8 + [70] * 8 + [None] * 2}
    )
    with pytest.raises(cl.NoProgram, match=r"cover 100% .* The most found is 88.8%"):
        cl.patterns(frame, 2, 1, inputs="grams", min_size=5)
    with pytest.raises(cl.NoProgram, match="Lower k"):
        cl.patterns(frame, 4)


def test_a_time_out_gives_the_best_so_far(flats):
    result = cl.patterns(flats, 3, timeout=1e-6)
    assert result.status == "cut short"
    assert result.members.sum(axis=1).eq(1).all()


@pytest.mark.parametrize("given", [{"k": 0}, {"k": 2.5}, {"k": 2, "coverage": 90}, {"k": 2, "min_size": 60}])
def test_bad_arguments(flats, given):
    with pytest.raises(cl.BadInput):
        cl.patterns(flats, **given)
