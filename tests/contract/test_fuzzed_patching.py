"""The workbook patcher, under any edits and on damaged packages. openpyxl, which shares no code with it, judges."""

import datetime
import io
import re
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import cellogic as cl
from cellogic.cells.address import cell_name
from cellogic.cells.grid import Strip
from tests.contract.checks import answer_or_refusal, examples

PLACES = st.tuples(st.integers(2, 9), st.integers(1, 6))
VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**14), 10**14),
    st.floats(-1e300, 1e300, allow_subnormal=False),
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=8),
    st.sampled_from(["=1+1", "</v></c>", "]]>&amp;", " a\nb ", "#N/A"]),
    st.dates(datetime.date(1900, 3, 1)).map(lambda day: datetime.datetime.combine(day, datetime.time())),
)


@pytest.fixture(scope="module")
def package():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("s")
        sheet.write_row(0, 0, ["city", "cones", "price", "total"], book.add_format({"bold": True}))
        for row in (1, 2, 3, 6):
            sheet.write_row(row, 0, [f"city {row}", row * 3, row + 0.5], book.add_format({"bg_color": "#FFFF00"}))
            sheet.write_formula(row, 3, f"=B{row + 1}*C{row + 1}", None, row * 3 * (row + 0.5))
        sheet.set_row(4, 30, book.add_format({"italic": True}))
        sheet.set_column(4, 4, 20, book.add_format({"font_color": "red"}))
        sheet.write_comment("A2", "kept")
        book.add_worksheet("other").write("A1", "untouched")
    return _parts(content)


def _parts(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _packed(parts, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def _edited(book, edits, painted):
    sheet = next(iter(book.sheets.values()))
    strips = [Strip(column, pd.Series([value], [row], object)) for (row, column), value in edits.items()]
    book = book.with_sheet(replace(sheet, grid=sheet.grid.plus(strips)))
    return book.paint("#112233", *(f"{sheet.name}!{cell_name(*place)}" for place in painted))


@examples(25)
@given(edits=st.dictionaries(PLACES, VALUES, max_size=6), painted=st.sets(PLACES, max_size=4))
def test_the_edits_arrive_and_nothing_else_changes(package, tmp_path, edits, painted):
    source, out = _packed(package, tmp_path / "in.xlsx"), tmp_path / "out.xlsx"
    _edited(cl.read(source), edits, painted).save(out)
    before, after = (openpyxl.load_workbook(path)["s"] for path in (source, out))
    for place in [(row, column) for row in range(1, 10) for column in range(1, 7)]:
        old, new = before.cell(*place), after.cell(*place)
        if place not in edits:
            assert (new.value, new.data_type) == (old.value, old.data_type)
        elif old.data_type != "f" or new.value != old.value:  # a formula stays where it gives the new value
            value = edits[place]
            assert new.value == (pytest.approx(value, rel=1e-15) if type(value) is float else value)
            assert new.data_type not in "fe"
        assert new.fill.fgColor.rgb == ("FF112233" if place in painted else old.fill.fgColor.rgb)
        assert (new.font.b, bool(new.comment)) == (old.font.b, bool(old.comment))
    assert _parts(out)["xl/worksheets/sheet2.xml"] == package["xl/worksheets/sheet2.xml"]


PARTS = ["xl/worksheets/sheet1.xml"] * 4 + ["xl/styles.xml"] * 3
PARTS += ["xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "[Content_Types].xml"]
PIECES = [
    rb'(?<==")[^"]*',
    rb' \w+="[^"]*"',
    rb"<\w+[^<>]*/>",
    rb"<(\w+)[^<>]*(?<!/)>(?=(.*?</\1>))\2",
    rb"(?<=>)[^<\s]+",
]
FILLERS = [b"", b"", b"0", b"-1", b"x", b"1.5", b"A1", b"XFE9999999", b"99999999999999999999"]


@examples(50)
@given(data=st.data())
def test_a_damaged_package_is_patched_or_refused(package, tmp_path, data):
    name, pattern = data.draw(st.sampled_from(PARTS)), data.draw(st.sampled_from(PIECES))
    content, out = package[name], tmp_path / "out.xlsx"
    spans = [
        found.span()
        for tag in re.finditer(rb"<", content)
        if (found := re.compile(pattern).search(content, tag.start()))
    ]
    start, end = data.draw(st.sampled_from(sorted({*spans} or {(0, 0)})))
    filler = data.draw(st.sampled_from([*FILLERS, content[start:end] * 2]))
    source = _packed(package | {name: content[:start] + filler + content[end:]}, tmp_path / "in.xlsx")
    out.unlink(missing_ok=True)
    with answer_or_refusal():
        book = _edited(
            cl.read(source), {(3, 2): 77, (5, 5): "new", (9, 1): datetime.date(2026, 5, 4)}, {(2, 1), (5, 2)}
        )
        book.with_sheet(cl.Workbook({"added": [[1]]}).sheets["added"]).save(out)
    if out.exists():
        grid = next(iter(cl.read(out).sheets.values())).grid
        assert (grid.value(3, 2), grid.value(5, 5)) == (77, "new")
