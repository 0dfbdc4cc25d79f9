"""Large and lying files, read in a process whose memory is capped."""

import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1536 << 20, 1536 << 20))
import cellogic as cl
for path in sys.argv[1:]:
    try:
        print(*(sheet.grid.area for sheet in cl.read(path).sheets.values()))
    except cl.BadInput as error:
        print(error)
"""


def capped(*paths):
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def ods(path, rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", f'<a {spaces}><table:table table:name="s">{rows}</table:table></a>')
    return path


def ods_block(height, width, attributes=""):
    cell = f'<table:table-cell table:number-columns-repeated="{width}" {attributes}/>'
    return f'<table:table-row table:number-rows-repeated="{height}">{cell}</table:table-row>'


ONE = 'office:value-type="float" office:value="1"'


def test_large_and_sparse_files_open(handmade, tmp_path):
    stray = '<row><c><v>1</v></c></row><row><c r="XFD1048576"><v>2</v></c></row>'
    sparse = handmade(stray, before='<dimension ref="A1:XFD1048576"/>').rename(tmp_path / "sparse.xlsx")
    long = handmade("<row><c><v>1</v></c><c><v>2.5</v></c></row>" * 1_000_000)
    (tmp_path / "long.csv").write_text("a,b\n" + "1,x\n" * 1_100_000)
    empty = ods(tmp_path / "a.ods", ods_block(1_048_575, 16_384, 'table:style-name="a"') + ods_block(1, 2, ONE))
    assert capped(sparse, long, tmp_path / "long.csv", empty) == [
        "A1:XFD1048576",
        "A1:B1000000",
        "A1:B1100001",
        "A1048576:B1048576",
    ]


def test_files_past_a_limit_are_refused(handmade, tmp_path):
    swollen = handmade("").rename(tmp_path / "swollen.xlsx")
    with zipfile.ZipFile(swollen, "a") as archive:
        archive.writestr("more.xml", "")
        archive.getinfo("more.xml").file_size = 3 << 30
    crowded = handmade("", edit=lambda name, xml: "" if name == "cells.xml" else xml).rename(tmp_path / "c.xlsx")
    with (
        pytest.warns(UserWarning, match="Duplicate"),
        zipfile.ZipFile(crowded, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("cells.xml", "w") as part,
    ):
        part.write(b"<worksheet><sheetData>")
        for _ in range(10_100):
            part.write(b"<row>" + b"<c/>" * 10_000 + b"</row>")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(3 << 30)
    (tmp_path / "wide.csv").write_text("a," * 40_000 + "a\n")
    gaps = pa.nulls(1_000_000)
    pq.write_table(pa.table({str(n): gaps for n in range(101)}), tmp_path / "a.parquet")
    reasons = {
        swollen: "limit is 2,048 MB",
        crowded: "100,000,000 cells",
        handmade("<row>" + " " * (40 << 20) + "</row>"): "limit is 32 MB",
        tmp_path / "huge.csv": "limit is 2,048 MB",
        tmp_path / "wide.csv": "limit is 16,384",
        tmp_path / "a.parquet": "100,000,000 cells",
        ods(tmp_path / "a.ods", ods_block(1_000_000, 16_000, ONE)): "100,000,000 cells",
    }
    for line, reason in zip(capped(*reasons), reasons.values(), strict=True):
        assert reason in line
