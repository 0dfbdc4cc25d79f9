"""From a raw sales sheet to next month's profit, each step on the file that the one before saved."""

import cellogic as cl
from cellogic.cli.demo import story


def saved(book, path):
    book.save(path)
    return cl.read(path)


def test_wrangle_cluster_predict_august_derive_total_and_predict_profit(tmp_path):
    tidy = cl.wrangle(saved(story.raw_sales(), tmp_path / "raw.xlsx"))
    assert list(tidy.frame) == ["City", "Flavor", "June", "July", "August", "Total", "Profit"]

    cities = cl.cluster(story.color_cities(saved(tidy.workbook, tmp_path / "tidy.xlsx")), table="tidy")
    kinds = cities.frame.groupby("cluster").City.agg(set).tolist()
    assert sorted(kinds, key=sorted) == [{"Bergen", "Oslo", "Turku"}, {"Florence", "Naples", "Seville"}]

    result = cl.complete(saved(cities.workbook, tmp_path / "cities.xlsx"), table="tidy")
    sales = saved(result.workbook, tmp_path / "complete.xlsx").tables["tidy"].frame
    late = sales[tidy.frame.August.isna()]
    assert late.City.tolist() == ["Florence", "Oslo", "Seville"]
    assert late.August.between(late.June, late.July).all()
    assert (sales.Total == sales.June + sales.July + sales.August).all()
    assert late.Profit.tolist() == ["yes", "no", "yes"]

    origins = result.cells.set_index("cell").loc[["tidy!E4", "tidy!F4", "tidy!G4"]]
    assert origins.how.tolist() == ["predicted", "derived from a prediction", "predicted"]
    assert origins.source["tidy!F4"] == "In tidy, Total = the sum of June to August"
