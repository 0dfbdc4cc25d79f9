"""Draws lines from the posterior: exactly given the labels, then by sequential Monte Carlo given the hints."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.predict.hints.priors import Priors

_STAGES = 30
_MOVES = 3

Scorer = Callable[[Floats, Floats], Floats]  # from lines and their noises to the hints' log likelihoods


@dataclass(frozen=True, eq=False)
class Gaussians:
    """For each draw, the posterior under its own prior and scale."""

    centers: Floats  # the weights, then the intercept
    roots: Floats  # square roots of their covariances
    noises: Floats  # standard deviations

    def at(self, chosen: Lines) -> "Gaussians":
        return Gaussians(self.centers[chosen], self.roots[chosen], self.noises[chosen])

    def deviations(self, rng: np.random.Generator) -> Floats:
        return (self.roots @ rng.standard_normal((*self.centers.shape, 1)))[..., 0]


def given_labels(
    priors: Priors, matrix: Floats, labels: Floats, trusts: Floats, count: int, rng: np.random.Generator
) -> tuple[Gaussians, float]:
    """Also the log evidence. The intercept and the scale of the standardized labels are integrated out."""
    width, total = matrix.shape[1], trusts.sum()
    middle, level = trusts @ matrix / total, trusts @ labels / total
    rows, targets = (matrix - middle) * np.sqrt(trusts)[:, None], (labels - level) * np.sqrt(trusts)
    factors = priors.roots.transpose(0, 2, 1)
    gains = factors @ (rows.T @ rows) @ priors.roots / priors.noises[:, None, None]
    inner = np.linalg.cholesky(gains + np.eye(width) * (1 + 1e-12 * gains.max(axis=(1, 2), keepdims=True, initial=0)))
    roots = np.linalg.solve(inner, factors).transpose(0, 2, 1)
    halves = targets @ rows @ roots / priors.noises[:, None]
    weights = (roots @ halves[..., None])[..., 0]
    misfits = 1 + (targets @ targets / priors.noises - (halves**2).sum(axis=1)).clip(0)
    evidence = -np.log(np.diagonal(inner, axis1=1, axis2=2)).sum(axis=1)
    evidence -= ((len(labels) - 1) * np.log(priors.noises) + len(labels) * np.log(misfits)) / 2

    whole = np.zeros((len(roots), width + 1, width + 1))
    whole[:, :-1, :-1], whole[:, -1, :-1], whole[:, -1, -1] = roots, -middle @ roots, np.sqrt(priors.noises / total)
    chosen = _resampled(evidence, count, rng)
    scales = np.sqrt(misfits[chosen] / rng.chisquare(len(labels) + 2, count))
    centers = np.column_stack([weights, level - weights @ middle])[chosen]
    noises = scales * np.sqrt(priors.noises[chosen])
    return Gaussians(centers, whole[chosen] * scales[:, None, None], noises), _log_mean(evidence)


def given_hints(
    gaussians: Gaussians, scorer: Scorer, rng: np.random.Generator, deadline: Deadline
) -> tuple[Floats, Floats, float]:
    """The lines, their noises and the hints' log evidence. The hints are raised to full force by stages."""
    lines = gaussians.centers + gaussians.deviations(rng)
    scores, force, stride, evidence = scorer(lines, gaussians.noises), 0.0, 0.7, 0.0
    for stages_left in range(_STAGES, 0, -1):
        if deadline.passed:
            raise deadline.refusal()
        step = max(_bearable(scores, 1 - force), (1 - force) / stages_left**2)
        force, evidence = force + step, evidence + _log_mean(step * scores)
        chosen = _resampled(step * scores, len(scores), rng)
        gaussians, lines, scores = gaussians.at(chosen), lines[chosen], scores[chosen]
        for _ in range(_MOVES):
            # This move leaves each draw's own Gaussian as it is, so the hints alone decide whether it is taken.
            kept = np.sqrt(1 - stride**2) * (lines - gaussians.centers)
            moved = gaussians.centers + kept + stride * gaussians.deviations(rng)
            gained = scorer(moved, gaussians.noises)
            taken = -rng.standard_exponential(len(scores)) < force * (gained - scores)
            lines[taken], scores[taken] = moved[taken], gained[taken]
            stride = min(1.0, stride * float(np.exp(taken.mean() - 0.4)))
        if force > 1 - 1e-9:
            break
    return lines, gaussians.noises, evidence


def _log_mean(scores: Floats) -> float:
    return float(scores.max() + np.log(np.exp(scores - scores.max()).mean()))


def _resampled(scores: Floats, count: int, rng: np.random.Generator) -> Lines:
    edges = np.cumsum(np.exp(scores - scores.max()))
    chosen: Lines = np.searchsorted(edges[:-1], (np.arange(count) + rng.random()) / count * edges[-1])
    return chosen


def _bearable(scores: Floats, step: float) -> float:
    """A step, up to the given one, after which half the draws still count."""
    for _ in range(40):
        shares = np.exp(step * (scores - scores.max()))
        if shares.sum() ** 2 >= (shares @ shares) * len(scores) / 2:
            break
        step *= 0.7
    return step
