import datetime
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.cells.colors import family

GAPS = [3, 11, 20, 27]


def flats(count=28, seed=0):
    random = np.random.default_rng(seed)
    area, age = random.integers(30, 120, count), random.integers(0, 60, count)
    town = random.choice(["Pisa", "Rome"], count)
    rent = (9 * area - 2 * age + 150 * (town == "Rome") + random.normal(200, 10, count)).round()
    return pd.DataFrame({"id": range(1, count + 1), "area": area, "age": age, "town": town, "rent": rent})


def holed(frame, column="rent", gaps=GAPS):
    return frame.assign(**{column: frame[column].mask(frame.index.isin(gaps))})


def book_of(frame):
    return cl.Workbook({"flats": frame})


def test_gaps_are_filled_in_the_columns_own_style_and_nothing_else_changes():
    whole = flats()
    result = cl.predict(holed(whole))
    assert abs(result.frame["rent"] - whole["rent"]).max() < 45
    assert (result.frame["rent"] % 1 == 0).all()
    pd.testing.assert_frame_equal(result.frame.drop(GAPS), whole.drop(GAPS), check_dtype=False)
    cells, validation = result.cells, result.model.validation["rent"]
    assert cells["cell"].str.split("!").str[1].tolist() == ["E5", "E13", "E22", "E29"]
    assert ((cells["low"] < cells["value"]) & (cells["value"] < cells["high"])).all()
    assert validation.error < 0.2 * validation.trivial_error
    assert result.model.inputs == {"rent": ("area", "age", "town")}
    assert [change.after for change in result.changes if change.what == "value"] == cells["value"].tolist()
    assert result.doubts == []


def test_colors_say_the_same_as_arguments():
    frame = holed(flats())
    frame.loc[0, "rent"] = 1e6
    book = (
        book_of(frame).paint("blue", "flats!E1").paint("green", "flats!B1:C1").paint("red", "flats!A2", "flats!A5:E5")
    )
    result = cl.predict(book)
    pd.testing.assert_frame_equal(
        result.frame, cl.predict(frame, "rent", inputs=["area", "age"], leave_out=[2, 5]).frame
    )
    assert result.model.inputs["rent"] == ("area", "age")
    assert result.frame["rent"].isna().tolist() == [row == 3 for row in range(28)]
    assert result.cells["value"].max() < 2000
    assert "flats: left out rows 2, 5." in result.notes


def test_the_inputs_are_tinted_and_a_red_header_corrects_them():
    marked = cl.predict(book_of(holed(flats()))).workbook
    hues = {cell.split("!")[1]: family(color) for cell, color in marked.colors.items()}
    assert hues == dict.fromkeys(["B1", "C1", "D1"], "green") | dict.fromkeys(["E5", "E13", "E22", "E29"], "blue")
    again = cl.predict(marked.paint("red", "flats!D1"))
    assert again.model.inputs["rent"] == ("area", "age")
    assert family(again.workbook.colors["flats!D1"]) == "red"


def test_its_own_guesses_are_no_labels_but_a_retyped_one_is(tmp_path):
    first = cl.predict(book_of(holed(flats())))
    first.workbook.save(tmp_path / "out.xlsx")
    assert cl.predict(tmp_path / "out.xlsx").cells["value"].tolist() == first.cells["value"].tolist()
    saved = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert saved["flats"]["E5"].font.italic
    assert any("flats!E5: " in str(cell.value) and "80%" in cell.value for cell in saved["cellogic predict"]["B"])
    saved["flats"]["E5"] = 777
    saved.save(tmp_path / "retyped.xlsx")
    again = cl.predict(tmp_path / "retyped.xlsx")
    assert (again.frame["rent"][3], again.model.validation["rent"].rows, len(again.cells)) == (777, 25, 3)


def test_with_no_blue_every_gap_is_filled_but_ids_and_free_text():
    whole = flats(40).assign(note=[f"seen by agent{n}" for n in range(40)])
    frame = holed(holed(holed(holed(whole), "town", [5, 6]), "id", [7]), "note", [8])
    result = cl.predict(frame)
    assert result.frame.isna().sum().to_dict() == {"id": 1, "area": 0, "age": 0, "town": 0, "rent": 0, "note": 1}
    assert result.frame["town"].tolist() == whole["town"].tolist()
    assert result.cells["probability"].count() == 2
    assert "Column 'id' is not filled: it is an id." in result.notes


def test_a_category_keeps_its_commonest_spelling_and_an_unsure_one_is_a_doubt():
    sizes = ["Small", "small ", "Small", "Small", "Small", "Large", "LARGE", "Large", "Large", "Large", *[None] * 3]
    result = cl.predict(pd.DataFrame({"cm": [1, 2, 3, 2, 1, 9, 8, 9, 7, 8, 1, 9, 5.1], "size": sizes}))
    assert result.frame["size"].tolist()[:12] == [*sizes[:10], "Small", "Large"]
    assert result.doubts[0].cell.endswith("!B14")
    assert "but it may be" in result.doubts[0].reason


@pytest.mark.parametrize(
    "value",
    [
        lambda x: datetime.date(2024, 1, 1) + datetime.timedelta(days=2 * x),
        lambda x: datetime.datetime(2024, 1, 1, 5) + datetime.timedelta(hours=x),
        lambda x: datetime.time(8, x),
        lambda x: datetime.timedelta(minutes=x),
        lambda x: x > 20,
        lambda x: int(x > 20),
        lambda x: 1e-9 * x,
        lambda x: -2.5 * x,
        lambda x: 7,
    ],
)
def test_each_kind_of_value_comes_back_as_that_kind(value, tmp_path):
    steps = [1, 38, 4, 30, 7, 35, 9, 28, 12, 33, 2, 39, 36]
    frame = pd.DataFrame({"x": steps, "y": [*map(value, steps[:-1]), None]})
    result, wanted = cl.predict(frame), book_of(frame.assign(y=[*map(value, steps)])).table().frame["y"].iloc[-1]
    assert result.frame["y"].iloc[-1] == (pytest.approx(wanted) if isinstance(wanted, float) else wanted)
    result.workbook.save(tmp_path / "out.xlsx")
    result.model.save(tmp_path / "model.pl")
    pd.testing.assert_frame_equal(cl.load(tmp_path / "model.pl").apply(frame).frame, result.frame)


def test_numbers_that_name_classes_are_not_averaged():
    x = np.random.default_rng(0).uniform(0, 3, 90)
    frame = holed(pd.DataFrame({"x": x, "line": np.array([40, 7, 93])[x.astype(int)]}), "line")
    assert set(cl.predict(frame).cells["value"]) <= {7, 40, 93}
    assert "low" in cl.predict(frame, kind="number").cells


def test_a_column_of_many_categories_counts_in_full(tmp_path):
    products = np.random.default_rng(0).permutation(np.arange(1600) % 400)
    frame = pd.DataFrame({"product_id": [f"p{n}" for n in products], "price": products * 7 % 90 + 0.5})
    result = cl.predict(holed(frame, "price", range(30)))
    assert abs(result.frame["price"] - frame["price"]).max() < 0.5
    result.model.save(tmp_path / "price.pl")
    assert cl.load(tmp_path / "price.pl").apply(holed(frame, "price", range(30))).frame.equals(result.frame)


def test_a_running_number_is_an_input_where_it_is_a_trend():
    ads = [3, 9, 4, 7, 1, 8, 2, 6, 5, 3]
    frame = pd.DataFrame({"year": range(2015, 2025), "ads": ads, "sales": 10 * np.arange(10) + 2 * np.array(ads)})
    assert cl.predict(holed(frame, "sales", [9])).frame["sales"][9] == 96


def test_strange_rows_and_useless_inputs_are_doubts():
    frame = holed(flats()).astype({"area": float})
    frame.loc[[3, 11], "area"] = [900, np.nan]
    reasons = {doubt.cell.split("!")[1]: doubt.reason for doubt in cl.predict(frame, "rent").doubts}
    assert "area is far outside" in reasons["E5"]
    assert "area is empty" in reasons["E13"]
    assert len(cl.predict(holed(flats()).assign(age=flats(seed=5)["age"]), inputs=["age"]).doubts) == len(GAPS)


def test_hints_and_typed_bounds_hold_after_rounding(tmp_path):
    frame = holed(flats()).astype({"rent": object})
    frame.loc[3, "rent"], frame.loc[20, "rent"] = "500.2..500.4", "?"
    frame.to_csv(tmp_path / "flats.csv", index=False, sep=";")
    for data in (frame, tmp_path / "flats.csv"):
        result = cl.predict(data, hints=["greater(13, 22)", "greater(22, 29)", "within(13, 29, 1)", "raises(area)"])
        rent, cells = result.frame["rent"], result.cells
        assert 500.2 <= cells["low"][3] <= rent[3] <= cells["high"][3] <= 500.4
        assert rent[27] + 1 >= rent[11] > rent[20] > rent[27]
        assert result.workbook.table().frame["rent"].tolist() == rent.tolist()
    result.workbook.save(tmp_path / "out.xlsx")
    assert 500.2 <= cl.predict(cl.predict(tmp_path / "out.xlsx").workbook).frame["rent"][3] <= 500.4


def test_questions_show_sheet_rows_and_change_the_guesses():
    whole, asked = flats(60), []
    frame, rent = holed(whole, gaps=range(6, 60)), whole["rent"].set_axis(range(2, 62))

    def ask(row, neighbors):
        asked.append(row.name)
        assert row["area"] == whole["area"][row.name - 2]
        return abs(rent[neighbors.index] - rent[row.name]).sort_values().index.tolist()

    plain, result = cl.predict(frame), cl.predict(frame, ask=ask, questions=5)
    assert len(set(asked)) == 5
    assert not result.frame.equals(plain.frame)
    assert np.std(result.frame["rent"] - whole["rent"]) < 0.6 * whole["rent"].std()
    assert cl.predict(frame, ask=lambda *_: None).frame.equals(plain.frame)
    with pytest.raises(cl.BadInput, match="Answer with some of the sheet rows"):
        cl.predict(frame, ask=lambda *_: [1000])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (flats(), {}, "no gap to fill"),
        (flats().head(0), {"target": "rent"}, "no value to learn from"),
        (flats(), {"target": "price"}, "no column 'price'"),
        (flats().assign(rent=np.nan), {"target": "rent"}, "no value to learn from"),
        (flats().assign(name=[f"flat{n}" for n in range(28)]), {"target": "name"}, "use `transform`"),
        (holed(flats(), "town"), {"hints": ["raises(area)"]}, "takes no hints"),
        (holed(holed(flats()), "age"), {"hints": ["raises(area)"]}, "about one target"),
        (holed(flats()), {"hints": ["raises(age)"], "inputs": ["area"]}, "not among the inputs"),
        (holed(flats()), {"hints": ["greater(5, 2)"], "leave_out": [2]}, "left out"),
        (holed(flats()), {"target": "rent", "inputs": ["rent"]}, "both a target and an input"),
        (holed(flats()), {"confidence": 80}, "confidence must be"),
    ],
)
def test_refusals_name_the_cause(frame, options, message):
    with pytest.raises(cl.Error, match=message):
        cl.predict(frame, **options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A model with trees, waves and a scale for its intervals."""
    frame, random = flats(250), np.random.default_rng(1)
    frame["rent"] += (400 * (frame["age"] % 30 < 12) + frame["area"] * random.normal(0, 0.6, 250)).round()
    frame = holed(frame, gaps=range(20))
    result, path = cl.predict(frame), tmp_path_factory.mktemp("models") / "rent.pl"
    result.model.save(path)
    return frame, result, path


def test_a_saved_model_replays_exactly_and_adds_a_missing_target(saved):
    frame, result, path = saved
    model = cl.load(path)
    assert "trees(" in path.read_text()
    assert (model.explain(), model.prolog) == (result.model.explain(), result.model.prolog)
    pd.testing.assert_frame_equal(model.apply(frame).cells, result.cells)
    added = model.apply(frame.head(20)[["town", "age", "area"]].rename(columns=str.upper))
    assert added.workbook.table().frame["rent"].tolist() == result.cells["value"].tolist()
    assert added.cells["cell"].iloc[0].endswith("!D2")
    with pytest.raises(cl.BadInput, match="no column 'age'"):
        model.apply(frame.drop(columns="age"))


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        (r"\], \[0, (\d+), (\d+), (\d+)", r"], [0, \1, \1, \3"),
        (r"amount\(age, number, \[\]\), ", ""),
        (r"margins\(\[", "margins([0.01, "),
    ],
)
def test_a_damaged_model_is_refused(saved, tmp_path, pattern, damage):
    text, count = re.subn(pattern, damage, saved[2].read_text())
    (tmp_path / "damaged.pl").write_text(text)
    assert count
    with pytest.raises(cl.BadInput, match="do not fit"):
        cl.load(tmp_path / "damaged.pl")


def test_the_same_input_gives_the_same_model(saved):
    assert cl.predict(saved[0]).model.terms() == saved[1].model.terms()


def test_a_conflict_names_the_fewest_hints():
    frame = pd.DataFrame({"x": range(3, 39, 3), "y": [1.0, 2.5, 2.9, *[None] * 9]})
    ring = [f"greater({row}, {row + 1})" for row in range(5, 11)] + ["greater(11, 5)"]
    for hints in ([*ring, "greater(8, 7)"], ["greater(8, 7)", *ring], [*ring, "greater(12, 13)", "greater(13, 12)"]):
        with pytest.raises(cl.Conflict) as caught:
            cl.predict(frame, "y", hints)
        assert str(caught.value).count("greater") == 2


@pytest.mark.parametrize("rows", [40, 150])
def test_a_gap_in_the_main_input_is_bridged_and_widens_the_interval(rows, tmp_path):
    random = np.random.default_rng(0)
    size = random.uniform(200, 900, rows)
    frame = pd.DataFrame({name: (size * random.normal(1, 0.06, rows)).round() for name in ("June", "July", "August")})
    frame["Total"] = frame.sum(axis=1)
    holed, big = frame.copy(), int(size[1:].argmax()) + 1
    holed.loc[[0, big], "August"], holed.loc[big, "Total"] = None, None
    result = cl.predict(holed, "August")
    assert result.frame.August[big] == pytest.approx(frame.August[big], rel=0.15)
    widths = result.cells.high - result.cells.low
    assert widths[big] > 60 > 10 > widths[0]
    result.model.save(tmp_path / "model.pl")
    assert cl.load(tmp_path / "model.pl").apply(holed).cells.equals(result.cells)


def test_ask_takes_a_function():
    with pytest.raises(cl.BadInput, match="ask takes a function"):
        cl.predict(pd.DataFrame({"area": [30, 45, 80, 60], "rent": [400, 550, 900, None]}), ask=3)
