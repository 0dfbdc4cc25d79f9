"""The apostrophe that stops a spreadsheet from running text in a CSV file.

Text that already has apostrophes before such a start gets one more, so that taking one off is always right.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

_NUMBER_OR_PHONE = r"[-\d\s().,'/%$€£¥]*(?:(?<=\d)[eE][-+]?\d+)?\Z"
_WOULD_RUN = re.compile(rf"'*[ \t\r\n]*(?:[=@]|[-+](?!{_NUMBER_OR_PHONE}))")


def guarded(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """
    >>> guarded(pd.Series(["=A1", "-5", "+47 22 33", "-A1", "'=A1", "'tis"])).tolist()
    ["'=A1", '-5', '+47 22 33', "'-A1", "''=A1", "'tis"]
    """
    return _edited(cells, tuple("=@+-' \t\r\n"), lambda text: "'" + text)


def unguarded(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """
    >>> unguarded(pd.Series(["'=A1", "''=A1", "'tis"])).tolist()
    ['=A1', "'=A1", "'tis"]
    """
    return _edited(cells, ("'",), lambda text: text[1:])


def _edited(cells: "pd.Series[Any]", starts: tuple[str, ...], edit: Callable[[str], str]) -> "pd.Series[Any]":
    if isinstance(cells.dtype, pd.StringDtype):
        suspect = cells.str.startswith(starts, na=False).to_numpy(bool)
    else:
        suspect = np.fromiter((isinstance(c, str) and c.startswith(starts) for c in cells.tolist()), bool, len(cells))
    if not suspect.any():
        return cells
    edited = cells.copy()
    edited.iloc[np.flatnonzero(suspect)] = [edit(t) if _WOULD_RUN.match(t) else t for t in cells[suspect].tolist()]
    return edited
