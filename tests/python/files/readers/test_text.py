import csv
import io
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cellogic as cl
from cellogic.cells.address import Area


@pytest.fixture
def rows(tmp_path):
    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        grid = cl.read(tmp_path / name, **options).sheets["a"].grid
        block = grid.block(Area(1, 1, grid.area.bottom, grid.area.right))
        return [[cell if isinstance(cell, str) else "" for cell in row] for row in block]

    return read


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *(("Peña", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        *((word, "cp1252") for word in ("£3.50", "€5", "Größe", "“Zoë” – 5 µm")),
        ("Москва", "cp1251"),
        ("東京", "cp932"),
    ],
)
def test_encodings(rows, word, encoding):
    assert rows(f"id,name\r\n1,{word}\r\n".encode(encoding)) == [["id", "name"], ["1", word]]


def test_an_accent_far_down(rows):
    assert rows(("id,name\n" + "1,plain\n" * 40_000 + "2,café\n").encode("cp1252"))[-1] == ["2", "café"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;2,5\n3,1;4", [["a", "b"], ["1,5", "2,5"], ["3,1", "4"]]),
        ("a\tb\rx, y\t2\r", [["a", "b"], ["x, y", "2"]]),
        ("1,5;2,5\n3,1;4,2", [["1,5", "2,5"], ["3,1", "4,2"]]),
        ("a,b\nC:\\a\\,d;e;f\nC:\\b\\,g;h;i", [["a", "b"], ["C:\\a\\", "d;e;f"], ["C:\\b\\", "g;h;i"]]),
        ("a,b\r\n1,2\r\n\x1a", [["a", "b"], ["1", "2"]]),
        ('a,b\n"say \\"hi\\", Ann",1\n', [["a", "b"], ['say "hi", Ann', "1"]]),
        ('a,b\n"C:\\","x"\n', [["a", "b"], ["C:\\", "x"]]),
        ("a|b\r\n1|2\n", [["a", "b"], ["1", "2"]]),
        ("sep=;\na;b,c\n", [["a", "b,c"]]),
        ("Sales, 2024\n\na;b\n1;2\n3;4\n", [["Sales, 2024", ""], ["", ""], ["a", "b"], ["1", "2"], ["3", "4"]]),
        ("name\nAnn Lee\n\n10:30\n", [["name"], ["Ann Lee"], [""], ["10:30"]]),
        ('name\n"Lee, Ann"\n', [["name"], ["Lee, Ann"]]),
        ('a,b\n"x\ny","say ""hi"""\n12" pipe,C:\\\n', [["a", "b"], ["x\ny", 'say "hi"'], ['12" pipe', "C:\\"]]),
        ('a, b\n1, "x, y"\n"p, ""q""", "z"\n', [["a", " b"], ["1", "x, y"], ['p, "q"', "z"]]),
        ("a,b\n1\n2,3,4\n5,6\n", [["a", "b", ""], ["1", "", ""], ["2", "3", "4"], ["5", "6", ""]]),
        ("a,b\n'=1+1,'tis\nNA,007\n", [["a", "b"], ["=1+1", "'tis"], ["NA", "007"]]),
    ],
)
def test_dialects(rows, text, expected):
    assert rows(text) == expected


def test_options_and_names_settle_doubt(rows):
    assert rows("price\n1,5\n", separator=";") == rows("price\n1,5\n", name="a.tsv") == [["price"], ["1,5"]]
    assert rows("a b\nŁódź 2".encode("cp1250"), encoding="cp1250", separator="space") == [["a", "b"], ["Łódź", "2"]]


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        ('a,b\n1,2\n3,"cut\n4,5\n', {}, "quote in row 3 is never closed"),
        ('a,b\n"cut', {}, "quote in row 2 is never closed"),
        (" \r\n", {}, "empty"),
        (b"%PDF-1.4\n", {}, "not text"),
        (b"caf\xe9,1\n", {"encoding": "utf-8"}, "not utf-8 text"),
        ("a", {"encoding": "klingon"}, "not an encoding"),
        ("a", {"separator": ";;"}, "one ASCII character"),
        ("a", {"decimal": ";"}, "decimal is"),
        ("a", {"header": "no"}, "True or False"),
    ],
)
def test_refusals(rows, content, options, reason):
    with pytest.raises(cl.BadInput, match=reason):
        rows(content, **options)


def test_a_stray_null_character(rows):
    assert rows("a,b\n" + "1,plain\n" * 50 + "2,x\0y\n")[-1] == ["2", "x\0y"]


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.text('a1 ,;"\n\r', max_size=5), max_size=6), max_size=8), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(rows, records, separator):
    records = [*records, ["end"] * 6]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(records)
    assert rows(text.getvalue(), separator=separator) == [[*record, *[""] * 6][:6] for record in records]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("a;b\nx;é\n".encode("utf-16"))))
    book = cl.read("-")
    assert book.sheets["data"].grid.value(2, 2) == "é"
    assert book.source.paths == ()
