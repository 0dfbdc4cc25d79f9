"""One column as numbers: centered, of comparable spread, and NaN at a gap."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput
from cellogic.cells.measures import amounts, labels
from cellogic.cells.table import Column
from cellogic.engines import Term

_FARTHEST = 5.0  # spreads from the center: one wild value must not own a cluster
_MOST_CATEGORIES = 24
_MOST_WORDS = 400
_MOST_TOPICS = 8
_TEXTS_READ = 3000
_WORD_BREAK = r"[\s!-/:-@\[-`{-~]+"


@dataclass(frozen=True)
class Quantity:
    """A number or a moment. With a `bend`, values that far beyond `origin` count by their logarithm."""

    column: str
    unit: str
    origin: float
    bend: float
    center: float
    spread: float

    @property
    def width(self) -> int:
        return 1

    @classmethod
    def learn(cls, column: str, unit: str, values: Floats) -> Self | None:
        values = values[np.isfinite(values)]
        low, high = np.quantile(values, [0.005, 0.995], method="nearest")
        if low == high:
            low, high = values.min(), values.max()
        if low == high:
            return None
        values = values.clip(low, high)
        origin = float(low if low < 0 else 0)
        bend = _bend(values[:: len(values) // 5000 + 1] - origin) if unit != "days" else 0.0
        line = _bent(values, origin, bend)
        # A column that is nearly always the same has a tiny deviation, which would blow up its exceptions.
        return cls(column, unit, origin, bend, float(line.mean()), float(max(line.std(), np.ptp(line) / 5)))

    def points(self, column: Column) -> Floats:
        unit, values = amounts(column)
        if column.values.notna().any() and (unit != self.unit or np.isnan(values).all()):
            wanted = {"days": "dates", "seconds": "times"}.get(self.unit, "numbers")
            raise BadInput(f"Column {column.name!r} must hold {wanted}, as it did when the clusters were learned.")
        line = (_bent(values, self.origin, self.bend) - self.center) / self.spread
        return line.clip(-_FARTHEST, _FARTHEST)[:, None]

    @property
    def term(self) -> Term:
        return Term("quantity", self.column, self.unit, self.origin, self.bend, self.center, self.spread)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        feature = cls(*term.args)
        if not feature.spread > 0:
            raise BadInput(f"the spread of column {feature.column!r} is not above zero.")
        return feature


def _bent(values: Floats, origin: float, bend: float) -> Floats:
    return np.arcsinh((values - origin) / bend) if bend else values


def _bend(values: Floats) -> float:
    """The mildest bend that takes away a long upper tail, or 0 where there is none."""

    def skew(line: Floats) -> float:
        off = (line - line.mean()) / (line.std() or 1)
        return float((off * off * off).mean())

    if len(values) < 8 or (values > values.min()).mean() < 0.7 or skew(values) < 1:
        return 0.0
    middle = float(np.median(values))
    return next((b for b in (middle * 2, middle) if skew(np.arcsinh(values / b)) < 0.3), middle / 4)


@dataclass(frozen=True)
class Categories:
    """One feature for each common value. A rare or new value is as far from each as from the others."""

    column: str
    values: tuple[str, ...]
    shares: tuple[float, ...]

    @property
    def width(self) -> int:
        return len(self.values)

    @classmethod
    def learn(cls, column: str, texts: "pd.Series[Any]", keep_single: bool) -> Self | None:
        counts = texts.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        common = counts[counts >= (1 if keep_single or len(texts) <= 4 else 2)].head(_MOST_CATEGORIES)
        if not len(common):
            return None
        # A column with one value is a tick, and its blanks mean "no".
        total = len(texts) if len(counts) == 1 else counts.sum()
        return cls(column, tuple(common.index), tuple((common / total).tolist()))

    def points(self, column: Column) -> Floats:
        texts = labels(column)
        codes = pd.Index(self.values).get_indexer(pd.Index(texts))
        points: Floats = (codes[:, None] == np.arange(len(self.values))) - np.array(self.shares)
        if len(self.values) > 1:
            points[texts.isna().to_numpy()] = np.nan
        return points

    @property
    def term(self) -> Term:
        return Term("categories", self.column, list(self.values), list(self.shares))

    @classmethod
    def from_term(cls, term: Term) -> Self:
        column, values, shares = term.args
        if not 0 < len(set(values)) == len(values) == len(shares):
            raise BadInput(f"the categories of column {column!r} do not match their shares.")
        return cls(column, tuple(values), tuple(shares))


@dataclass(frozen=True)
class Words:
    """Free text as its main topics: the leading directions of its words, weighted by rarity."""

    column: str
    words: tuple[str, ...]
    topics: tuple[tuple[float, ...], ...]  # a row for each word, and last the center

    @property
    def width(self) -> int:
        return len(self.topics[0])

    @classmethod
    def learn(cls, column: str, texts: "pd.Series[Any]") -> Self | None:
        read = texts.dropna()
        read = read.iloc[:: len(read) // _TEXTS_READ + 1]
        counts = Counter(word for text in _split(read).to_pylist() for word in sorted(set(text)))
        telling = [(w, n) for w, n in counts.most_common() if w and not w.isdigit() and 2 <= n < 0.9 * len(read)]
        if not telling:
            return None
        words, seen = zip(*telling[:_MOST_WORDS], strict=True)
        rarity = np.log(len(read) / np.array(seen)) ** 0.5
        bags = _weighted_sums(read, words, np.diag(rarity))
        center = bags.mean(axis=0)
        variances, directions = np.linalg.eigh((bags - center).T @ (bags - center) / len(bags))
        if variances[-1] < 1e-9:
            return None
        leading = directions[:, ::-1][:, :_MOST_TOPICS] / np.sqrt(variances[-1])
        topics = np.vstack([rarity[:, None] * leading, center @ leading]).round(5)
        return cls(column, words, tuple(map(tuple, topics.tolist())))

    def points(self, column: Column) -> Floats:
        texts, topics = labels(column), np.array(self.topics)
        points: Floats = _weighted_sums(texts, self.words, topics[:-1]) - topics[-1]
        points[texts.isna().to_numpy()] = np.nan
        return points

    @property
    def term(self) -> Term:
        return Term("words", self.column, list(self.words), [list(row) for row in self.topics])

    @classmethod
    def from_term(cls, term: Term) -> Self:
        column, words, topics = term.args
        if not len(set(words)) == len(words) == len(topics) - 1 or len(set(map(len, topics))) != 1:
            raise BadInput(f"the words of column {column!r} do not match their topics.")
        return cls(column, tuple(words), tuple(map(tuple, topics)))


Feature = Quantity | Categories | Words


def _split(texts: "pd.Series[Any]") -> Any:
    """An Arrow array with each text's list of words."""
    cells = pa.array(texts.fillna("").tolist(), pa.large_string())
    return pc.split_pattern_regex(cells, _WORD_BREAK)


def _weighted_sums(texts: "pd.Series[Any]", words: tuple[str, ...], vectors: Floats) -> Floats:
    """For each text, the vectors of its known words, summed and divided by the root of their number."""
    tokens = _split(texts)
    codes = pc.index_in(tokens.flatten(), pa.array(words, pa.large_string())).fill_null(-1).to_numpy()
    pairs = pc.list_parent_indices(tokens).to_numpy() * len(words) + codes
    rows, codes = np.divmod(pd.unique(pairs[codes >= 0]), len(words))
    sums = np.column_stack([np.bincount(rows, vector[codes], len(texts)) for vector in vectors.T])
    scaled: Floats = sums / np.sqrt(np.bincount(rows, minlength=len(texts)).clip(1))[:, None]
    return scaled
