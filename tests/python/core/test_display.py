import numpy as np
import pandas as pd
from lxml import html

import cellogic as cl

MARKUP = '<img src=x onerror="alert(1)">'


def cells(thing):
    page = html.fromstring(thing._repr_html_())
    return {cell.text_content(): cell.get("style") for cell in page.iter("td")}


def test_a_workbook_shows_its_colors_wherever_they_lie():
    book = cl.Workbook({"data": pd.DataFrame({"n": np.arange(200_000) + 0.5})})
    book = book.paint("yellow", "A3").paint("#002060", "A150002")
    shown = cells(book)
    assert "background:#FFFF00;color:#000" in shown["1.5"]
    assert "background:#002060;color:#fff" in shown["150000.5"]
    assert "background" not in shown["0.5"]
    assert len(shown) == 13 and "13 of 200,001 rows" in book._repr_html_()


def test_wide_sheets_long_cells_and_many_sheets_are_cut():
    book = cl.Workbook({f"s{n}": [["x" * 5000] * 300] * 30 for n in range(12)}).paint("red", "s11!A:A")
    page = book._repr_html_()
    assert len(page) < 300_000 and "Other sheets: s4" in page and "#FF6666" in page


def test_a_result_shows_its_rule_and_its_answers_in_italics():
    result = cl.transform(pd.DataFrame({"name": ["Ada Byron", "Alan Turing"], "short": ["BYRON", None]}))
    shown, text = cells(result), html.fromstring(result._repr_html_()).text_content()
    assert "italic" in shown["TURING"] and "italic" not in shown["BYRON"]
    assert result.model.explain() in text and result.model.prolog.strip() in text


def test_text_is_never_markup():
    frame = pd.DataFrame({MARKUP: [MARKUP, "b", MARKUP, "c", MARKUP], "n": [1, 2, 3, 4, 5]})
    book = cl.Workbook({"<b>s": frame}).paint("blue", "A2:B2", "A6:B6").paint("red", "A3:B3")
    result = cl.select(book)
    for thing in (book, result, result.model, result.workbook):
        page = html.fromstring(thing._repr_html_())
        assert "<img" in page.text_content()
        assert not page.xpath("//img | //b/b | //*[@onerror]")


def test_nothing_shows_as_nothing():
    assert "No sheets" in cl.Workbook()._repr_html_()
    assert "Empty" in cl.Workbook({"data": []})._repr_html_()
