"""A selection on other data, and in a file."""

import pandas as pd
import pytest

import cellogic as cl

SALES = pd.DataFrame(
    {"city": ["Oslo", "Rome", "Bern"] * 4, "cones": [5, 120, 30, 160, 45, 300, 80, 8, 101, 99, 12, 60]}
)


@pytest.fixture(scope="module")
def model():
    return cl.select(SALES, wanted=[3, 5, 7, 10], unwanted=[2, 8, 11]).model


def test_columns_are_found_by_name(model):
    result = model.apply(pd.DataFrame({"note": list("abcd"), "Cones": [500, None, 3, 150.5]}))
    assert result.frame["note"].tolist() == ["a", "d"]
    assert set(result.workbook.colors) == {"data!A2", "data!B2", "data!A5", "data!B5"}


def test_columns_are_found_by_position_without_a_header(model, tmp_path):
    (tmp_path / "bare.csv").write_text("Oslo,400\nRome,4\nBern,900\n")
    assert list(model.apply(cl.read(tmp_path / "bare.csv", header=False)).frame.index) == [0, 2]


@pytest.mark.parametrize(
    ("frame", "message"), [({"city": ["Oslo"]}, "no column 'cones'"), ({"cones": ["many"]}, "holds text values")]
)
def test_data_that_no_longer_fits_is_refused(model, frame, message):
    with pytest.raises(cl.BadInput, match=message):
        model.apply(pd.DataFrame(frame))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cellogic_model(select, 1)", "cellogic_model(select, 2)", "format 2"),
        ("cellogic_model(select, 1)", "cellogic_model(os, 1)", "model for 'os'"),
        ("cellogic_model(select, 1).", "", "does not begin with"),
        ("value(cones", "value(weight", "does not declare"),
        ("value(cones", "value(X", "not of a form"),
        ("value(cones", "shell(cones", "not of a form"),
        ("output(", ":- open('MARK', write, S), close(S).\noutput(", "not of a form"),
        ("output(", "output((", "not a cellogic model"),
    ],
)
def test_a_changed_file_is_refused_and_never_run(model, tmp_path, old, new, message):
    path = tmp_path / "rule.pl"
    model.save(path)
    path.write_text(path.read_text().replace(old, new.replace("MARK", str(tmp_path / "ran"))))
    with pytest.raises(cl.BadInput, match=message):
        cl.load(path)
    assert not (tmp_path / "ran").exists()


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(cl.BadInput, match="Cannot read the model"):
        cl.load(tmp_path / "absent.pl")


@pytest.mark.parametrize("alternatives", ["[]", "[[count([], equal(1))]]", "[[value(city, one_of([]))]]"])
def test_a_query_with_an_empty_list_is_refused(model, tmp_path, alternatives):
    path = tmp_path / "rule.pl"
    model.save(path)
    path.write_text(f"{path.read_text().partition('query(')[0]}query(data, {alternatives}, []).\n")
    with pytest.raises(cl.BadInput, match="empty list"):
        cl.load(path)


def test_a_key_that_became_text_is_refused_rather_than_joined_to_nothing():
    shops = pd.DataFrame({"shop_id": [11, 12, 13, 14], "region": ["north", "south", "north", "south"]})
    sales = pd.DataFrame({"shop_id": [11, 12, 13, 14] * 3, "cones": [5] * 12})
    book = cl.Workbook({"sales": sales, "shops": shops})
    joining = cl.select(book, wanted=[2, 4], unwanted=[3, 5], table="sales").model
    assert "north" in joining.explain() or "south" in joining.explain()
    with pytest.raises(cl.BadInput, match="'shop_id' of 'sales' holds text"):
        joining.apply(cl.Workbook({"sales": sales.astype({"shop_id": "str"}), "shops": shops}))
