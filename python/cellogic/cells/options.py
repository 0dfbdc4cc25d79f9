"""What a user can say about a file where the file itself is ambiguous."""

from dataclasses import dataclass
from typing import Literal

from cellogic.cells.errors import BadInput

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `cellogic.read`. None leaves the choice to the reader."""

    ranges: tuple[str, ...] = ()  # addresses such as "sales!B4:F90", each a table
    header: bool | None = None
    dayfirst: bool | None = None
    decimal: Literal[".", ","] | None = None
    separator: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        ranges: object = self.ranges or ()
        ranges = (ranges,) if isinstance(ranges, str) else ranges
        if not isinstance(ranges, list | tuple) or not all(isinstance(cells, str) for cells in ranges):
            raise BadInput(f"ranges takes addresses such as 'sales!B4:F90', not {ranges!r}.")
        object.__setattr__(self, "ranges", tuple(ranges))
        for name in ("header", "dayfirst"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise BadInput(f"{name} is True or False, not {value!r}.")
        if self.decimal not in (None, ".", ","):
            raise BadInput(f"decimal is '.' or ',', not {self.decimal!r}.")
        if self.separator is not None:
            sign = _SEPARATOR_NAMES.get(str(self.separator).lower(), str(self.separator))
            if len(sign) != 1 or not sign.isascii() or sign in '"\r\n\0':
                raise BadInput(f"separator is one ASCII character, such as ';', or 'tab', not {self.separator!r}.")
            object.__setattr__(self, "separator", sign)
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, TypeError, ValueError):
                raise BadInput(f"{self.encoding!r} is not an encoding. Try utf-8, utf-16 or cp1252.") from None
