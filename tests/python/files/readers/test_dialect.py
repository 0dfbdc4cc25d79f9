"""Text files that can be read in more than one way."""

import pandas as pd
import pytest

import cellogic as cl
from cellogic.core.editing import with_values


@pytest.fixture
def read(tmp_path):
    def book(content, **options):
        (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return cl.read(tmp_path / "a.csv", **options)

    return book


def doubts(book):
    return [column.ambiguity for column in book.table().columns if column.ambiguity]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Łódź Kraków Gdańsk Wrocław", "cp1250"),
        ("Dvořák Černý Plzeň Novák", "cp1250"),
        ("José García Zoë Müller François", "mac_roman"),
        ("東京 大阪", "cp932"),
        ("台北市 高雄市 陳大文", "big5"),
        ("Šiauliai Klaipėda Panevėžys Marijampolė", "cp1257"),
        ("Rīga Liepāja Jūrmala", "cp1257"),
        ("£ ° é", "utf-8"),
        ("£3 £4 €5 café", "cp1252"),
        ("שלום ירושלים", "cp1255"),
    ],
)
def test_code_pages(read, words, encoding):
    book = read(("id,name\n" + "".join(f"{n},{word}\n" for n, word in enumerate(words.split()))).encode(encoding))
    assert book.table().frame["name"].tolist() == words.split()
    assert not doubts(book)


def test_one_accent_many_times_is_not_greek(read):
    book = read(("id,name\n" + "".join(f"{n},café {n % 97}\n" for n in range(3000))).encode("cp1252"))
    assert book.table().frame["name"][0] == "café 0"


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Gdańsk Ltd", "Poznań Street", "Częstochowa"], "cp1250"),
        (["it’s", "25°C"], "cp1252"),
        (["€12", "½"], "cp1252"),
        (["20 °C", "68 °F"], "cp1252"),
        (["Pécs", "Kučera Ltd", "Veselý"], "cp1250"),
        (["Plungė Ltd", "Kuldīga Street", "Pärnu"], "cp1257"),
    ],
)
def test_a_few_foreign_letters_are_read_right_or_said(read, names, encoding):
    book = read(("name,n\n" + "".join(f"{name},1\n" for name in names)).encode(encoding))
    assert book.table().frame["name"].tolist() == names or "--encoding" in doubts(book)[0]


def test_a_close_call_between_code_pages_is_said(read):
    content = "id,name\r\n0,Győr\r\n1,Černý\r\n".encode("cp1250")
    [doubt] = doubts(read(content))
    assert "'name'" in doubt
    assert "cp1250" in doubt
    assert not doubts(read(content, encoding="cp1250"))


@pytest.mark.parametrize("text", ["price\n1,5\n2,25\n3\n", "Name\nDoe, Jane\nLee, Ann\n", "tags\na;b;c\nd;e\nf\n"])
def test_one_column_is_not_split_without_a_word(read, text, tmp_path):
    book = read(text)
    assert book.table().columns[0].raw.tolist() == text.splitlines()[1:]
    assert "--separator" in doubts(book)[0]
    assert "--separator" in book.save(tmp_path / "b.csv")[0]
    assert not doubts(cl.read(tmp_path / "b.csv"))
    assert not doubts(read(text, separator="tab"))


@pytest.mark.parametrize(
    "text",
    [
        "Report\na,b\nx,y\nz,w\n",
        "Report\n\na, b\nx, y\nz, w\n",
        "# Source: survey, 2024\n# in m\na,b\n1,2\n",
        "Report\na, b\nx, 1\nz, 2\n",
        "Sales, 2024\n\na;b\n1,5;Doe, Jane\n2,5;Lee, Ann\n3,5;Roth, Bo\n4,5;Berg, Eva\n\nSource: x, y\n",
    ],
)
def test_a_title_leaves_no_doubt(read, text):
    assert list(read(text).table().frame) == ["a", "b"]
    assert not doubts(read(text))


@pytest.mark.parametrize("text", ['"mpg","cyl"\n"Mazda",21,6\n"Fiat",22,4\n', "mpg\tcyl\nMazda\t21\t6\nFiat\t22\t4\n"])
def test_row_names_as_r_writes_them(read, text):
    assert read(text).table().frame.to_dict("list") == {"column_A": ["Mazda", "Fiat"], "mpg": [21, 22], "cyl": [6, 4]}


def test_a_short_header_is_said(read):
    assert "one field short" in doubts(read("a,b\nx,1,2\ny,3,4\n"))[0]
    assert not doubts(read("a,b\nx,1,2\ny,3,4\n", separator=","))
    assert not doubts(read("a,b\nx,1,\ny,3,\n"))


def test_commas_between_fields_mean_decimal_points(read):
    book = read('a,b,c\nx,1.234,"1,234"\ny,2.345,"2,345"\n')
    assert book.table().frame.iloc[0].tolist() == ["x", 1.234, 1234]
    assert not doubts(book)
    assert "--decimal" in doubts(read("a;b\nx;1.234\ny;2.345\n"))[0]


def test_semicolons_and_decimal_commas_are_written_back(read, tmp_path):
    book = read("a;b\nx;1,5\ny;2,5\n")
    with_values(book, book.table(), "c", pd.Series([0.5, 0.25]), "predict").save(tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == "a;b;c\nx;1,5;0,5\ny;2,5;0,25\n"


def test_an_accent_stored_apart_is_the_same_letter(read):
    column = read("city,n\nMalmo\u0308,1\nMalm\u00f6,2\n,3\n").table().column("city")
    assert column.values.dropna().tolist() == ["Malm\u00f6"] * 2
    assert column.raw[0] == "Malmo\u0308"


@pytest.mark.parametrize(
    "text",
    [
        "'name','n'\n'Doe, Jane','1'\n'O''Neil','2'\n'Lee','3'\n",
        "name,n\n'Doe, Jane',1\nO'Neil,2\nLee,3\n",
        "name;n\r\n'Doe, Jane';1\r\n'O\\'Neil';2\r\n'Lee';3\r\n",
        "'name', 'n'\n'Doe, Jane', 1\n'O'Neil', 2\n'Lee', 3\n",
        "'name'\n'Doe, Jane'\n'O''Neil'\n'Lee'\n",
    ],
)
def test_single_quotes(read, text):
    assert read(text).table().frame["name"].tolist() == ["Doe, Jane", "O'Neil", "Lee"]
    assert not doubts(read(text))


@pytest.mark.parametrize(
    "cells",
    [
        ["'Heroes'", "Low", "Lodger"],
        ["'007", "'008", "6'"],
        ["'tis", "the dogs'", "x"],
        ["""in ('a','b','c')""", """in ('d','e','f')""", """in ('g','h','i')"""],
    ],
)
def test_an_apostrophe_that_quotes_no_field_is_kept(read, cells):
    text = pd.DataFrame({"n": [1, 2, 3], "name": cells}).to_csv(index=False)
    assert read(text).table().frame["name"].tolist() == cells
