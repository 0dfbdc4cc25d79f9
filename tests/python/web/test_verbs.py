"""One pass through each verb that the story leaves out."""

import inspect
import sqlite3

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cellogic as cl
from cellogic.cli.demo import ice_cream
from cellogic.web.verbs import REPLAY, VERBS


def days():
    return ice_cream.colored_days().with_fills("days", [])


@pytest.mark.parametrize("name", sorted(set(VERBS) - {REPLAY}))
def test_each_field_is_a_keyword_of_its_verb(name):
    verb, keywords = VERBS[name], set(inspect.signature(getattr(cl, name)).parameters)
    needs = {"hints": verb.hints, "ask": verb.asks, "table": verb.takes_table, "timeout": True}
    assert {option.key for option in verb.options} | {key for key in needs if needs[key]} <= keywords


def test_select_with_a_doubt_settled_and_its_sql(user):
    book = ice_cream.sales()
    user.open(book)
    user.paint("yellow", "2")
    user.paint("red", "3")
    user.sees(user.page.locator(".answer")).to_contain_text("red row")
    doubt = user.page.locator(".doubt-card .strong").first
    cell = doubt.inner_text().removeprefix("sales!")
    doubt.click()
    user.sees(user.page.get_by_label("Go to cell")).to_have_value(cell)
    user.page.get_by_role("button", name="Not wanted").first.click()
    user.sees(user.color(cell)).to_have_text("✖")
    user.click("Undo")
    user.page.get_by_role("button", name="● Wanted").first.click()
    user.sees(user.color(cell)).to_have_text("★")
    user.click("Undo")
    user.paint("yellow", "4")
    user.sees(user.color("A4")).to_have_text("★")
    user.sees(user.rule).to_contain_text("organic")

    database = sqlite3.connect(":memory:")
    for name, table in book.tables.items():
        table.frame.to_sql(name, database, index=False)
    assert len(database.execute(user.download("SQL").read_text()).fetchall()) == 9


def test_transform_from_a_typed_column_and_a_correction(user):
    user.open(cl.Workbook({"people": pd.DataFrame({"Name": ["Ada Byron", "Alan Turing", "Mary Lee"]})}))
    user.type("B1", "Short")
    user.type("B2", "BYRON, A.")
    user.sees(user.text("B4")).to_have_text("LEE, M.")
    user.sees(user.cell("B4").locator(".filled")).to_be_visible()
    user.type("B2", "Byron")
    user.sees(user.text("B4")).to_have_text("Lee")


def test_extract(user):
    (log := user.folder / "freezers.log").write_text(ice_cream.FREEZER_LOG)
    user.open_file(log)
    user.sees(user.page.locator(".suggestion")).to_contain_text("06:02")
    user.fill("First records", "06:02, north, -14.5\n07:41, counter, -9.0")
    user.fill("Column names", "time, freezer, degrees")
    user.sees(user.page.locator(".details th")).to_have_text(["time", "freezer", "degrees"])
    user.accept()
    user.sees(user.text("B4")).to_have_text("van")


def test_formulas_and_check(user):
    user.open(ice_cream.invoices())
    user.pick("Task", "Find formulas")
    user.click("Select and type")
    user.sees(user.cell("D2").locator(".formula")).to_be_visible()
    user.cell("D2").click()
    user.sees(user.page.locator(".cell-text")).to_contain_text("B2*C2")
    user.pick("Task", "Check for errors")
    user.type("D6", "149.75")
    user.cell("D6").locator(".doubt").click()
    user.sees(user.page.locator(".cell-doubt")).to_contain_text("194.75 was expected")


def test_predict_with_a_hint_and_a_question(user):
    flats = {"area": [30, 45, 80, 60, 52, 70, 38, 95], "rent": [420, 560, 980, 700, None, None, None, None]}
    user.open(cl.Workbook({"flats": pd.DataFrame(flats)}))
    user.pick("Task", "Predict a column")
    user.paint("blue", "B")
    user.sees(user.page.locator(".details")).to_contain_text("4 filled cells")
    user.options()
    user.pick("Add a hint", "A row's value lies in a range")
    for label, number in {"Row": "6", "From": "900", "To": "901"}.items():
        user.page.get_by_label(label, exact=True).fill(number)
    user.click("Add hint")
    user.sees(user.page.locator(".hint")).to_contain_text("between(6, 900, 901)")
    user.sees(user.text("B6")).to_contain_text("90")
    user.click("Remove between(6, 900, 901)")
    expect(user.page.locator(".hint")).to_have_count(0)
    user.click("Ask me questions", "checkbox")
    user.page.locator(".question").get_by_role("button").first.click()
    user.sees(user.page.locator(".question")).to_contain_text("1 answer so far")


def test_cluster_by_questions_and_a_conflict(user):
    user.open(days())
    user.pick("Task", "Cluster rows")
    user.options()
    user.click("Ask me questions", "checkbox")
    one, other = (row.inner_text() for row in _question_rows(user))
    user.sees(user.cell(f"A{one}").locator(".doubt")).to_have_attribute(
        "title", f"Do rows {one} and {other} belong together?"
    )
    user.click("Yes")
    user.sees(user.page.locator(".answer")).to_contain_text("Questions answered: 1")
    both = user.text(f"C{one}").or_(user.text(f"C{other}"))
    user.sees(both.filter(has_text="1").nth(1).or_(both.filter(has_text="2").nth(1))).to_be_attached()
    user.pick("Add a hint", "Every group has so many rows")
    user.fill("At least", "13")
    user.fill("At most", "20")
    user.click("Add hint")
    user.sees(user.page.locator(".answer").get_by_role("alert")).to_contain_text("size(13, 20)")
    user.sees(user.page.get_by_role("button", name="Accept", exact=True)).to_be_disabled()


def _question_rows(user):
    rows = user.page.locator(".question tbody td:first-child")
    expect(rows).to_have_count(2)
    return rows.all()


def test_communities_and_blocks(user):
    user.open(cl.Workbook({"ties": pd.DataFrame({"from": list("aabcdde"), "to": list("bccdeff")})}))
    for task, predicate in (("Find communities", "communit"), ("Find blocks", "block")):
        user.pick("Task", task)
        user.sees(user.page.locator(".answer")).to_contain_text(predicate, ignore_case=True)
        user.click("Picture", "tab")
        user.sees(user.page.get_by_alt_text("A picture of the answer")).to_be_visible()
    user.accept()
    assert "cluster" in [c.name for table in cl.read(user.download("Workbook")).tables.values() for c in table.columns]


def test_patterns_and_outliers(user):
    user.open(days())
    user.pick("Task", "Find patterns")
    user.fill("Number of patterns", "2")
    user.sees(user.rule).to_contain_text("Cluster 2")
    user.sees(user.rule).not_to_contain_text("Cluster 3")
    user.type("B4", "900")
    user.pick("Task", "Explain outliers")
    user.paint("red", "4")
    user.sees(user.page.locator(".details")).to_contain_text("Cones")


def test_augment_with_edits_of_the_graph_and_the_trees(user):
    random = np.random.default_rng(0)
    towns = pd.DataFrame({"town_id": range(501, 541), "sun": random.integers(900, 3000, 40)})
    shops = pd.DataFrame({"shop_id": range(1, 101), "town_id": random.integers(501, 541, 100)})
    shops["floors"] = random.integers(1, 4, 100)
    sales = pd.DataFrame({"shop_id": random.integers(1, 101, 300)})
    sales["cones"] = sales.merge(shops, how="left").merge(towns, how="left").sun // 10 + random.integers(0, 80, 300)
    paths = [user.folder / f"{name}.csv" for name in ("sales", "shops", "towns")]
    for frame, path in zip((sales, shops, towns), paths, strict=True):
        frame.to_csv(path, index=False)
    user.open_file(*paths, shown="tables")
    user.pick("Task", "Join other tables")
    user.paint("blue", "B1")
    user.sees(user.text("C1")).to_have_text("towns.sun")
    user.click("Joins", "tab")
    scores = user.page.locator(".score")

    def score_after(edits):
        expect(scores).to_have_count(edits + 1)
        return float(scores.last.inner_text())

    best = score_after(0)
    assert best > 0.8
    user.page.locator('.link[aria-label*="towns.town_id"] text').click()
    user.click("Remove")
    assert score_after(1) < best - 0.1
    user.click("Add a relationship")
    user.pick("This column", "shops.town_id")
    user.pick("matches", "towns.town_id")
    user.click("Add it")
    assert score_after(2) > 0.8
    user.click("Leave out towns")
    assert score_after(3) < best - 0.1
    user.click("Table towns")
    user.click("Join this table")
    assert score_after(4) > 0.8
    user.click("shops.floors", "checkbox")
    assert score_after(5) > 0.8
    user.accept()
    user.sees(user.text("D1")).to_have_text("shops.floors")
    assert 'JOIN "towns"' in user.download("SQL").read_text()
