"""Signed and weighted sums of many vectors: by least squares where rows suffice, and else by hashing."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Term
from cellogic.tasks.formulas.expressions import Expression, bits, cell
from cellogic.tasks.formulas.search import Proposal
from cellogic.tasks.formulas.templates.arithmetic.constants import Outline, completed
from cellogic.tasks.formulas.templates.arithmetic.samples import Sample, probes
from cellogic.tasks.formulas.templates.arithmetic.writing import factor_digits, plus, scaled, simplest, simplest_factor

_NOISE = 1e-9  # relative
_SPARE_ROWS = 3  # beyond one for each unknown
_MOST_DIGITS, _MOST_ROUNDED_DIGITS = 5, 3  # of a weight
_MOST_ADDED_BITS = 24  # for a constant and rounding
_MOST_ROUNDED_TERMS = 24
_SIGNS = (((0, 1), 20), ((0, 1, -1), 12))  # the weights that hashing tries, and on how many vectors


def sums(sample: Sample, is_settled: Callable[[int], bool]) -> Iterator[Proposal]:
    values = sample.operands
    usable = np.flatnonzero(np.isfinite(values).all(axis=1) & values.any(axis=1) & sample.readable)
    leftovers = _Leftovers(values, usable)
    for target in sorted(sample.targets.tolist(), reverse=True):
        vector, stored = sample.vectors[target], values[target]
        earlier, later = usable[usable < target], usable[usable > target]
        change = stored - sample.previous[target]
        attempts: list[tuple[Floats, Lines, list[Expression]]] = [(stored, earlier, [])]
        if np.ptp(change) > 0 and not (values == sample.previous[target]).all(axis=1).any():
            attempts.append((change, earlier, [cell(vector, -1)]))
        attempts += [(stored, later[::-1], [])] if len(earlier) < 3 else []
        for goal, sources, start in attempts:
            if len(sources) < 2 or is_settled(target) or sample.is_series[target]:
                continue
            if sources is earlier and leftovers.rule_out(goal, len(earlier), sample.units[target]):
                continue
            for terms in _solutions(sample, target, goal, sources):
                outline = Outline(plus([*start, *terms]))
                longest = bits(outline.core, vector) + _MOST_ADDED_BITS
                found = completed(sample, target, outline)
                yield from (Proposal(vector, expression) for expression in found if bits(expression, vector) <= longest)


class _Leftovers:
    """One factorization that tells for any goal how much of it the first so many vectors leave unexplained."""

    def __init__(self, values: Floats, usable: Lines) -> None:
        self._basis = np.linalg.qr(np.vstack([np.ones(values.shape[1]), values[usable]]).T, mode="complete")[0].T

    def rule_out(self, goal: Floats, count: int, unit: float) -> bool:
        rest = self._basis[count + 1 :] @ goal
        return len(rest) >= _SPARE_ROWS and bool(rest @ rest > len(rest) * (0.6 * unit + _noise(goal)) ** 2)


def _noise(goal: Floats) -> float:
    return _NOISE * float(np.abs(goal).max())


def _solutions(sample: Sample, target: int, goal: Floats, sources: Lines) -> Iterator[list[Expression]]:
    """The terms of sums that give the goal but for a constant. The likeliest sources come last."""
    room = len(goal) - _SPARE_ROWS
    near = sources[-room:] if room > 1 else sources[:0]
    if len(near):
        x, cost = sample.operands[near], sample.reading_bits(target, near)
        weights = _weights(x - x.mean(axis=1, keepdims=True), goal - goal.mean(), cost, sample.units[target])
        if weights is not None and np.count_nonzero(weights) > 1:
            yield _terms(sample, near, weights)
            return
    if len(near) < len(sources) and len(goal) >= _SPARE_ROWS:
        for signs, most in _SIGNS:
            if (weights := _hashed(sample.operands[sources[-most:]], goal, signs)) is not None:
                yield _terms(sample, sources[-most:], weights)
                return


def _weights(x: Floats, y: Floats, cost: Floats, unit: float) -> Floats | None:
    sizes = np.linalg.norm(x, axis=1)
    is_free = np.abs(np.diagonal(np.linalg.qr(x.T, mode="r"))) > _NOISE * (sizes + 1e-3)
    if not is_free.any():
        return None
    solved = np.linalg.lstsq(x[is_free].T, np.column_stack([y, x[~is_free].T]))[0]
    rest = y - solved[:, 0] @ x[is_free]
    weights, most_digits = np.zeros(len(x)), _MOST_DIGITS
    if np.abs(rest).max() <= _noise(y):
        weights[is_free] = solved[:, 0]
        # Each vector that is itself a sum of others gives a way to rewrite the solution.
        rewrites = -np.eye(len(x))[~is_free]
        rewrites[:, is_free] = solved[:, 1:].T
        weights = _shortest(weights, np.where(np.abs(rewrites) > 1e-7, rewrites, 0)[sizes[~is_free] > 0], cost)
        doubt = 1e-8 * (1 + np.abs(weights))
        weights = np.array(list(map(simplest_factor, (weights - doubt).tolist(), (weights + doubt).tolist())))
    elif y.std() > 4 * unit and rest @ rest <= (len(y) - is_free.sum()) * (0.5 * unit) ** 2:
        weights[is_free], most_digits = _rounded_weights(x[is_free], y, unit), _MOST_ROUNDED_DIGITS
    used = weights[weights != 0]
    if len(used) > 1 and np.allclose(used, 1 / len(used), rtol=0.02):
        return np.sign(weights)
    return weights if all(factor_digits(weight) <= most_digits for weight in used) else None


def _shortest(weights: Floats, rewrites: Floats, cost: Floats) -> Floats:
    def length(options: Floats) -> Floats:
        sizes = np.abs(options)
        is_odd = np.abs(sizes * 1000 - np.rint(sizes * 1000)) > 1e-5
        each = cost + 2 + 7 * (np.abs(sizes - 1) > 1e-7) + 10 * is_odd + 1.5 * (options < 0)
        total: Floats = ((sizes > 1e-7) * each).sum(axis=-1)
        return total

    while True:
        rewrite, pivot = np.nonzero((rewrites != 0) & (np.abs(weights) > 1e-7))
        # A rewrite may drop a vector or bring its weight to 1, as from Opening*1.005 to Opening + Interest.
        steps = (weights[pivot] - np.array([[0], [1], [-1]])) / rewrites[rewrite, pivot]
        options = (weights - steps[..., None] * rewrites[rewrite]).reshape(-1, len(weights))
        if not len(options) or (lengths := length(options)).min() >= length(weights) - 1e-6:
            return np.where(np.abs(weights) > 1e-7, weights, 0)
        weights = options[lengths.argmin()]


def _rounded_weights(x: Floats, y: Floats, unit: float) -> Floats:
    """Drops the vectors that add no more than rounding does, and then fixes the surest weight at a time."""
    weights, left = np.zeros(len(x)), np.arange(len(x))
    inverse = np.linalg.pinv(x @ x.T, hermitian=True)
    estimate = inverse @ (x @ y)
    while len(left):
        doubt = unit * np.sqrt(np.abs(np.diagonal(inverse)[left]))  # about 3.5 standard errors
        strength = np.abs(estimate[left]) / doubt
        if not np.isfinite(strength).all() or (strength.min() > 1 and len(left) > _MOST_ROUNDED_TERMS):
            return np.zeros(len(x))
        at = strength.argmin() if strength.min() <= 1 else strength.argmax()
        own, left = left[at], np.delete(left, at)
        weights[own] = simplest(estimate[own] - doubt[at], estimate[own] + doubt[at])
        estimate = estimate - inverse[own] * (estimate[own] - weights[own]) / inverse[own, own]
        inverse = inverse - np.outer(inverse[own], inverse[own]) / inverse[own, own]
    return weights


@cache
def _choices(signs: tuple[int, ...], count: int) -> Floats:
    """Every choice of weights, those with the fewest terms first."""
    choices = np.array(list(product(signs, repeat=count)), float)
    return choices[np.argsort(np.abs(choices).sum(axis=1), kind="stable")]


def _hashed(x: Floats, y: Floats, signs: tuple[int, ...]) -> Floats | None:
    """Meets in the middle: what one half of the vectors leaves of the goal is looked up among sums of the other."""
    probe, half = probes(len(y))[:, 0], len(x) // 2
    hashes, left, right = x @ probe, _choices(signs, half), _choices(signs, len(x) - half)
    known, wanted = left @ hashes[:half], y @ probe - right @ hashes[half:]
    order = np.argsort(known)
    noise = 1e-13 * np.abs(hashes).sum()
    at = order[np.minimum(np.searchsorted(known[order], wanted - noise), len(known) - 1)]
    found = np.flatnonzero(np.abs(known[at] - wanted) <= noise)
    options = np.hstack([left[at[found]], right[found]])
    options = options[(np.abs(options @ x - y) <= _noise(y)).all(axis=1) & (np.abs(options).sum(axis=1) > 1)]
    return options[(np.abs(options) + 0.3 * (options < 0)).sum(axis=1).argmin()] if len(options) else None


def _terms(sample: Sample, sources: Lines, weights: Floats) -> list[Expression]:
    """Three or more adjacent vectors of one weight make a SUM."""
    runs: list[tuple[float, list[int]]] = []
    for source, weight in sorted(zip(sources[weights != 0].tolist(), weights[weights != 0].tolist(), strict=True)):
        if runs and runs[-1][0] == weight and runs[-1][1][-1] == source - 1:
            runs[-1][1].append(source)
        else:
            runs.append((weight, [source]))
    by_size: dict[float, list[Expression]] = {}
    for weight, run in runs:
        cells = [cell(sample.vectors[number]) for number in run]
        parts = [Term("sum", *sample.figures(run))] if len(run) > 2 else cells
        by_size.setdefault(abs(weight), []).extend(scaled(part, np.sign(weight)) for part in parts)
    return [scaled(plus(parts), size) for size, parts in by_size.items()]
