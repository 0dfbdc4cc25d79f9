"""Some rows of a band, with what is known of each input there."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.expressions import cell, evaluate

_MOST_CATEGORIES = 12
_MOST_WORDS = 6
_WORD = re.compile(r"[a-z]{3,}")
_LONGEST_CATEGORY = 60  # characters


class Sample:
    def __init__(self, places: Lines, inputs: Sequence[Vector]) -> None:
        self.places, self.inputs = places, inputs
        self._cells: dict[tuple[Vector, int], Cells] = {}
        self._marks: dict[Vector, list[tuple[Term, Mask]]] = {}

    def cells(self, vector: Vector, shift: int = 0) -> Cells:
        if (vector, shift) not in self._cells:
            self._cells[vector, shift] = vector.at(self.places + shift)
        return self._cells[vector, shift]

    @cached_property
    def numeric(self) -> list[Vector]:
        return [v for v in self.inputs if self.cells(v).is_number.sum() > self.cells(v).is_text.sum()]

    def sizes(self, vector: Vector) -> Floats:
        """What a comparison with a number sees."""
        return np.where(self.cells(vector).is_text, np.inf, self.cells(vector).operands)

    def marks(self, vector: Vector) -> list[tuple[Term, Mask]]:
        """The tests of one input that need no threshold, and where each holds."""
        if vector not in self._marks:
            self._marks[vector] = list(self._all_marks(vector))
        return self._marks[vector]

    def _all_marks(self, vector: Vector) -> Iterator[tuple[Term, Mask]]:
        cells, own = self.cells(vector), cell(vector)
        if cells.blank.any():
            yield Term("equal", own, ""), cells.blank
        if (cells.numbers == 0).any():
            yield Term("equal", own, 0.0), cells.operands == 0
        if cells.is_text.any() and cells.is_number.any():
            yield Term("is_number", own), cells.is_number
        if cells.is_text.any():
            codes, texts = pd.factorize(cells.every_text)
            counts = np.bincount(codes[codes >= 0])
            lowered = np.array([*(text.lower() for text in texts), None], object)
            for code in np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]:
                if (counts[code] > 1 or len(texts) <= 4) and len(texts[code]) <= _LONGEST_CATEGORY:
                    yield Term("equal", own, texts[code]), (lowered == lowered[code])[codes]
            if len(texts) > _MOST_CATEGORIES:
                for word in _common_words(lowered[:-1]):
                    yield (
                        Term("contains", own, word),
                        np.array([word in text for text in lowered[:-1]] + [False])[codes],
                    )
        if cells.dates is None and len(numbers := np.unique(cells.numbers[cells.is_number])) <= _MOST_CATEGORIES:
            yield from ((Term("equal", own, n), cells.numbers == n) for n in numbers.tolist() if n and n % 1 == 0)
        if cells.dates is not None:
            yield Term("is_weekend", own), evaluate(Term("is_weekend", own), self.places).numbers == 1
        before = self.cells(vector, -1)
        repeats = (cells.numbers == before.numbers) | (cells.is_text & (cells.every_text == before.every_text))
        if repeats.mean() > 0.15:
            yield Term("equal", own, cell(vector, -1)), repeats


def _common_words(texts: Iterable[str]) -> list[str]:
    counts = Counter(word for text in texts for word in dict.fromkeys(_WORD.findall(text[:200])))
    return [word for word, count in counts.most_common(_MOST_WORDS) if count > 3]
