"""Every valid spelling of a worksheet's XML reads the same."""

import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cellogic as cl
from cellogic.cells.values import CellError
from cellogic.files.readers import markup

SHARED = (
    '<si><t>plain</t></si><si/><si><r><rPr><b/></rPr><t xml:space="preserve">two </t></r><r><t>runs</t></r>'
    '<rPh sb="0" eb="1"><t>guide</t></rPh></si><si><t>a&lt;b&#233;_x000D__x005F_x000D__xD83D__xDE00_&amp;lt;</t></si>'
)
ROWS = (
    '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c><c r="C1" t="s"><v>2</v></c>'
    '<c r="D1" t="s"><v>3</v></c></row><row r="2"/><row r="3"><c r="A3" s="9"><v>-1.5E3</v></c>'
    '<c r="B3" t="b"><v>1</v></c><c r="C3" t="e"><f>1/0</f><v>#DIV/0!</v></c>'
    '<c r="D3" t="inlineStr"><is><t>x > y r=9 é</t></is></c></row>'
    '<row r="4"><c r="A4"><f>A3</f><v/></c><c r="B4" t="str"><f>T(1)</f><v></v></c>'
    '<c r="C4" t="str"><f>"007"</f><v>007</v></c><c r="D4" t="n"><v>1234567890123456789</v></c></row>'
)
EXPECTED = {
    "A1": "plain",
    "C1": "two runs",
    "D1": "a<bé\r_x000D_😀&lt;",
    "A3": -1500,
    "B3": True,
    "C3": CellError("#DIV/0!"),
    "D3": "x > y r=9 é",
    "C4": "007",
    "D4": 1234567890123456789,
}


def prefixed(xml):
    return re.sub("<(/?)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


def strict(xml):
    xml = xml.replace("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml")
    return xml.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")


SPELLINGS = {
    "plain": lambda xml: xml,
    "prefixed": prefixed,
    "strict": lambda xml: prefixed(strict(xml)),
    "no references": lambda xml: re.sub(r' r="\w+"', "", xml),
    "no row numbers": lambda xml: re.sub(r' r="\d+"', "", xml),
    "single quotes": lambda xml: re.sub(r'="([^"]*)"', r"='\1'", xml),
    "spaced": lambda xml: re.sub(r' (\w+)="', r'\r\n\t\1 = "', xml).replace("</c>", "\n</c >\n"),
    "attributes swapped": lambda xml: re.sub(r'(r="\w+") (t="\w+")', r"\2 \1", xml),
    "comments": lambda xml: xml.replace("<c ", '<!-- <row r="7"><c><v>1</v></c></sheetData> --><?a <c>?><c '),
    "cdata": lambda xml: xml.replace("a&lt;b", "<![CDATA[a<b]]>").replace("plain", "pl<![CDATA[ai]]>n"),
    "utf-16": lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
    "latin-1": lambda xml: f'<?xml version="1.0" encoding="ISO-8859-1"?>{xml}'.encode("latin-1"),
    "byte order mark": lambda xml: f'\ufeff<?xml version="1.0"?>\n{xml}',
}


@pytest.mark.parametrize("piece_bytes", [7, 1 << 20])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(handmade, values, monkeypatch, spelling, piece_bytes):
    monkeypatch.setattr(markup, "PIECE_BYTES", piece_bytes)
    sheet = cl.read(handmade(ROWS, shared=SHARED, edit=lambda _, xml: SPELLINGS[spelling](xml))).sheets["s"]
    assert values(sheet) == EXPECTED
    assert {column: rows.tolist() for column, rows in sheet.structure.formulas.items()} == {1: [4], 2: [4], 3: [3, 4]}
    assert {column: rows.tolist() for column, rows in sheet.structure.uncomputed.items()} == {1: [4]}


TEXTS = st.text("ab <>=&\"'/!?é😀\n", min_size=1, max_size=8)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**19), 10**19)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.tuples(st.integers(1, 5), st.sampled_from(["A", "Z", "AA", "XFD"])), TEXTS | NUMBERS))
def test_any_cells_in_any_order(handmade, values, cells):
    def cell(name, value):
        if isinstance(value, str):
            return f'<c r="{name}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{name}"><v>{value!r}</v></c>'

    named = {f"{column}{row}": value for (row, column), value in cells.items()}
    rows = "".join(f"<row>{cell(name, value)}</row>" for name, value in named.items())
    assert values(cl.read(handmade(rows)).sheets["s"]) == named


def test_an_empty_sheet(handmade):
    path = handmade("", edit=lambda _, xml: xml.replace("<sheetData></sheetData>", "<sheetData/>"))
    assert cl.read(path).sheets["s"].grid.area is None


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda xml: xml.partition('<row r="4"')[0], "cut short"),
        (lambda xml: xml.replace("<v>3</v>", "<v>4</v>"), "text of some cells is missing"),
        (lambda xml: xml.replace("../Cells.xml", "gone.xml"), "cells of sheet 's' are missing"),
        (lambda xml: xml.replace("D4", "XFE4"), "16,385 columns"),
        (lambda xml: xml.replace("D4", "D1048577"), "row 1,048,577"),
    ],
)
def test_damage_is_refused(handmade, edit, reason):
    with pytest.raises(cl.BadInput, match=reason):
        cl.read(handmade(ROWS, shared=SHARED, edit=lambda _, xml: edit(xml)))
