"""How large an input may be. Each limit is checked before the memory for it is spent."""

from cellogic.cells.address import MAX_COLUMN
from cellogic.cells.errors import BadInput

MAX_BYTES = 2 * 1024**3  # of a file, and of a workbook once unpacked
MAX_PART_BYTES = 256 * 1024**2  # of a workbook's part that is parsed whole: all but sheets and shared text
MAX_ROW_BYTES = 32 * 1024**2  # of the markup of one row
MAX_CELLS = 100_000_000  # in one file
MAX_COLUMNS = MAX_COLUMN


def check_bytes(size: int, what: str = "it", limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise BadInput(f"{what} takes {size / 1024**2:,.0f} MB, and the limit is {limit / 1024**2:,.0f} MB. Split it.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise BadInput(f"it has more than {MAX_CELLS:,} cells, which is the limit. Split it.")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise BadInput(f"it has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Split it.")
