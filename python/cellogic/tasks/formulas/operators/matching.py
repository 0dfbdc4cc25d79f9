"""Which cells of a range a key or a criterion picks.

Excel and LibreOffice differ on whether "007" is 7, or a blank is 0. So matching is done twice, strictly and loosely,
and where the two results differ the value is an error, so that no formula is written.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.arrays import Mask
from cellogic.tasks.formulas.cells import Cells

Codes = NDArray[np.int64]
Coding = Callable[[Cells], Codes]

BLANK = 1  # as the bits of a float, a number that no sheet holds
_MIXER = np.int64(0x2545F4914F6CDD1D)
_PATTERN = re.compile(r"[*?~]|^$|^(?i:true|false)$|^#[A-Z/0]+!?$|(?s:^.{256})")
_NUMERAL = re.compile(r"[$€£]?([-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)(%?)")
_MOMENT = re.compile(r"\d{1,4}(?:[-/:]\d{1,4}){1,2}")
_THRESHOLD = re.compile(r"([<>]=?)(-?\d+(?:\.\d+)?)")
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_STRICT: WeakKeyDictionary[Cells, Codes] = WeakKeyDictionary()
_LOOSE: WeakKeyDictionary[Cells, Codes] = WeakKeyDictionary()


def strict(cells: Cells) -> Codes:
    """A code for each cell, equal for cells of one type and value, whatever their letter case."""
    if cells not in _STRICT:
        codes = np.where(cells.blank, BLANK, (cells.numbers + 0.0).view(np.int64))
        if cells.texts is not None:
            which, texts = pd.factorize(cells.texts[cells.is_text])
            codes[cells.is_text] = np.array([hash(text.lower()) for text in texts], np.int64)[which]
        _STRICT[cells] = codes
    return _STRICT[cells]


def loose(cells: Cells) -> Codes:
    """Codes that are equal wherever some spreadsheet might take the cells to be."""
    if cells not in _LOOSE:
        numbers = np.where(cells.blank, 0.0, cells.numbers)
        codes = np.zeros(len(cells), np.int64)
        if cells.texts is not None:
            which, texts = pd.factorize(cells.texts[cells.is_text])
            readings = [_loose_reading(text) for text in texts]
            numbers[cells.is_text] = np.array([r if isinstance(r, float) else np.nan for r in readings])[which]
            codes[cells.is_text] = np.array([hash(reading) for reading in readings], np.int64)[which]
        # The last five bits of a float are beyond the digits that a spreadsheet compares.
        _LOOSE[cells] = np.where(np.isnan(numbers), codes, ((numbers + 0.0).view(np.int64) + 16) >> 5)
    return _LOOSE[cells]


def _loose_reading(text: str) -> float | str:
    folded = (text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold()
    if numeral := _NUMERAL.fullmatch(folded.strip()):
        return float(f"{float(numeral[1].replace(',', '')):.15g}") / (100 if numeral[2] else 1)
    if _MOMENT.fullmatch(folded):
        return "-".join(part.lstrip("0") for part in re.split("[-/:]", folded))
    return folded or 0.0


def combined(codes: Sequence[Codes]) -> Codes:
    """One code for each combination."""
    total = codes[0]
    for more in codes[1:]:
        total = (total ^ (total >> 31)) * _MIXER
        total = (total ^ (total >> 29)) * _MIXER + more
    return total


def first_places(wanted: Codes, among: Codes) -> Codes:
    """Where each code first stands among the others, or -1."""
    firsts = np.flatnonzero(~pd.Index(among).duplicated())
    places: Codes = np.append(firsts, -1)[pd.Index(among[firsts]).get_indexer(pd.Index(wanted))]
    return places


def is_unsafe(keys: Cells, among: Cells, as_criteria: bool = False) -> Mask:
    """The keys that stand for more than themselves: wildcards, comparisons, and text that may be read as a date."""
    unsafe = keys.is_error.copy()
    if keys.texts is not None:
        which, texts = pd.factorize(keys.texts[keys.is_text])
        has_numbers = bool(among.is_number.any())
        flags = [
            bool(_PATTERN.search(text)) or (as_criteria and text[0] in "<>=") or (has_numbers and _has_digit(text))
            for text in texts
        ]
        unsafe[keys.is_text] = np.array(flags, bool)[which]
    return unsafe


def _has_digit(text: str) -> bool:
    return text[0].isdigit() or (text[-1].isdigit() and any(mark in text for mark in " -/"))


def passing(cells: Cells, criterion: object) -> Mask | None:
    """The cells that pass a test: ">5" and its like, "" for a blank, or "<>" for any other. None if it is no test."""
    if not isinstance(criterion, str):
        return None
    if threshold := _THRESHOLD.fullmatch(criterion):
        passed: Mask = _COMPARISONS[threshold[1]](cells.numbers, float(threshold[2]))
        return passed
    if criterion == "":
        return cells.blank if cells.texts is None else cells.blank | (cells.texts == "")
    return ~cells.blank if criterion == "<>" else None


def where_sure(compute: Callable[[Coding], Cells], unsafe: Mask) -> Cells:
    """The result, with an error wherever strict and loose matching differ."""
    one, other = compute(strict), compute(loose)
    same = (one.numbers == other.numbers) | (one.blank & other.blank)
    if one.texts is not None:
        same |= one.is_text & (one.texts == other.every_text)
    return one.where(same & ~unsafe, errors(len(one)))


def errors(count: int) -> Cells:
    return Cells.of_numbers(np.full(count, np.nan))
