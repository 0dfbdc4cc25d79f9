"""A tidy table takes the place of the cells that it was made from."""

import pandas as pd
import pytest

import cellogic as cl
from cellogic.core.editing import cleared

FLAVORS = ["lemon", "mint", "cherry", "plum", "fig"]
JUNE = [["Flavor", "Jun", "Jul"], *map(list, zip(FLAVORS, [61, 38, 12, 70, 15], [74, 45, 20, 11, 80], strict=True))]
KINDS = pd.DataFrame({"Flavor": FLAVORS, "Kind": ["sorbet", "cream", "cream", "sorbet", "cream"]})


def tidied(data, **where):
    return cl.wrangle(data, [["lemon", "Jun", 61], ["mint", "Jul", 45]], **where)


def links(book):
    return [str(key) for key in book.schema.foreign_keys], [str(each) for each in book.relationships()]


def test_a_recipe_joins_the_lookup_sheet_and_never_the_raw_one(tmp_path):
    tidy = tidied(cl.Workbook({"june": JUNE, "kinds": KINDS}), sheet="june")
    tidy.workbook.save(tmp_path / "tidy.xlsx")
    book = cl.read(tmp_path / "tidy.xlsx")
    assert links(book) == (["tidy.Flavor -> kinds.Flavor"], ["tidy.Flavor = kinds.Flavor"])
    chosen = cl.select(book, table="tidy", wanted=[2, 3, 8, 9], unwanted=[4, 5, 6, 7, 10, 11])
    august = cl.Workbook({"august": [["Flavor", "Aug", "Sep"], ["fig", 99, 6], ["plum", 7, 8]], "kinds": KINDS})
    assert cl.Recipe([tidy, chosen]).apply(august).frame["Flavor"].tolist() == ["plum", "plum"]


def test_the_tidy_table_is_meant_where_none_is_named(tmp_path):
    source = tmp_path / "the sales of June and July, by flavor.csv"  # too long for a sheet's name
    source.write_text("\n".join(",".join(map(str, row)) for row in JUNE))
    tidied(source).workbook.save(tmp_path / "tidy.xlsx")
    result = cl.transform(tmp_path / "tidy.xlsx", "Label", examples={2: "LEMON"})
    assert (result.table.name, result.frame["Label"].iloc[-1]) == ("tidy", "FIG")


def test_transform_looks_nothing_up_in_the_raw_sheet():
    book = tidied(cl.Workbook({"june": JUNE})).workbook
    given = {"inputs": "Flavor", "examples": {2: "61 x", 4: "38 x"}, "table": "tidy"}
    assert "june" in cl.transform(cleared(book), "First", **given).model.explain()
    with pytest.raises(cl.NoProgram):
        cl.transform(book, "First", **given)


def test_only_the_range_that_was_read_gives_way_and_a_second_run_keeps_that():
    beside = [[*row, None, None, *kind] for row, kind in zip(JUNE, [KINDS.columns, *KINDS.to_numpy()], strict=True)]
    first = tidied(cl.Workbook({"both": beside, "july": JUNE}), table="both!A1:C6").workbook
    assert list(first.current_tables) == ["both_2", "july", "tidy"]
    assert list(tidied(first, sheet="july").workbook.current_tables) == ["both_2", "tidy", "tidy 2"]


def test_the_raw_sheet_can_be_linked_and_comes_back_with_clear():
    book = tidied(cl.Workbook({"june": JUNE})).workbook
    assert links(book) == ([], [])
    assert links(book.link("tidy.Flavor", "june.Flavor")) == links(cleared(book)) != ([], [])
    assert book.without_sheet("tidy").table().name == "june"
    with pytest.raises(cl.BadInput, match="several tables"):
        cleared(book).table()
