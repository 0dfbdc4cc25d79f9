"""What a cell can hold. A blank cell is None."""

import datetime
from dataclasses import dataclass

LONGEST_TEXT = 32_767  # characters, in a cell of Excel


@dataclass(frozen=True)
class CellError:
    """An error that a spreadsheet shows, such as #DIV/0!. It is neither text nor a number."""

    code: str

    def __str__(self) -> str:
        return self.code


Value = str | int | float | bool | datetime.date | datetime.datetime | datetime.time | datetime.timedelta | CellError
