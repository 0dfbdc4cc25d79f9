"""The ice-cream story, from the raw sheet to the downloaded workbook, and its recipe on next year's sheet."""

import openpyxl
import pytest

import cellogic as cl
from cellogic.cli.demo import story


def test_from_the_raw_sheet_to_the_downloaded_workbook(user):
    raw = story.raw_sales().with_fills("report", [])
    path = user.open(raw, "summer")
    original = path.read_bytes()

    user.paint("blue", "A4:G4")
    user.paint("orange", "A7", "B9:G9")
    user.sees(user.page.locator(".answer")).to_contain_text("orange #FFA53C (report!A7, B9")
    user.sees(user.rule).to_contain_text("Fill down")
    user.sees(user.prolog).to_contain_text("fill_down(")
    user.sees(user.page.locator(".details")).to_contain_text("18 rows")
    user.accept()
    user.sees(user.text("A3")).to_have_text("Florence")

    user.paint("yellow", "A2:A4")
    user.paint("purple", "A5:A7")
    user.sees(user.text("H8")).to_have_text("yellow")
    user.sees(user.text("H11")).to_have_text("purple")
    user.sees(user.color("A2")).to_have_text("★")
    user.sees(user.color("A8")).to_have_text("☆")
    user.click("Picture", "tab")
    user.sees(user.page.get_by_alt_text("A picture of the answer")).to_be_visible()
    assert user.page.get_by_alt_text("A picture of the answer").evaluate("image => image.naturalWidth") > 300
    user.accept()

    user.pick("Task", "Fill the gaps")
    user.sees(user.text("G4")).to_have_text("yes")
    user.type("E4", "600")  # the shop has reported after all
    user.sees(user.text("F4")).to_have_text("1835")
    user.accept()
    user.sees(user.page.locator(".step")).to_have_text(["1. Tidy a layout", "2. Cluster rows", "3. Fill the gaps"])

    sheet = openpyxl.load_workbook(user.download("Workbook"), data_only=True)["tidy"]
    rows = list(sheet.values)[1:]
    assert len(rows) == 18
    assert [row[5] for row in rows] == pytest.approx([sum(row[2:5]) for row in rows])
    assert rows[2] == ("Florence", "Pistachio", 587, 648, 600, 1835, "yes", "yellow")
    assert (sheet["E4"].font.i, sheet["E6"].font.i) == (False, True)
    assert path.read_bytes() == original

    recipe = user.download("Recipe")
    assert [step.model.verb for step in cl.load(recipe).steps] == ["wrangle", "cluster", "complete"]
    user.open(raw, "next")
    user.open_file(recipe, shown="")
    user.sees(user.rule).to_contain_text("Step 3 (complete)")
    user.accept()
    user.sees(user.text("G4")).to_have_text("yes")
