"""How many bits it would take to guess some cells without a formula: what a formula earns by giving them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats
from cellogic.tasks.formulas.cells import ENDLESS, Cells, decimals

_ENOUGH = 100  # distinct values, past which more prove nothing new
_MOST_BITS_A_VALUE = 20.0
_BITS_A_TEXT = 7.0


def value_codes(cells: Cells) -> NDArray[np.intp]:
    """Equal cells get the same code, counting from 0."""
    numbers = np.where(cells.is_number, cells.numbers.round(ENDLESS), np.inf)
    codes: NDArray[np.intp] = pd.factorize(
        numbers if cells.texts is None else np.where(cells.is_text, cells.texts, numbers)
    )[0]
    return codes


def surprise(cells: Cells) -> float:
    """What the distinct values cost, and what their order costs. A column of nearly one value is no surprise."""
    codes = value_codes(cells)
    counts = np.bincount(codes)
    if len(counts) < 2 or len(codes) - counts.max() < 2:
        return 0.0
    numbers = np.unique(cells.numbers[cells.is_number & (cells.numbers != 0)].round(ENDLESS))
    texts = len(counts) - len(numbers) - bool((cells.numbers == 0).any())
    novelty = _number_bits(numbers) + _BITS_A_TEXT * min(max(texts - 1, 0), _ENOUGH)
    return novelty + _order_bits(codes, counts)


def _number_bits(numbers: Floats) -> float:
    """Each lies among the others, on the grid that they share. The first could have been anything."""
    if len(numbers) < 2:
        return 0.0
    numbers = numbers[:: -(-len(numbers) // _ENOUGH)]
    places = decimals(numbers)
    scaled = np.rint(numbers * 10.0 ** places.max())
    step = 10.0**-places
    if places.max() < ENDLESS and np.abs(scaled).max() < 2**62:
        step = np.maximum(step / 2, np.gcd.reduce(scaled.astype(np.int64)) * 10.0 ** -places.max())
    # One large value must not make the small ones look hard to guess.
    spread = np.minimum(numbers[-1] - numbers[0], 4 * np.abs(numbers))
    # Which values there are, not their order: that is paid for apart.
    each = np.log2(np.maximum(spread / step, 1) + 1) - np.log2(np.arange(1, len(numbers) + 1))
    return float(np.clip(each, 0, _MOST_BITS_A_VALUE).sum())


def _order_bits(codes: NDArray[np.intp], counts: NDArray[np.intp]) -> float:
    """The cheaper of guessing each cell and guessing where the value changes, as in a sorted column."""
    shuffled = float(_log_factorial(np.array([len(codes)])).sum() - _log_factorial(counts).sum())
    changes = int(np.count_nonzero(np.diff(codes)))
    lengths = _log_factorial(np.array([len(codes) - 1, changes, len(codes) - 1 - changes]))
    return min(shuffled, float(lengths[0] - lengths[1] - lengths[2] + changes * np.log2(len(counts) - 1)))


def _log_factorial(counts: NDArray[np.intp]) -> Floats:
    n = np.maximum(counts, 1).astype(float)
    bits: Floats = (n * np.log(n) - n + np.log(2 * np.pi * n) / 2 + 1 / (12 * n)) / np.log(2)  # Stirling
    return bits
