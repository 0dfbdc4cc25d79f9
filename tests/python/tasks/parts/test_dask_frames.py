from itertools import pairwise

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from cellogic.tasks.parts import dask_frames


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def cut(frame, *borders):
    """In partitions that end at these rows. Equal borders make an empty one."""
    ends = [0, *borders, len(frame)]
    return of([frame[start:stop] for start, stop in pairwise(ends)])


def of(frames):
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed([dask.delayed(frame) for frame in frames], frames[0][:0], verify_meta=False)


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("split")


def assert_same(lazy, whole, *, index=True):
    lazy = lazy.persist()
    frame = lazy.frame.compute()
    assert len(whole.frame)
    assert cells(frame if index else frame.reset_index(drop=True)) == cells(whole.frame)
    assert {(d.cell, d.reason) for d in lazy.doubts} == {(d.cell, d.reason) for d in whole.doubts}
    return lazy


def same(model, frame, borders=(1, 100, 100, 101), **how):
    return assert_same(model.apply(cut(frame, *borders)), model.apply(frame), **how)


def test_a_transformation_gives_the_same_rows_and_doubts(surnames, people):
    result = same(surnames, people)
    assert [doubt.cell for doubt in result.doubts] == ["data!D9", "data!D132", "data!D241"]
    assert result.frame.loc[130:131].compute()["name"].tolist() == people["name"][130:132].tolist()
    with pytest.raises(cl.BadInput, match="no workbook"):
        _ = result.workbook


def test_an_odd_answer_is_a_doubt_also_where_its_part_has_no_other(surnames, people):
    odd = people.copy()
    odd.loc[100:102, "name"] = "Agent 007"
    assert "data!D103" in [doubt.cell for doubt in same(surnames, odd, (100, 103)).doubts]


def test_a_selection_keeps_positions_whatever_the_index(big_buyers, people):
    same(big_buyers, people.set_axis(range(240, 0, -1)))


def test_a_table_with_no_rows_gives_none(surnames, people):
    assert cells(surnames.apply(cut(people[:0], 0)).frame.compute())["columns"] == ["name", "tubs", "price", "last"]


def test_statistical_models_answer_as_in_memory(people):
    numbers = people[["tubs", "price"]].assign(cost=people["tubs"] * 2.5 + people["price"])
    gappy = numbers.assign(cost=numbers["cost"].mask((numbers.index % 9 == 0) | (numbers.index == 100)))
    same(cl.predict(gappy, "cost").model, gappy)
    same(cl.cluster(numbers, 3).model, numbers)
    same(cl.patterns(numbers, 2).model, numbers)
    strange = numbers.copy()
    strange.loc[[3, 100], ["tubs", "cost"]] = [[10, 480.0], [190, 20.0]]
    red = cl.Workbook({"data": strange}).paint("red", "A5:C5", "A102:C102")
    same(cl.outliers(red).model, strange)


def test_computed_numbers_fit_the_promised_dtype_in_every_part(load, tmp_path):
    halves = load("formulas", 'formula(column(t, half), divide(column(t, n), 2), number, every_record, 0.0, "half").')
    frame = pd.DataFrame({"n": [*range(0, 80, 2), 7, 9]})
    same(halves, frame, (40,)).frame.to_parquet(tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out")["half"].tolist()[-3:] == [39, 3.5, 4.5]


def test_a_formula_reads_across_borders_and_through_a_blank_part(load, people):
    change = load(
        "formulas",
        """formula(column(t, change), subtract(column(t, tubs), shifted(column(t, tubs), -2)), number, every_record,
        0.0, "change").""",
    )
    frame = people.assign(tubs=people["tubs"].mask(people.index.isin(range(200, 220))))
    result = same(change, frame, (1, 100, 101, 203, 210))
    assert result.frame.compute()["change"][100] == frame["tubs"][100] - frame["tubs"][98]


def test_a_check_finds_what_breaks_at_a_border(load):
    audit = load(
        "check",
        """formula(column(t, total), add(shifted(column(t, total), -1), column(t, n)), number, every_record,
        0.0, "sum").
        constraint(t, ordered([day], ascending)). constraint(t, range([n], 0, 100)).""",
    )
    frame = pd.DataFrame({"day": np.arange(300.0), "n": np.arange(300) % 7})
    frame["total"] = frame["n"].cumsum()
    frame.loc[100:, "total"] += 5
    frame.loc[190:199, "day"], frame.loc[200, "day"] = np.nan, 3
    frame.loc[[49, 250], "total"] = -1
    found = same(audit, frame, (50, 100, 195, 200, 250), index=False).frame.compute()
    assert found["cell"].tolist() == ["data!C51", "data!C102", "data!A202", "data!C252"]


def test_whole_numbers_with_gaps_in_one_part_stay_whole(big_buyers):
    ids = pd.DataFrame({"name": ["a", "b"], "tubs": [2**60 + 1, 3]})
    parts = [ids, pd.DataFrame({"name": ["c", "d"], "tubs": [np.nan, 151.0]}), ids.assign(tubs=None, name=None)]
    assert big_buyers.apply(of(parts)).frame.compute()["tubs"].tolist() == [2**60 + 1, 151]


def test_a_column_stored_in_two_ways_is_refused_where_it_is_read(big_buyers, surnames, people):
    parts = of([people[:9], people[9:].astype({"tubs": "str"})])
    with pytest.raises(cl.BadInput, match=r"text values in partition 1"):
        big_buyers.apply(parts)
    assert surnames.apply(parts).frame.compute()["tubs"].tolist()[8:10] == [people.tubs[8], str(people.tubs[9])]


def test_a_recipe_reshapes_and_then_fills(load):
    wide = pd.DataFrame({"Flavor": [f"flavor {n}" for n in range(60)], "Jun": range(60), "Jul": range(100, 160)})
    folding = load("wrangle", 'sheet(june). step(set_header(1)). step(fold_columns(all_but([named("Flavor")]))).')
    tidy = folding.apply(cl.Workbook({"june": wide}))
    labels = cl.transform(tidy.workbook, "Label", examples={2: "FLAVOR 0", 4: "FLAVOR 1"}, table="tidy")
    recipe = cl.Recipe([tidy, labels])
    assert cells(recipe.apply(cut(wide, 1, 30)).frame.compute().reset_index(drop=True)) == cells(
        recipe.apply(wide).frame
    )


def test_a_recipe_selects_by_what_an_earlier_step_filled(load, surnames, people):
    foxes = load(
        "select",
        """relation(people, table(people, header, [column(last, text)])). output(people, [last]).
        query(people, [[value(last, equal('Fox'))]], []).""",
    )
    assert same(cl.Recipe([surnames, foxes]), people).doubts[0].reason.startswith("Step 1 (transform)")


@pytest.fixture(scope="module")
def shop():
    random = np.random.default_rng(1)
    towns = pd.DataFrame({"town": [f"T-{n}" for n in range(12)], "sun": random.integers(900, 3000, 12)})
    shops = pd.DataFrame({"shop": range(40), "town": [f"t {n}" for n in random.integers(0, 13, 40)]})
    visits = pd.DataFrame({"shop": random.integers(0, 30, 200), "spent": random.integers(1, 3, 200)})
    sales = pd.DataFrame({"shop": pd.array([*random.integers(0, 42, 99), None], "Int64"), "cones": range(100)})
    return {"sales": sales, "shops": shops, "towns": towns, "visits": visits}


def in_memory(model, tables):
    return model.apply(cl.Workbook(tables), table="sales")


@pytest.mark.parametrize("spread", [(), ("towns",), ("shops", "towns", "visits")])
def test_joins_give_the_same_whichever_tables_are_in_partitions(load, shop, spread):
    model = load(
        "augment",
        """base(table(sales, header, [column(shop, integer)])).
        source(table(shops, header, [column(shop, integer), column(town, text)])).
        source(table(towns, header, [column(town, text), column(sun, integer)])).
        source(table(visits, header, [column(shop, integer), column(spent, integer)])).
        join(shops, from_base(shop), to(shops, shop), spelling([], []), one).
        join(towns, from(shops, town), to(towns, town), spelling([ignore_separators], [ignore_separators]), one).
        join(visits, from_base(shop), to(visits, shop), spelling([], []), many).
        feature(towns, sun, value). feature(visits, spent, sum). feature(visits, spent, count).""",
    )
    tables = {name: cut(frame, 1, 7) if name in ("sales", *spread) else frame for name, frame in shop.items()}
    whole = in_memory(model, shop)
    assert whole.doubts
    assert_same(model.apply(tables), whole)


def test_a_selection_counts_related_rows_in_every_partition(load, shop):
    model = load(
        "select",
        """relation(sales, table(sales, header, [column(shop, integer), column(cones, integer)])).
        relation(visits, table(visits, header, [column(shop, integer)])). output(sales, [shop, cones]).
        query(sales, [[count([children([shop], visits, [shop])], at_least(7))]], []).""",
    )
    lazy = model.apply(cut(shop["sales"], 50), tables={"visits": cut(shop["visits"], 20, 90)})
    assert_same(lazy, in_memory(model, shop))
    with pytest.raises(cl.BadInput, match="also reads the table 'visits'"):
        model.apply(cut(shop["sales"], 50))


def test_a_lookup_gathers_its_table_up_to_a_limit(monkeypatch):
    codes = pd.DataFrame({"code": ["NO", "SE", "FI"], "land": ["Norge", "Sverige", "Suomi"]})
    trips = pd.DataFrame({"to": ["NO", "SE", "FI", "SE"], "land": ["Norge", "Sverige", None, None]})
    model = cl.transform(cl.Workbook({"trips": trips, "codes": codes}), "land", table="trips").model
    tables = {"trips": cut(trips[["to"]], 2), "codes": cut(codes, 1)}
    assert model.apply(tables).frame.compute()["land"].tolist() == ["Norge", "Sverige", "Suomi", "Sverige"]
    monkeypatch.setattr(dask_frames, "MOST_GATHERED_CELLS", 5)
    with pytest.raises(cl.BadInput, match="needs the whole of 'codes'"):
        model.apply(tables)


@pytest.mark.parametrize(
    ("verb", "statements", "reason"),
    [
        ("check", "constraint(t, all_different([name])).", "compares each row with all others: In t, no value of"),
        (
            "formulas",
            'formula(column(t, x), sum(so_far(column(t, tubs))), number, every_record, 0.0, "running").',
            "reads a whole column or a far row: running",
        ),
        (
            "wrangle",
            'sheet(t). step(set_header(1)). step(fill_down([named("name")])).',
            "looks past the row that it works on: 2",
        ),
        (
            "select",
            """relation(t, table(t, header, [column(name, text)])). output(t, [name]).
            query(t, [[count([children([name], t, [name])], at_least(2))]], []).""",
            "join back to t",
        ),
    ],
)
def test_a_step_that_needs_the_whole_table_says_why(load, surnames, people, verb, statements, reason):
    model = load(verb, statements)
    with pytest.raises(cl.BadInput, match=f"cannot run on a table in parts, because .*{reason}"):
        model.apply(cut(people, 100))
    with pytest.raises(cl.BadInput, match=rf"because of step 2 \({verb}\): .*{reason}"):
        cl.Recipe([surnames, model]).apply(cut(people, 100))


def test_hints_over_all_rows_and_graphs_are_refused(people):
    numbers = people[["tubs", "price"]][:30]
    with pytest.raises(cl.BadInput, match=r"until these hold: size\(10, 20\)"):
        cl.cluster(numbers, 2, hints=["size(10, 20)"]).model.apply(cut(numbers, 9))
    edges = pd.DataFrame({"from": list("aabddec"), "to": list("bcceffd")})
    with pytest.raises(cl.BadInput, match="whole graph"):
        cl.communities(edges, 2).model.apply(cut(edges, 3))
