"""What the readers of numbers and dates share: their result, and cheap looks at a column of text."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.arrays import Mask

ERROR_CODES = frozenset(
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#GETTING_DATA"]
)
_GAPS = ["NA", "N/A", "n.a.", "NaN", "NaT", "<NA>", "null", "(null)", "None", "nil", "missing", "\\N", "#NV", "k.A."]
_GAPS += ["-", "--", "---", "–", "—", ".", "..", "...", "…", "?"]
# These are gaps among numbers, dates and booleans only: among text they are text.
GAP_WORDS = frozenset(form for word in _GAPS for form in (word, word.lower(), word.upper(), word.title()))

BOOLEANS = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], True),
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], False),
}


@dataclass(frozen=True)
class Conventions:
    """How numbers and dates are written, as far as that is known."""

    decimal: str | None = None
    dayfirst: bool | None = None


@dataclass(frozen=True)
class Reading:
    """A column's texts read as one type."""

    values: "pd.Series[Any]"  # meaningless where a text does not fit
    fits: Mask
    shown: Conventions = Conventions()
    doubt: str | None = None  # the rest of a sentence that begins with the column's name


def sample(texts: pa.Array, size: int = 40) -> list[str]:
    """Texts from all along a column, by which most readings are ruled out before any pass over it."""
    few = texts if len(texts) <= size else texts.take(np.linspace(0, len(texts) - 1, size).astype(int))
    found: list[str] = few.to_pylist()
    return found


def matches(texts: pa.Array, pattern: str) -> Mask:
    """Where the pattern is found. It must mean the same to Python and to RE2."""
    if len(texts) < 200:  # Arrow compiles the pattern anew on each call
        search = re.compile(pattern, re.ASCII).search
        return np.array([search(text) is not None for text in texts.to_pylist()], bool)
    return as_mask(pc.match_substring_regex(texts, pattern))


def mostly(few: list[str], pattern: str) -> bool:
    search = re.compile(pattern, re.ASCII).search
    return 2 * sum(search(text) is not None for text in few) >= len(few)


def as_mask(flags: pa.Array) -> Mask:
    mask: Mask = flags.to_numpy(zero_copy_only=False)
    return mask


def header_words(name: str) -> list[str]:
    """
    >>> header_words("customerZIP_code2")
    ['customer', 'zip', 'code']
    """
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
