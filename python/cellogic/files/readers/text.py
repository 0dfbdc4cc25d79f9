"""Delimited text, which Arrow splits into fields."""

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
from cellogic.files.readers import dialect

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)  # Excel's way to name the separator
_SAMPLE = re.compile(r"(?:[^\r\n]{0,20000}[\r\n]*){1,100}")
_NUMERAL = re.compile(r"-?\d[-+\d.,eE]*")
_SHORT_HEADER = (
    "may have its neighbor's name, since the header is one field short. If the first column has no name, put a "
    "separator before the header. If the last has none, confirm the separator with separator= or --separator."
)
_BLOCK_BYTES = 1 << 24  # no record may be longer


def read_text(name: str, content: bytes, options: ReadOptions, separator: str | None = None) -> Sheet:
    """A sheet of text as typed, a row for each record. `separator` is the one that the file's name implies."""
    text, encoding_doubt = dialect.decoded(content, options.encoding)
    if declared := _DECLARATION.match(text):
        text, separator = text[declared.end() :], declared[1]
    if not text or text.isspace():
        raise BadInput("it is empty.")
    sample, named = _sample(text), options.separator or separator
    if requoted := dialect.double_quoted(text, sample, named):
        text, sample = requoted, _sample(requoted)
    found, doubt = dialect.Choice(named) if named else dialect.separator_of(sample)
    separator = found or next((sign for sign in "\t;|,\x1f" if sign not in text), "\t")
    if _escapes_quotes(sample, separator):
        text, sample = text.replace('\\"', '""'), sample.replace('\\"', '""')
    records = dialect.records(sample, separator)
    if _lacks_first_name(records):
        if separator == "\t" or sample.startswith('"'):  # as R writes a table with row names
            text = separator + text
        elif not options.separator:
            doubt = doubt or _SHORT_HEADER
    if f'{separator} "' in sample:
        text = _tight_quotes(text, separator)
    # The line break and empty line at the end come out as an empty record, unless a quote is left open.
    data = (text + ("\r\n\r\n" if text[-1] not in "\r\n" else "\r\n")).encode()
    del text
    strips = _strips(data, separator, _usual_width(records))
    doubts = {strip.column: doubt for strip in strips if doubt}
    if encoding_doubt:
        doubts |= {strip.column: encoding_doubt for strip in strips if not strip.values.dropna().str.isascii().all()}
    return Sheet(name, Grid(tuple(strips)), structure=Structure(untyped=True, separator=found, doubts=doubts))


def _sample(text: str) -> str:
    return next(_SAMPLE.finditer(text))[0][:60_000].replace("\0", "")


def _escapes_quotes(sample: str, separator: str) -> bool:
    """R and MySQL put a backslash before a quote inside quotes. Otherwise the field would end there."""
    edge = f"[^{re.escape(separator)}\\r\\n]"
    return re.search(rf'(?<!{edge})"[^"\r\n]*\\"(?!"){edge}', sample) is not None


def _lacks_first_name(records: list[list[str]]) -> bool:
    """Whether the first line is a header one field short of every record, and the records start with row names."""
    if len(records) < 3:
        return False
    header, *body = records[:-1] if len(records) > 50 else records  # a long sample may end inside a record
    names = [record[0] for record in body]
    if any(len(record) != len(header) + 1 for record in body) or len(set(names) - {""}) < len(names):
        return False
    if len(header) == 1:  # more often a title
        return names[:2] == ["1", "2"] and " " not in header[0]
    is_record = any(_NUMERAL.fullmatch(field) for field in body[0])
    return is_record and all(header) and all(record[-1].strip() for record in body)


def _tight_quotes(text: str, separator: str) -> str:
    """People type a space after the separator, but Arrow takes a field as quoted only if the quote comes first."""
    edge = f"[^{re.escape(separator)}\\r\\n]"
    return re.sub(f'(?<!{edge}) *+("(?:[^"]++|"")*+")(?!{edge})', r"\1", text)


def _usual_width(records: list[list[str]]) -> int:
    widths = Counter(map(len, records))
    return max(widths, key=lambda width: width * widths[width], default=1)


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
