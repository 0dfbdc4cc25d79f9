"""Changes to a workbook that has a package: what is touched changes, and nothing else."""

import base64
import datetime
import io
import re

import openpyxl
import pandas as pd
import pytest

import cellogic as cl
from cellogic.core.editing import cleared, with_report, with_values
from cellogic.files.writers import sheet_text

pytestmark = pytest.mark.filterwarnings("ignore:Sparkline")

SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
ROWS = [["city", "units"], ["Oslo", 3], ["Rome", 5], ["Bern", 8]]


def sales(book, sheet):
    for row, values in enumerate(ROWS):
        sheet.write_row(row, 0, values)


def busy(book, sheet):
    sales(book, sheet)
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "=s!$B$2:$B$4"})
    sheet.insert_chart("H2", chart)
    sheet.insert_image("H20", "pixel.png", {"image_data": io.BytesIO(base64.b64decode(PIXEL))})
    sheet.write_comment("A2", "capital")
    sheet.data_validation("B2:B4", {"validate": "integer", "criteria": ">", "value": 0})
    sheet.add_sparkline("F1", {"range": "s!B2:B4"})
    book.add_worksheet("sums").write_formula("A1", "=SUM(s!B2:B4)", None, 16)


def add_pivot(found):
    """A pivot table's cache, hung on the workbook as Excel does it."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/pivotCacheDefinition"
    source = '<cacheSource type="worksheet"><worksheetSource ref="A1:B4" sheet="s"/></cacheSource><cacheFields/>'
    found["xl/pivotCache/p.xml"] = f'<pivotCacheDefinition xmlns="{main}">{source}</pivotCacheDefinition>'
    link(found, kind, "pivotCache/p.xml")


def link(found, kind, target):
    node = f'<Relationship Id="x{len(found)}" Type="{kind}" Target="{target}"/></Relationships>'.encode()
    found["xl/_rels/workbook.xml.rels"] = found["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", node)


def with_rows(xml):
    def edit(found):
        found[SHEET] = re.sub(rb"<sheetData.*</sheetData>", f"<sheetData>{xml}</sheetData>".encode(), found[SHEET])

    return edit


def cells(path, **options):
    return openpyxl.load_workbook(path, **options)["s"]


def color(styled):
    return styled.fill.fgColor.rgb[2:] if styled.fill.patternType else None


def test_an_untouched_workbook_keeps_every_part(made, parts, out):
    assert cl.read(path := made(busy)).save(out) == []
    assert parts(out) == parts(path)


def test_a_paint_changes_one_cell_and_the_styles(made, edited, parts, out):
    cl.read(path := edited(made(busy), add_pivot)).paint("yellow", "s!B3").save(out)
    before, after = parts(path), parts(out)
    assert list(before) == list(after) and {name for name in before if before[name] != after[name]} == {SHEET, STYLES}
    assert re.sub(rb'<c r="B3" s="\d+"', b'<c r="B3"', after[SHEET]) == before[SHEET]
    assert cl.read(out).colors == {"s!B3": "#FFFF00"}


def test_libreoffice_opens_a_full_answer(made, put, parts, soffice, out):
    book = cl.read(made(busy)).paint("yellow", "s!A2:B2").paint("green", "s!E:E", "s!9:9")
    book = with_values(book, book.tables["s"], "note", pd.Series(["=1+1", " a\x07_x0041_ ", "<b>&"]), "transform")
    book = put(book, "D2", [6, 8], ["=B2*2", '=MAXIFS(B2:B4,B2:B4,">0")'])
    with_report(book, "transform", [["Rule"], ["Copy the note."]]).save(out)
    back = cl.read(converted := soffice(out, "xlsx"))
    assert back.tables["s"].frame["note"].tolist()[::2] == ["=1+1", "<b>&"]
    assert back.sheets["s"].grid.value(3, 3) == " a\x07_x0041_ "
    assert [back.sheets["s"].grid.value(row, 4) for row in (2, 3)] == [6, 8]
    assert {"s!A2": "#FFFF00", "s!E3": "#70C070", "s!B9": "#70C070"}.items() <= back.colors.items()
    assert cells(converted)["A2"].comment.text == "capital" and cells(converted)["C2"].font.i
    assert {"charts", "media"} <= {name.split("/")[1] for name in parts(converted) if "/" in name}
    assert back.sheets["cellogic transform"].grid.value(2, 1) == "Copy the note."


def test_a_painted_cell_keeps_its_own_or_inherited_format(made, out):
    def build(book, sheet):
        sheet.write("A1", 0.5, book.add_format({"num_format": "0.0%", "border": 1, "align": "center", "bold": True}))
        sheet.set_row(2, None, book.add_format({"italic": True}))
        sheet.set_column("C:C", 20, book.add_format({"num_format": "0.000"}))

    cl.read(made(build)).paint("#FFC000", "s!A1", "s!B3", "s!C7").save(out)
    sheet = cells(out)
    own = sheet["A1"]
    assert (own.number_format, own.border.top.style, own.alignment.horizontal) == ("0.0%", "thin", "center")
    assert own.font.b and sheet["B3"].font.i and sheet["C7"].number_format == "0.000"
    assert {color(sheet[at]) for at in ("A1", "B3", "C7")} == {"FFC000"}


@pytest.mark.parametrize(
    "strokes",
    [
        [("red", "B:B")],
        [("red", "3:3"), ("red", "9:9")],
        [("red", "D:D"), ("blue", "7:7")],
        [("blue", "7:7"), ("red", "D:D")],
        [("red", "A:XFD"), ("blue", "B2")],
        [("red", "D3:D1048576"), ("blue", "C7:XFD7")],
    ],
)
def test_whole_rows_and_columns_become_styles(made, parts, out, strokes):
    def build(book, sheet):
        sales(book, sheet)
        sheet.set_row(5, None, book.add_format({"bold": True}))
        sheet.write("F10", "end")

    book = cl.read(made(build))
    for name, area in strokes:
        book = book.paint(name, f"s!{area}")
    book.save(out)
    assert cl.read(out).colors == book.colors
    assert len(parts(out)[SHEET]) < 3000 and cells(out).row_dimensions[6].font.b


def test_a_new_column_joins_its_table(made, parts, out):
    def build(book, sheet):
        head = book.add_format({"bold": True, "bottom": 2, "bg_color": "#1F3864", "font_color": "#FFFFFF"})
        columns = [{"header": name, "header_format": head} for name in ROWS[0]]
        columns[1]["format"] = book.add_format({"num_format": "0%"})
        sheet.add_table("A1:B4", {"data": ROWS[1:], "columns": columns})
        sheet.set_column("B:B", 22)

    book = cl.read(made(build))
    for name in ("twice", "two\nlines"):
        book = with_values(book, book.table(), name, pd.Series([6, 10, 16]), "transform")
    book.save(out)
    sheet = cells(out)
    assert (sheet["D1"].font.b, sheet["D1"].border.bottom.style, color(sheet["D1"])) == (True, "medium", "1F3864")
    assert sheet["D1"].font.color.rgb == "FFFFFFFF" and sheet["C2"].number_format == "General"
    assert sheet.column_dimensions["B"].max == 4
    [table] = sheet.tables.values()
    assert table.ref == table.autoFilter.ref == "A1:D4"
    assert b'<tableColumn id="4" name="two_x000a_lines"/>' in parts(out)["xl/tables/table1.xml"]
    assert cl.read(out).table().frame["twice"].tolist() == [6, 10, 16]


def test_a_new_column_joins_its_filter_and_shows(made, put, parts, out):
    def build(book, sheet):
        sales(book, sheet)
        sheet.autofilter("A1:B4")
        sheet.set_column("C:XFD", None, None, {"hidden": True})

    put(cl.read(made(build)), "C1", ["day", datetime.date(2024, 2, 29)]).save(out)
    column = cells(out).column_dimensions["C"]
    assert cells(out).auto_filter.ref == "A1:C4" and b">s!$A$1:$C$4<" in parts(out)["xl/workbook.xml"]
    assert not column.hidden and column.width >= 12 and cells(out).column_dimensions["D"].hidden


def test_an_overwritten_formula_leaves_its_sharers_and_no_stale_chain(made, edited, put, parts, out):
    first = '<f t="shared" ref="B1:C2" si="0">IF(A1&lt;$A$2,"A1",SUM(A:A))</f>'
    other = '<f t="shared" si="0"/>'
    rows = "".join(
        f'<row r="{n}"><c r="A{n}"><v>1</v></c><c r="B{n}">{f}<v>2</v></c><c r="C{n}">{other}<v>3</v></c></row>'
        for n, f in ((1, first), (2, other))
    )

    def chain(found):
        found["xl/calcChain.xml"] = '<calcChain><c r="B1" i="1"/></calcChain>'
        link(found, "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain", "calcChain.xml")

    put(cl.read(edited(edited(made(sales), with_rows(rows)), chain)), "B1", [7]).save(out)
    assert [cells(out)[at].value for at in ("B1", "C1", "B2")] == [
        7,
        '=IF(B1<$A$2,"A1",SUM(B:B))',
        '=IF(A2<$A$2,"A1",SUM(A:A))',
    ]
    assert cells(out, data_only=True)["C2"].value == 3
    assert not any(b"calcChain" in name.encode() + data for name, data in parts(out).items())


def test_part_of_an_array_formula_is_refused(made, put, out):
    book = cl.read(made(lambda book, sheet: sheet.write_array_formula("B1:B3", "{=A1:A3*2}")))
    with pytest.raises(cl.Error, match=r"s!B2: it is part of the array formula in B1:B3"):
        put(book, "B2", [1]).save(out)
    put(book, "B1", [1, 2, 3]).save(out)
    assert [cell.value for cell in cells(out)["B"]] == [1, 2, 3]


def test_formulas_are_stored_with_their_values(made, put, out):
    formulas = ["=B2*2", '=A3&"<"', "=B4>1"]
    put(cl.read(made(sales)), "C2", [6, "Rome<", True], formulas).save(out)
    assert [cell.value for cell in cells(out)["C"][1:]] == formulas
    assert pd.read_excel(out, engine="openpyxl").iloc[:, 2].tolist() == [6, "Rome<", True]


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_value_gets_a_format_that_suits_it(made, put, out, from_1904):
    def build(book, sheet):
        for row, code in enumerate(["dd/mm/yyyy", "dd/mm/yyyy", "0.00", "0.00", "@"]):
            sheet.write_blank(row, 0, None, book.add_format({"num_format": code}))

    day = datetime.datetime(2024, 2, 29)
    put(cl.read(made(build, date_1904=from_1904)), "A1", [day, 5, day, 5, 5]).save(out)
    assert [cell.value for cell in cells(out)["A"]] == [day, 5, day, 5, 5]
    assert [c.number_format for c in cells(out)["A"]] == ["dd/mm/yyyy", "General", "yyyy-mm-dd", "0.00", "General"]


def prefixed(found):
    for name in (SHEET, STYLES, "xl/workbook.xml"):
        found[name] = re.sub(rb"<(/?)(?=\w+[\s/>])", rb"<\1x:", found[name]).replace(b" xmlns=", b" xmlns:x=")


def unnumbered(found):
    found[SHEET] = re.sub(rb' r="\w+"', b"", found[SHEET])


def unstyled(found):
    del found[STYLES]
    for name in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
        found[name] = re.sub(rb"<[^<]*styles\.xml[^>]*>", b"", found[name])


def strict(found):
    for name, data in found.items():
        data = data.replace(b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml")
        found[name] = data.replace(
            b"schemas.openxmlformats.org/officeDocument/2006/r", b"purl.oclc.org/ooxml/officeDocument/r"
        )


def handwritten(found):
    xml = found[SHEET].replace(b'"', b"'").replace(b"<row", b"\n <!-- <row r='2'> -->\n <row")
    found[SHEET] = xml.replace(b"<c ", b"\n  <c\n").replace(b"</row>", b"\n </row >")


@pytest.mark.parametrize("oddity", [prefixed, unnumbered, unstyled, strict, handwritten])
def test_odd_packages_are_patched_too(made, edited, put, out, monkeypatch, oddity):
    monkeypatch.setattr(sheet_text, "_BLOCK_BYTES", 61)  # so that tags fall across blocks
    book = cl.read(edited(made(sales), oddity)).paint("yellow", "s!B2", "s!E9")
    with_report(put(put(book, "C1", ["n", 1, 2, 3]), "A3", ["Graz"]), "select", [["why"]]).save(out)
    back = cl.read(out)
    assert back.table().frame.to_numpy().tolist() == [["Oslo", 3, 1], ["Graz", 5, 2], ["Bern", 8, 3]]
    assert back.colors == book.colors and back.sheets["cellogic select"].grid.value(1, 1) == "why"


def test_reports_are_replaced_and_removed(made, parts, out):
    with_report(cl.read(path := made(busy)), "select", [["old"], ["longer"]]).save(out)
    with_report(cl.read(out), "select", [["new"]]).save(out, overwrite=True)
    assert list(openpyxl.load_workbook(out)["cellogic select"].values) == [("new",)]
    cl.read(out).without_sheet("cellogic select").save(out, overwrite=True)
    assert set(parts(out)) == set(parts(path)) and openpyxl.load_workbook(out).sheetnames == ["s", "sums"]


def test_a_removed_sheet_takes_its_parts_and_names(made, parts, out):
    def build(book, sheet):
        busy(book, sheet)
        book.define_name("units", "=s!$B$2:$B$4")
        book.get_worksheet_by_name("sums").print_area("A1:B2")
        book.get_worksheet_by_name("sums").activate()

    cl.read(made(build)).without_sheet("s").save(out)
    book = openpyxl.load_workbook(out)
    assert book.active.title == "sums" and book.active.print_area == "'sums'!$A$1:$B$2"
    assert book.defined_names["units"].value.startswith("#REF!")
    assert not re.search("chart|media|comments", " ".join(parts(out)))


def test_clear_takes_off_italics_and_styles(made, out):
    book = cl.read(made(sales))
    with_values(book, book.table(), "units", pd.Series([4], index=[1]), "predict").save(out)
    assert cells(out)["B3"].font.i and cells(out)["B3"].style.startswith("cellogic")
    cleared(cl.read(out)).save(out, overwrite=True)
    assert not cells(out)["B3"].font.i and cells(out)["B3"].style == "Normal"


def test_macros_stay_in_xlsm_and_leave_xlsx_cleanly(made, parts, out, tmp_path):
    def build(book, sheet):
        sales(book, sheet)
        book.add_vba_project(io.BytesIO(b"macros"), is_stream=True)

    book = cl.read(made(build, "in.xlsm")).paint("red", "s!A2")
    assert book.save(tmp_path / "out.xlsm") == [] and parts(tmp_path / "out.xlsm")["xl/vbaProject.bin"] == b"macros"
    assert "macros" in book.save(out)[0]
    assert not any(re.search(b"vbaProject|macroEnabled", name.encode() + data) for name, data in parts(out).items())
    assert cl.read(out).colors == book.colors


def test_formulas_are_recalculated_after_their_inputs_change(made, edited, put, parts, out):
    def calculated(found):
        found["xl/workbook.xml"] = found["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")

    [note] = put(cl.read(edited(made(busy), calculated)), "B2", [4]).save(out)
    assert "recalculated" in note and b'fullCalcOnLoad="1"' in parts(out)["xl/workbook.xml"]


def test_damage_that_reading_missed_is_refused(made, edited, out):
    book = cl.read(edited(made(sales), lambda found: found.update({"[Content_Types].xml": "<Types"})))
    with pytest.raises(cl.Error, match="the input is damaged"):
        book.save(out)


def test_a_table_object_with_no_header_grows_too(made, put, out):
    path = made(lambda book, sheet: sheet.add_table("A1:B3", {"data": ROWS[1:], "header_row": False}))
    put(cl.read(path), "C1", [6, 10, 16]).save(out)
    assert cl.read(out).table().frame.shape == (3, 3)


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_workbooks_give_a_new_one_and_a_note(made, soffice, out, suffix):
    def build(book, sheet):
        sales(book, sheet)
        sheet.write("B2", 0.25, book.add_format({"num_format": "0.0%", "bg_color": "#FFFF00"}))
        sheet.merge_range("A6:B6", "A note", book.add_format({"bold": True}))

    [note] = cl.read(soffice(made(build), suffix)).save(out)
    sheet = cells(out)
    assert "not its formulas" in note and str(sheet.merged_cells) == "A6:B6" and sheet["A6"].font.b
    assert (sheet["B2"].value, sheet["B2"].number_format, color(sheet["B2"])) == (0.25, "0.0%", "FFFF00")
