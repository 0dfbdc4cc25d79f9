"""What a user can say about a file where the file itself is ambiguous."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `cellogic.read`. None leaves the choice to the reader."""

    ranges: tuple[str, ...] = ()  # addresses such as "sales!B4:F90", each a table
    header: bool | None = None
    dayfirst: bool | None = None
    decimal: Literal[".", ","] | None = None
    separator: str | None = None
    encoding: str | None = None
