"""Keys, history, tabs, long sheets and long searches."""

import base64

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import cellogic as cl
from cellogic.cli.demo import ice_cream

DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.fromBase64(content)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(user, name, content):
    user.page.evaluate(DROP, [name, base64.b64encode(content).decode()])


def test_keys_alone_paint_accept_undo_and_redo(user):
    user.open(ice_cream.sales())
    user.page.get_by_label("Go to cell").fill("A2")
    user.page.keyboard.press("Enter")
    user.sees(user.cell("A2")).to_be_focused()
    for key in ("Shift+Space", "Alt+1", "ArrowDown", "Shift+ArrowRight", "Alt+2", "ArrowDown", "Shift+Space", "Alt+1"):
        user.page.keyboard.press(key)
    user.sees(user.rule).to_contain_text("organic")
    user.sees(user.color("B3")).to_have_accessible_name("red")
    expect(user.color("C3")).to_have_count(0)
    user.sees(user.color("A4")).to_have_text("●")  # the last key has arrived
    user.sees(user.color("D6")).to_have_accessible_name("light blue")
    user.wait()
    for key, steps in (("Control+Enter", 1), ("Control+z", 0), ("Control+y", 1)):
        user.page.keyboard.press(key)
        expect(user.page.locator(".step")).to_have_count(steps)
    user.page.locator(".step").click()
    user.click("Go back and change this step")
    expect(user.page.locator(".step")).to_have_count(0)
    user.paint("Erase colors", "4")
    user.sees(user.page.locator(".answer")).to_contain_text("blue row 2 is")


def test_a_reload_loses_nothing_and_two_tabs_go_their_own_ways(user, new_user):
    user.open(ice_cream.colored_sales())
    user.accept()
    user.type("C2", "777")
    user.sees(user.page.get_by_role("button", name="Undo")).to_be_enabled()
    twin = new_user(user.page.url)
    twin.type("C2", "888")
    twin.paint("green", "A9")
    user.sees(twin.color("A9")).to_have_text("▲")
    twin.page.close()

    user.page.reload()
    user.sees(user.text("C2")).to_have_text("777")
    user.sees(user.color("A9")).to_have_text("○")
    expect(user.page.locator(".step")).to_have_count(1)
    user.page.wait_for_function("window.did_handshake")
    user.click("Undo")
    user.sees(user.text("C2")).to_have_text("140")


def test_a_bad_file_is_refused_and_a_suggestion_can_be_taken(user):
    drop(user, "../../people.csv", b"name;short\nAda Byron;BYRON\nAlan Turing;\nMary Lee;\n")
    user.sees(user.page.locator(".file")).to_have_text("people.csv")
    drop(user, "broken.xlsx", b"PK\x03\x04 and no more")
    user.sees(user.page.get_by_role("alert").filter(has_text="Cannot read broken.xlsx")).to_be_visible()
    user.page.locator(".q-notification button").evaluate_all("buttons => buttons.forEach(each => each.click())")
    user.page.locator(".suggestion", has_text="Fill by example").click()
    user.sees(user.text("B4")).to_have_text("LEE")


def test_a_long_sheet_comes_in_windows_and_a_search_can_be_cancelled(user):
    numbers = np.random.default_rng(0).normal(size=(100_000, 6)).round(3)
    frame = pd.DataFrame(numbers, columns=list("abcdef")).assign(id=range(100_000))
    frame.loc[0, "a"] = None
    frame.to_parquet(path := user.folder / "long.parquet")
    user.open_file(path)
    before = len(user.requests)
    user.page.get_by_label("Go to cell").fill("G100001")
    user.page.keyboard.press("Enter")
    user.sees(user.text("G100001")).to_have_text("99999")
    assert user.page.locator(".ag-row").count() < 100
    assert len(user.requests) - before < 5

    # Both clicks leave at once, since a slow browser would let the search finish between them.
    cancel = user.page.locator(".actions button", has_text="Cancel").element_handle()
    offer = user.page.locator(".suggestion", has_text="Predict a column")
    offer.evaluate("(offer, cancel) => { offer.click(); cancel.click(); }", cancel)
    user.sees(user.page.locator(".answer")).to_contain_text("Stopped")
    expect(user.page.get_by_role("progressbar")).to_be_hidden()


def test_the_console_answers_and_refuses(user):
    user.open(cl.Workbook({"sales": pd.DataFrame({"city": ["Oslo", "Rome"], "tubs": [3, 8]})}))
    user.click("Console", "tab")
    user.click("sales(Row, City, Tubs)")
    query = user.page.get_by_label("Query")
    user.sees(query).to_have_value("sales(Row, City, Tubs)")
    query.fill("sales(_, City, _Tubs), _Tubs > 5")
    query.press("Enter")
    user.sees(user.page.locator(".query td")).to_have_text(["Rome"])
    query.fill(f"tell('{user.folder}/made.txt'), told")
    query.press("Enter")
    user.sees(user.page.locator(".query").first).to_contain_text("tell/1 is not allowed")
    assert not (user.folder / "made.txt").exists()


def test_a_file_is_read_again_as_the_user_says(user):
    drop(user, "lines.csv", b"tea;green\nrice;brown\nsalt;white\n")
    user.sees(user.text("B1")).to_have_text("green")
    user.page.locator(".file").click()
    user.page.locator(".q-select", has_text="Separator").click()
    user.click("Comma", "option")
    user.click("Read it again")
    user.sees(user.text("A1")).to_have_text("tea;green")


def test_cells_are_copied_pasted_and_emptied(user):
    drop(user, "pasted.csv", b"name,size\nAda,1\nAlan,2\nMary,3\n")
    user.sees(user.text("A4")).to_have_text("Mary")
    user.click("Select and type")
    expect(user.page.locator(".brushing")).to_have_count(0)
    user.cell("A2").click()
    for key in ("Shift+ArrowDown", "Shift+ArrowRight", "Control+c", "Delete"):
        user.page.keyboard.press(key)
    expect(user.text("B3")).to_have_count(0)
    user.cell("A5").click()
    user.page.keyboard.press("Control+v")
    user.sees(user.text("A6")).to_have_text("Alan")
    user.sees(user.text("B5")).to_have_text("1")


def test_quick_typing_corrects_the_guessed_task(user):
    user.open(ice_cream.orders())
    user.type("C3", "HUBER (14 June)")
    user.sees(user.text("C7")).to_have_text("GRUBER (21 August)")
    keys = user.page.keyboard
    keys.type("KOVAC (17 July).\nBIANCHI (19 July)\n", delay=10)
    user.sees(user.text("C5")).to_have_text("BIANCHI (19 July)")
    user.sees(user.text("C4")).to_have_text("KOVAC (17 July).")
    user.cell("C4").click()
    keys.press("Delete")
    user.sees(user.cell("C4").locator(".filled")).to_have_text("KOVAC (17 July)")
    user.wait()
    keys.press("F8")
    user.sees(user.page.locator(".cell-doubt")).to_contain_text("pending")
