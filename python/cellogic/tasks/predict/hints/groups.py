"""Rows that are alike miss a line alike. The groups are found among all rows, so a few labels can correct each."""

import warnings
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.engines import Term
from cellogic.tasks.predict.hints.design import Input, matrix_of
from cellogic.tasks.predict.learners.base import array, require, softmax

GROUPS = Term("groups", ["<line input>"], [["<number>"]], ["<number>"], "<number>")

_MOST_GROUPS, _ROWS_PER_GROUP, _SMALLEST = 16, 8, 3
_MOST_ROWS = 2000
_FEWEST_LABELS = 5
_BLUR = 0.3  # of a group's edge, in squared deviations an input
_PENALTY = 4.0  # on the groups' corrections
_MOST_PULL = 0.2


@dataclass(frozen=True, eq=False)
class Groups:
    inputs: tuple[Input, ...]
    centers: Floats
    shifts: Floats
    pull: float = 0.0  # the share of a guess that is its group's mean guess, which is part of the shift

    @classmethod
    def find(cls, inputs: Sequence[Input], points: Floats) -> Self | None:
        from scipy.cluster.vq import kmeans2

        matrix = matrix_of(inputs, points[:: len(points) // _MOST_ROWS + 1])[:, :-1]
        distinct = np.random.default_rng(0).permutation(np.unique(matrix, axis=0)) if inputs else matrix[:0]
        if (count := min(_MOST_GROUPS, len(matrix) // _ROWS_PER_GROUP, len(distinct))) < _SMALLEST:
            return None
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty group is dropped below
            centers, members = kmeans2(matrix, distinct[:count], minit="matrix")
        centers = centers[np.bincount(members, minlength=count) >= _SMALLEST]
        return cls(tuple(inputs), centers, np.zeros(len(centers))) if len(centers) > 1 else None

    def shares(self, points: Floats) -> Floats:
        """How much each row belongs to each group."""
        nearness = 2 * matrix_of(self.inputs, points)[:, :-1] @ self.centers.T - (self.centers**2).sum(axis=1)
        return softmax(nearness / (_BLUR * len(self.inputs)))

    def corrected(self, points: Floats, guesses: Floats) -> Floats:
        return (1 - self.pull) * guesses + self.shares(points) @ self.shifts

    def fitted(self, sample: tuple[Floats, Floats], labelled: tuple[Floats, Floats], labels: Floats) -> Self | None:
        """From the points and the line's guesses of many rows, and of the labelled ones. An exact line stays exact."""
        if len(labels) < _FEWEST_LABELS or not labels.var():
            return None
        shares = self.shares(sample[0])
        pull = _MOST_PULL * min(1.0, 3 * float((labels - labelled[1]).var() / labels.var()))
        own = replace(self, shifts=pull * (sample[1] @ shares) / shares.sum(axis=0).clip(1e-9), pull=pull)
        usual, basis = shares.mean(axis=0), self.shares(labelled[0]) - shares.mean(axis=0)
        penalty = (_PENALTY * shares.var(axis=0).sum() + 1e-9) * np.eye(len(usual))
        more = np.linalg.solve(basis.T @ basis + penalty, basis.T @ (labels - own.corrected(*labelled)))
        return replace(own, shifts=own.shifts + more - usual @ more)

    def term(self) -> Term:
        inputs = [Term("input", *astuple(one)) for one in self.inputs]
        return Term("groups", inputs, self.centers.tolist(), self.shifts.tolist(), self.pull)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        inputs, centers, shifts, pull = term.args
        own = cls(tuple(Input(*one.args) for one in inputs), array(centers, 2), array(shifts), pull)
        require(own.centers.size > 0 and own.centers.shape == (len(shifts), len(inputs)) and 0 <= pull <= 1)
        require(all(one.scale > 0 and one.form != "log" for one in own.inputs))
        return own
