"""A file as it was read."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from cellogic.cells.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Source:
    """What a writer needs in order to change only what a task touched."""

    paths: tuple[Path, ...]  # every file that was read; none for standard input
    sheets: tuple[Sheet, ...]
    package: bytes | None = None  # the whole file, if it is an .xlsx or .xlsm

    def formulas_read(self, sheet: str, columns: Collection[int]) -> bool:
        """Whether a change to these columns may outdate a formula's saved value."""
        if not any(other.structure.formulas for other in self.sheets):
            return False
        from cellogic.files import dependence, xlsx_package

        return self.package is None or dependence.formulas_read(xlsx_package.Package(self.package), sheet, columns)
