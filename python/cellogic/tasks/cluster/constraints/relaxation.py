"""A large assignment: clingo picks the windows of values, HiGHS solves the relaxation, and clingo settles the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from cellogic.cells.grid import Lines
from cellogic.engines import Deadline, Term, solve
from cellogic.tasks.cluster.constraints.exact import Assignment, Problem, solved
from cellogic.tasks.cluster.constraints.hints import Balance, Diameter, Link, Size
from cellogic.tasks.cluster.features import Floats

_WINDOWS = 48
_SAMPLE = 1200
_MOVE = 1000.0  # more than the costs that one move can save
_NEAR = 12  # rows of each cluster that are cheapest to move, which clingo may move too
_EFFORT = 2000  # conflicts


def relaxed(problem: Problem, deadline: Deadline) -> Assignment | None:
    """An assignment that meets the hints, if this way finds one. None proves nothing."""
    costs = problem.costs
    if problem.start is not None:
        costs = costs + _MOVE * (problem.start[:, None] != np.arange(problem.k))
    for hint in problem.hints:
        if isinstance(hint, Diameter):
            if (allowed := _windowed(problem.allowed, costs, hint, deadline)) is None:
                return None
            problem = replace(problem, allowed=allowed)
    # Rounding moves a few rows, so the relaxation first keeps a little inside the bounds.
    for margin in (2.0, 0.0):
        if (shares := _shares(problem, costs, margin, deadline)) is not None:
            found = solved(problem, deadline, _settled(problem, costs, shares), _EFFORT)
            if found and problem.is_met_by(found.labels):
                return found
    return None


def _windowed(
    allowed: NDArray[np.bool_], costs: Floats, hint: Diameter, deadline: Deadline
) -> NDArray[np.bool_] | None:
    values = np.unique(hint.values[~np.isnan(hint.values)])
    last = values[np.argmax(values[-1] - values <= hint.most)]
    starts = np.unique(values[np.searchsorted(values, np.linspace(values[0], last, _WINDOWS))])
    offsets = hint.values[:, None] - starts
    inside = ((offsets >= 0) & (offsets <= hint.most)) | np.isnan(offsets)
    ranked = np.sort(np.where(allowed, costs, np.inf), axis=1)
    # A row that has to leave its best cluster goes, at best, to its second.
    losses = np.minimum(ranked[:, min(1, ranked.shape[1] - 1)] - ranked[:, 0], 2 * _MOVE)
    best, is_tied_down = np.where(allowed, costs, np.inf).argmin(axis=1), allowed.sum(axis=1) == 1

    def facts() -> Iterator[Term]:
        for number, windows in enumerate(np.unique(inside[np.unique(hint.values, return_index=True)[1]], axis=0)):
            yield Term("bin", number)
            yield from (Term("covers", window, number) for window in np.flatnonzero(windows))
        for cluster in range(allowed.shape[1]):
            own = best == cluster
            lost = (losses[own] + 1) @ ~inside[own] * (1e6 / (losses + 1).sum())
            for window in np.flatnonzero(inside[own & is_tied_down].all(axis=0)):
                yield Term("window", cluster, window, round(lost[window]))

    found = solve(["cluster/windows"], facts(), deadline, options=["--solve-limit=20000"]).best
    chosen = dict(found.arguments("chosen")) if found else {}
    return allowed & inside[:, [chosen[c] for c in sorted(chosen)]] if len(chosen) == allowed.shape[1] else None


def _shares(problem: Problem, costs: Floats, margin: float, deadline: Deadline) -> Floats | None:
    """How much of each row is in each cluster.

    A sample gives the price of each bound. At those prices most rows have one clear cluster, and only the rest are
    put to the linear program.
    """
    sums, limits = _bounds(problem, margin)
    count, k = costs.shape
    costs, shares = np.where(problem.allowed, costs, np.inf), np.zeros((count, k))
    limits = np.repeat(limits[:, None], k, axis=1)
    rows = np.random.default_rng(0).permutation(count)[:_SAMPLE]
    if count > 2 * _SAMPLE and (trial := _program(costs[rows], sums[:, rows], limits * _SAMPLE / count, deadline)):
        priced = costs + sums.T @ trial[1]
        ranked = np.sort(priced, axis=1)
        order = np.argsort(ranked[:, min(1, k - 1)] - ranked[:, 0], kind="stable")
        unclear, clear = order[: count // 6], order[count // 6 :]
        shares[clear, priced[clear].argmin(axis=1)] = 1
        if found := _program(costs[unclear], sums[:, unclear], limits - sums @ shares, deadline):
            shares[unclear] = found[0]
            return shares
    found = _program(costs, sums, limits, deadline)
    return found[0] if found else None


def _bounds(problem: Problem, margin: float) -> tuple[Floats, Floats]:
    """Weights of the rows, and for each a limit on their sum over any cluster."""
    ones = np.ones(len(problem.costs))
    sums, limits = [-ones], [-1.0]
    for hint in problem.hints:
        if isinstance(hint, Size):
            spare = margin if hint.most - hint.least > 4 * margin else 0
            sums += [ones, -ones]
            limits += [hint.most - spare, -hint.least - spare]
        elif isinstance(hint, Balance):
            sums += [sign * (float(share) - has) for has, share, sign in hint.bounds()]
            limits += [-margin] * len(hint.bounds())
    return np.array(sums), np.array(limits)


def _program(costs: Floats, sums: Floats, limits: Floats, deadline: Deadline) -> tuple[Floats, Floats] | None:
    """The cheapest shares, and the price of each bound in each cluster. An infinite cost bars a cluster."""
    count, k = costs.shape
    rows, clusters = np.nonzero(np.isfinite(costs))
    width, places = len(rows), np.arange(len(rows))
    upper = sparse.vstack([sparse.csr_array((each[rows], (clusters, places)), shape=(k, width)) for each in sums])
    whole = sparse.csr_array((np.ones(width), (rows, places)), shape=(count, width))
    options = {"time_limit": max(deadline.remaining, 0.01), "presolve": False}
    found = linprog(costs[rows, clusters], upper, limits.ravel(), whole, np.ones(count), options=options)
    if not found.success:
        return None
    shares = np.zeros((count, k))
    shares[rows, clusters] = found.x
    return shares, -found.ineqlin.marginals.reshape(limits.shape)


def _settled(problem: Problem, costs: Floats, shares: Floats) -> Lines:
    """Each row's cluster, or -1 for the split rows, the linked ones and those that are cheapest to move."""
    labels: Lines = shares.argmax(axis=1)
    rows, is_open = np.arange(len(labels)), shares.max(axis=1) < 1 - 1e-6
    others = np.where(problem.allowed, costs, np.inf)
    own, others[rows, labels] = costs[rows, labels], np.inf
    regrets = np.abs(others.min(axis=1) - own)
    for cluster in range(problem.k):
        members = np.flatnonzero(labels == cluster)
        is_open[members[np.argsort(regrets[members], kind="stable")[:_NEAR]]] = True
    is_open[[row for hint in problem.hints if isinstance(hint, Link) for row in hint.rows]] = True
    return np.where(is_open, -1, labels)
