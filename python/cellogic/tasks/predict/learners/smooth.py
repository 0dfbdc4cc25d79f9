"""Weighted sums: ridge on the inputs, on their logarithms, or on random waves that stand for a Gaussian kernel.

One decomposition gives the leave-one-out answers for every penalty, so tuning costs about one fit. Waves are used in
place of the kernel itself so that a saved model holds none of the user's rows.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Term
from cellogic.tasks.predict.learners.base import (
    MOST_DENSE_ROWS,
    Candidate,
    Examples,
    array,
    require,
    rounded,
    sharpness,
    softmax,
)
from cellogic.tasks.predict.learners.design import DESIGN, Design

SMOOTH = Term("smooth", DESIGN, [["<number>"]], [["<number>"]], ["<number>"], "<link>")

_PENALTIES = np.r_[1e-9, 1e-6, np.logspace(-4, 3.5, 16)]
_WAVES = 192  # each gives a sine and a cosine
_LARGEST_POWER = 340.0  # its exponential can still be squared


@dataclass(frozen=True, eq=False)
class Smooth:
    design: Design
    waves: Floats  # columns of the design by waves, of which there may be none
    weights: Floats
    offsets: Floats
    link: str = "identity"  # or "exp" or "softmax"

    def outputs(self, points: Floats) -> Floats:
        return linked(_basis(self.design.matrix(points), self.waves) @ self.weights + self.offsets, self.link)

    def as_chances(self, factor: float) -> Self:
        """The softmax of its scores times the factor."""
        return replace(self, weights=self.weights * factor, offsets=self.offsets * factor, link="softmax")

    def check(self, categorical: Mask, width: int) -> None:
        self.design.check(len(categorical))
        require(len(self.waves) == self.design.width and len(self.offsets) == width)
        require(self.weights.shape == (self.design.width + 2 * self.waves.shape[1], width))

    @property
    def term(self) -> Term:
        numbers = (self.waves.tolist(), self.weights.tolist(), self.offsets.tolist())
        return Term("smooth", self.design.term, *numbers, self.link)

    @classmethod
    def from_term(cls, term: Term) -> Self:
        design, waves, weights, offsets, link = term.args
        weighed = array(weights, 2) if weights else np.zeros((0, len(offsets)))
        return cls(Design.from_term(design), array(waves, 2), weighed, array(offsets), link)


def linked(scores: Floats, link: str) -> Floats:
    if link == "exp":
        return np.asarray(np.exp(scores.clip(max=_LARGEST_POWER)))
    return softmax(scores) if link == "softmax" else scores


def constant(examples: Examples) -> Candidate:
    """The trivial guess: the mean, or each class's share."""
    wanted = examples.wanted
    others = (wanted.sum(axis=0) - wanted[: examples.tested]) / max(len(wanted) - 1, 1)
    design = Design.learn(examples.points[:, :0], examples.categorical[:0])
    member = Smooth(design, np.zeros((0, 0)), np.zeros((0, wanted.shape[1])), wanted.mean(axis=0))
    return Candidate("the commonest value" if examples.classes else "the mean", member, others)


def linear(examples: Examples) -> Candidate:
    examples = examples.head(MOST_DENSE_ROWS)
    design = Design.learn(examples.points, examples.categorical)
    return _fitted("a linear model", examples, design, np.zeros((design.width, 0)))


def multiplicative(examples: Examples) -> Candidate | None:
    """For prices, sizes and amounts, whose inputs act as factors."""
    if examples.classes or examples.truth.min() <= 0:
        return None
    examples = examples.head(MOST_DENSE_ROWS)
    design = Design.learn(examples.points, examples.categorical, logarithms=True)
    member, held_out = ridge(design, np.zeros((design.width, 0)), examples.points, np.log(examples.wanted))
    # The exponential of a mean logarithm falls short of the mean.
    shortfall = np.log(examples.truth.sum() / linked(held_out, "exp").sum()).clip(0, 1)
    member = replace(member, offsets=member.offsets + shortfall, link="exp")
    return Candidate("a product of powers", member, linked(held_out[: examples.tested] + shortfall, "exp"))


def kernel(examples: Examples, straight: Smooth) -> Candidate:
    """Tries a few reaches, with the inputs alike and with each stretched by its weight in the linear model."""
    examples, design = examples.head(MOST_DENSE_ROWS), straight.design
    trial = examples.head(600)
    variances = design.matrix(trial.points).var(axis=0)
    directions = np.random.default_rng(0).normal(size=(design.width, _WAVES))
    pull = np.linalg.norm(straight.weights, axis=1)

    alike, weighted = np.ones(design.width), np.sqrt(pull / (pull.max() or 1) + 0.01)
    tried = [waves_of(directions, variances, *each) for each in ((alike, 1.0), (weighted, 0.8), (weighted, 0.35))]
    fits = [_fitted("a kernel model", trial, design, each) for each in tried]
    best = int(np.argmin([trial.loss(fit.held_out) for fit in fits]))
    return fits[best] if trial is examples else _fitted("a kernel model", examples, design, tried[best])


def waves_of(directions: Floats, variances: Floats, stretch: Floats, reach: float) -> Floats:
    """For a kernel that reaches so many deviations of the stretched inputs."""
    return rounded(directions * stretch[:, None] / (reach * np.sqrt(stretch**2 @ variances + 1e-12)))


def ridge(
    design: Design, waves: Floats, points: Floats, wanted: Floats, rehearsed: Floats | None = None
) -> tuple[Smooth, Floats]:
    """The model with the best penalty, and the other rows' answer for each row, or for its `rehearsed` form."""
    basis = _basis(design.matrix(points), waves)
    means, centers, rows = basis.mean(axis=0), wanted.mean(axis=0), len(basis)
    basis -= means
    is_wide = rows < basis.shape[1]
    strengths, vectors = np.linalg.eigh(basis @ basis.T if is_wide else basis.T @ basis)
    kept = strengths > 1e-11 * strengths.max(initial=1e-200)
    strengths, vectors = strengths[kept], vectors[:, kept]
    axes = vectors if is_wide else basis @ (vectors / np.sqrt(strengths))
    along = axes.T @ (wanted - centers)
    # With barely more rows than weights, an all but absent penalty wins only by luck.
    penalties = _PENALTIES if rows > len(strengths) + 3 else _PENALTIES[5:]
    shrinks = strengths[:, None] / (strengths[:, None] + penalties)
    freedoms = (1 - 1 / rows - np.square(axes) @ shrinks).clip(1e-12)

    def misses(penalty: int, first: int) -> Floats:
        fits = axes[:first] @ (shrinks[:, penalty, None] * along)
        return np.asarray((wanted[:first] - centers - fits) / freedoms[:first, penalty, None])

    best = min(range(len(penalties)), key=lambda penalty: np.square(misses(penalty, 3000)).sum())
    weights = basis.T @ (axes @ (along / (strengths + penalties[best])[:, None]))
    model = Smooth(design, waves, weights, centers - means @ weights)
    if rehearsed is None:
        return model, wanted - misses(best, rows)
    others = _basis(design.matrix(rehearsed), waves) - means
    leverages = (others @ (basis.T @ axes) * axes) @ (1 / (strengths + penalties[best])) + 1 / rows
    return model, centers + others @ weights - leverages[:, None] * misses(best, rows)


def _fitted(name: str, examples: Examples, design: Design, waves: Floats) -> Candidate:
    member, held_out = ridge(design, waves, examples.points, examples.wanted)
    if examples.classes:
        factor = sharpness(held_out, examples.wanted, np.geomspace(1, 40, 14))
        member, held_out = member.as_chances(factor), softmax(held_out * factor)
    return Candidate(name, member, held_out[: examples.tested])


def _basis(matrix: Floats, waves: Floats) -> Floats:
    if not waves.size:
        return matrix
    phases = (matrix @ waves).astype(np.float32)  # whose sines are many times faster
    height = 4 * np.sqrt(matrix.shape[1] / waves.shape[1])  # the waves outweigh the straight part
    return np.hstack([matrix, height * np.sin(phases).astype(float), height * np.cos(phases).astype(float)])
