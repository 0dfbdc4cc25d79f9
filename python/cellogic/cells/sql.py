"""Names and values as SQL that SQLite and DuckDB read alike."""

import datetime
import math


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, int | float):
        return repr(value) if abs(value) != math.inf else f"{'-' if value < 0 else ''}9e999"
    return "'" + str(value).replace("'", "''") + "'"
