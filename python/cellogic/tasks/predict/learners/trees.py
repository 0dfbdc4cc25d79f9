"""Decision trees as flat arrays, whichever library grew them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import Integers, array, require, rounded
from cellogic.tasks.predict.learners.design import DESIGN, Design
from cellogic.tasks.predict.learners.smooth import linked

_INTEGERS = ["<integer>"]
TREES = Term("trees", [DESIGN], *[_INTEGERS] * 5, ["<number>"], [_INTEGERS], [["<number>"]], ["<number>"], "<joining>")

GAP_RIGHT, GAP_LEFT = -1, -2
_CODES = 8192
_MANY_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Trees:
    """A node is a split's number or, below zero, the complement of a leaf's. Children come after their parent.

    The leaves that a row reaches are laid end to end, cut into rows as long as `offsets`, and summed. With the
    link "median" there is an offset for each tree, and the middle one of their answers is taken.
    """

    design: Design | None  # what the splits read, if not the points themselves
    roots: Integers
    features: Integers
    lefts: Integers
    rights: Integers
    rules: Integers  # GAP_LEFT or GAP_RIGHT for a threshold, or else the number of the set of codes that go left
    thresholds: Floats  # up to which a value goes left
    sets: tuple[tuple[int, ...], ...]
    leaves: Floats
    offsets: Floats
    link: str

    def outputs(self, points: Floats) -> Floats:
        matrix = self.design.matrix(points).astype(np.float32).astype(float) if self.design else points
        sums = self._by_split(matrix) if len(matrix) >= _MANY_ROWS else self._by_level(matrix)
        if self.link == "median":
            return np.asarray(np.median(sums + self.offsets, axis=1, keepdims=True))
        return linked(sums + self.offsets, self.link)

    def as_chances(self, factor: float) -> Self:
        """The softmax of its scores times the factor."""
        return replace(self, leaves=rounded(self.leaves * factor), offsets=self.offsets * factor, link="softmax")

    @cached_property
    def _members(self) -> Mask:
        """Whether each code is in each set. The last code is in none, and stands for all higher ones."""
        members = np.zeros((len(self.sets), max((max(codes, default=0) for codes in self.sets), default=0) + 2), bool)
        for number, codes in enumerate(self.sets):
            members[number, list(codes)] = True
        return members

    def _codes(self, values: Floats) -> Integers:
        return np.asarray(np.fmin(values.clip(0), self._members.shape[1] - 1), np.int64)

    def _by_level(self, matrix: Floats) -> Floats:
        """All trees go down a level at a time, which takes few calls."""
        nodes = np.tile(self.roots, len(matrix))
        moving = np.flatnonzero(nodes >= 0)
        while len(moving):
            at = nodes[moving]
            values, rules = matrix[moving // len(self.roots), self.features[at]], self.rules[at]
            left = (values <= self.thresholds[at]) | ((rules == GAP_LEFT) & np.isnan(values))
            if (coded := rules >= 0).any():
                left[coded] = self._members[rules[coded], self._codes(values[coded])]
            nodes[moving] = reached = np.where(left, self.lefts[at], self.rights[at])
            moving = moving[reached >= 0]
        rounds = len(self.roots) * self.leaves.shape[1] // len(self.offsets)
        sums: Floats = self.leaves[~nodes].reshape(len(matrix), rounds, len(self.offsets)).sum(axis=1)
        return sums

    def _by_split(self, matrix: Floats) -> Floats:
        """Each split compares a whole column, from the leaves up, which on many rows beats looking nodes up."""
        columns, width = np.ascontiguousarray(matrix.T), self.leaves.shape[1]
        coded = {
            feature: self._codes(columns[feature]) for feature in np.unique(self.features[self.rules >= 0]).tolist()
        }
        parts = (self.features, self.rules, self.thresholds, self.lefts, self.rights)
        splits = list(zip(*(part.tolist() for part in parts), strict=True))

        def reached(node: int) -> Any:
            if node < 0:
                return np.uint16(~node & 0xFFFF)  # enough, since a tree's leaves lie together
            feature, rule, threshold, left, right = splits[node]
            if rule >= 0:
                test = self._members[rule].take(coded[feature])
            elif rule == GAP_LEFT:
                test, left, right = columns[feature] > threshold, right, left
            else:
                test = columns[feature] <= threshold
            otherwise = reached(right)
            return otherwise + test * np.subtract(reached(left), otherwise)

        sums = np.zeros((len(self.offsets) // width, len(matrix), width))
        for number, root in enumerate(self.roots.tolist()):
            first = root
            while first >= 0:
                first = splits[first][3]
            steps = np.subtract(reached(root), reached(first)).astype(np.int16)
            sums[number % len(sums)] += self.leaves.take(steps.astype(np.intp) + ~first, axis=0)
        return np.hstack(list(sums))

    def check(self, categorical: Mask, width: int) -> None:
        if self.design:
            self.design.check(len(categorical))
        if self.link == "median":
            require(width == 1 and self.leaves.shape[1:] == (1,) and (width := len(self.roots)) > 0)
        splits, features = len(self.features), self.design.width if self.design else len(categorical)
        require({len(self.lefts), len(self.rights), len(self.rules), len(self.thresholds)} == {splits})
        require(len(self.offsets) == width and self.leaves.ndim == 2 and self.leaves.shape[1] in (1, width))
        require(len(self.roots) * self.leaves.shape[1] % width == 0)
        require(bool(((self.features >= 0) & (self.features < features) & (self.rules < len(self.sets))).all()))
        require(all(0 <= code < _CODES for codes in self.sets for code in codes))
        nodes = np.sort(np.concatenate([self.roots, self.lefts, self.rights]))
        require(np.array_equal(nodes, np.arange(-len(self.leaves), splits)))  # each is reached in one way
        require(all(((side < 0) | (side > np.arange(splits))).all() for side in (self.lefts, self.rights)))

    @property
    def term(self) -> Term:
        nodes = (self.roots, self.features, self.lefts, self.rights, self.rules, self.thresholds)
        rest = (list(map(list, self.sets)), self.leaves.tolist(), self.offsets.tolist(), self.link)
        return Term("trees", [self.design.term] if self.design else [], *(part.tolist() for part in nodes), *rest)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        designs, *nodes, thresholds, sets, leaves, offsets, link = term.args
        roots, features, lefts, rights, rules = (array(part).astype(np.int64) for part in nodes)
        design, codes = Design.from_term(designs[0]) if designs else None, tuple(map(tuple, sets))
        numbers = (array(thresholds), codes, array(leaves, 2), array(offsets))
        return cls(design, roots, features, lefts, rights, rules, *numbers, link)
