import io
import zipfile

import openpyxl
import pytest

import cellogic as cl


def workbook(*names):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in names:
        book.create_sheet(name)["A1"] = name
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


# An encrypted .xlsx is a compound file that holds a stream of this name.
LOCKED_XLSX = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + "EncryptedPackage".encode("utf-16-le")
LOCKED_ODS = zipped({"content.xml": "?", "META-INF/manifest.xml": "<a><b><encryption-data/></b></a>"})
BAD_FILES = [
    ("empty.xlsx", b"", "it is empty"),
    ("empty.csv", b"", "it is empty"),
    ("text.xlsx", b"a,b\n1,2\n", "rename it to .csv"),
    ("text.sqlite", b"a,b\n1,2\n", "not an SQLite database"),
    ("page.xls", b"<html><table>", "web page"),
    ("book.csv", workbook("a"), "it is a workbook, but its name ends in .csv"),
    ("archive.xlsx", zipped({"a.txt": "a"}), "holds no workbook"),
    ("binary.xlsb", zipped({"xl/workbook.bin": "?"}), "Save it as .xlsx"),
    ("locked.xlsx", LOCKED_XLSX, "encrypted"),
    ("locked.ods", LOCKED_ODS, "encrypted"),
    ("notes.json", b"{}", ".json is not among the formats"),
]


@pytest.mark.parametrize(("name", "content", "reason"), BAD_FILES, ids=[name for name, *_ in BAD_FILES])
def test_a_bad_file_gets_one_line(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(cl.BadInput, match=reason) as refusal:
        cl.read(tmp_path / name)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_nothing_to_read(tmp_path):
    with pytest.raises(cl.BadInput, match="no such file"):
        cl.read(tmp_path / "gone.csv")
    with pytest.raises(cl.BadInput, match="folder holds no file"):
        cl.read(tmp_path)


def test_a_workbook_opens_under_the_name_of_another_kind(tmp_path):
    (tmp_path / "A.XLS").write_bytes(workbook("a"))
    assert list(cl.read(tmp_path / "A.XLS").sheets) == ["a"]


def test_a_folder_gives_a_sheet_per_file(tmp_path):
    for name in ("b.csv", "same.csv", "same.txt", ".hidden.csv", "~$one.xlsx", "README.md"):
        (tmp_path / name).write_text("a,b\n1,2\n")
    (tmp_path / "one.xlsx").write_bytes(workbook("Sheet1"))
    (tmp_path / "two.xlsx").write_bytes(workbook("x", "y"))
    book = cl.read(tmp_path)
    assert list(book.sheets) == ["b", "one", "same.csv", "same.txt", "two x", "two y"]
    assert len(book.source.paths) == 5
