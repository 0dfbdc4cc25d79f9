"""Delimited text. chardet finds the encoding, CleverCSV the separator, and Arrow splits the fields."""

import csv
import io
import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Grid, Strip
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Sheet, Structure
from cellogic.files import limits
from cellogic.files.csv_guard import unguarded

# Windows-1250 is left out: with it, chardet takes the "£" and "€" of a Western file for letters.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp1253", "cp932", "cp949", "gb18030"),
)
_SEPARATORS = "\t;,|"  # in a tie, the earlier one is less likely to be part of a value
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)  # Excel's way to name the separator
_SAMPLE = re.compile(r"(?:[^\r\n]{0,20000}[\r\n]*){1,100}")
_BLOCK_BYTES = 1 << 24  # no record may be longer


def read_text(name: str, content: bytes, options: ReadOptions, separator: str | None = None) -> Sheet:
    """A sheet of text as typed, a row for each record. `separator` is the one that the file's name implies."""
    text = _decoded(content, options.encoding).removeprefix("\ufeff")
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], declared[1]
    if not text or text.isspace():
        raise BadInput("it is empty.")
    sample = next(_SAMPLE.finditer(text))[0][:60_000].replace("\0", "")
    separator = options.separator or separator or _separator(sample)
    if f'{separator} "' in sample:
        text = _tight_quotes(text, separator)
    # The line break and empty line at the end come out as an empty record, unless a quote is left open.
    data = (text + ("\r\n\r\n" if text[-1] not in "\r\n" else "\r\n")).encode()
    del text
    strips = _strips(data, separator, _usual_width(sample, separator))
    return Sheet(name, Grid(tuple(strips)), structure=Structure(untyped=True))


def _decoded(content: bytes, encoding: str | None) -> str:
    import chardet

    encoding = encoding or chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise BadInput("it is not text. Check that its name ends as its format does.")
    try:
        return content.decode(encoding)
    except UnicodeError:
        raise BadInput(f"it is not {encoding} text. Name its encoding with encoding= or --encoding.") from None


def _separator(sample: str) -> str:
    """Only dialects that spreadsheets write are scored: with others, a path's backslash passes for an escape."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    # P scores even rows, and T cells of known types. Without a floor, T rules out a table of paths or tag lists.
    return str(max(dialects, key=lambda dialect: scores[dialect].P * max(scores[dialect].T or 0, 0.4)).delimiter)


def _tight_quotes(text: str, separator: str) -> str:
    """People type a space after the separator, but Arrow takes a field as quoted only if the quote comes first."""
    edge = f"[^{re.escape(separator)}\\r\\n]"
    return re.sub(f'(?<!{edge}) *+("(?:[^"]++|"")*+")(?!{edge})', r"\1", text)


def _usual_width(sample: str, separator: str) -> int:
    widths = Counter(len(record) for record in csv.reader(io.StringIO(sample, newline=""), delimiter=separator))
    return max(widths, key=lambda width: width * widths[width]) or 1


def _strips(data: bytes, separator: str, width: int) -> list[Strip]:
    """Arrow reads records of one width, so titles, notes and short rows are set aside and read apart."""
    limits.check_columns(width)
    if len(data) > limits.MAX_CELLS:
        limits.check_cells(data.count(separator.encode()) + max(data.count(b"\n"), data.count(b"\r")))
    table, odd = _records(data, separator, width)
    count = table.num_rows + sum(map(len, odd.values()))
    limits.check_cells(table.num_rows * width)
    if max(odd, default=0) > limits.MAX_COLUMNS:
        limits.check_columns(max(text.rstrip(separator).count(separator) + 1 for text in odd[max(odd)].values()))
    odd_rows = [row for records in odd.values() for row in records]
    if count in odd_rows or any(column[-1].as_py() for column in table.columns):
        raise BadInput(f"a quote in row {count:,} is never closed. The file may be cut short.")
    rows = pd.Index(np.delete(np.arange(1, count + 1), np.array(odd_rows, int) - 1))
    strips = _columns(table[:-1], rows[:-1])
    for other_width, records in odd.items():
        others, _ = _records("\n".join([*records.values(), ""]).encode(), separator, other_width)
        strips += _columns(others, pd.Index(list(records)))
    return strips


def _records(data: bytes, separator: str, width: int) -> tuple[pa.Table, dict[int, dict[int, str]]]:
    """The records of this width, and the text of the others by row, padded to a few widths."""
    odd: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(record: pyarrow.csv.InvalidRow) -> str:
        padded = 1 << (record.actual_columns - 1).bit_length()
        odd[padded][record.number] = record.text + separator * (padded - record.actual_columns)
        return "skip"

    names = [str(column) for column in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        # Only a single thread knows the number of a record.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return table, odd


def _columns(table: pa.Table, rows: "pd.Index[int]") -> list[Strip]:
    return [
        Strip(column, unguarded(pd.Series(pd.array(values, dtype="str"), index=rows, copy=False)))
        for column, values in enumerate(table.columns, start=1)
        if values.null_count < len(values)
    ]
