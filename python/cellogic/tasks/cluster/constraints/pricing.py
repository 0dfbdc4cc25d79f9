"""The linear relaxation of an assignment under sums, in time that is linear in the rows.

Only a few bounds tie the rows together. At the right price for each bound, nearly every row has one cheapest
cluster, so the prices are found first, and only the rows near a tie are put to HiGHS.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import linprog, minimize

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline

_NEAR_TIES = 600  # rows that HiGHS gets at first
_SAMPLE = 4000
_COOLING = 5
_SAMPLE_SOFTNESS = 0.2  # below it, a sample's noise outweighs the smoothing
_LEAST_SOFTNESS = 0.01
_STEPS = 60


@dataclass(frozen=True, eq=False)
class Relaxation:
    costs: Floats  # rows by clusters; an infinite cost bars a cluster
    weights: Floats  # bounds by rows
    limits: Floats  # bounds by clusters: the most that the weights of a cluster's rows may sum to

    def part(self, rows: Lines, limits: Floats) -> Self:
        return type(self)(self.costs[rows], self.weights[:, rows], limits)

    def cheapest(self, deadline: Deadline) -> Floats | None:
        """How much of each row is in each cluster. None if no shares fit, or time is up."""
        count, k = self.costs.shape
        if count <= 2 * _NEAR_TIES or k == 1:
            return self._by_simplex(deadline)
        prices, softness = self._rough_prices(deadline)
        if self.is_impossible(prices):
            return None
        # With this noise, equal rows spread over their clusters in the shares that the smoothed prices assume.
        priced = self.costs + self.weights.T @ prices - softness * np.random.default_rng(0).gumbel(size=(count, k))
        ranked, whole = np.sort(priced, axis=1), np.eye(k)[priced.argmin(axis=1)]
        order, size = np.argsort(ranked[:, 1] - ranked[:, 0], kind="stable"), _NEAR_TIES
        while not deadline.passed:
            near = order[:size]
            shares: Floats = whole.copy()
            shares[near] = 0
            if (found := self.part(near, self.limits - self.weights @ shares)._by_simplex(deadline)) is not None:
                shares[near] = found
                return shares
            if size >= count:
                break
            size *= 4
        return None

    def is_impossible(self, prices: Floats) -> bool:
        """Whether these prices prove that no shares fit: even free of cost, the rows pay more than the limits allow."""
        paid = np.where(np.isfinite(self.costs), self.weights.T @ prices, np.inf).min(axis=1).sum()
        return bool(paid - (prices * self.limits).sum() > 1e-6 * (1 + prices.sum()))

    def _rough_prices(self, deadline: Deadline) -> tuple[Floats, float]:
        """Prices under an ever sharper soft minimum, first from a sample, and the last softness."""
        count = len(self.costs)
        rows = np.random.default_rng(0).permutation(count)[:_SAMPLE]
        sample = self.part(rows, self.limits * len(rows) / count)
        prices = np.zeros_like(self.limits)
        softness = max(1.0, float(np.ptp(self.costs[np.isfinite(self.costs)])) / _COOLING)
        while softness > _SAMPLE_SOFTNESS and not deadline.passed:
            better = sample._soft_prices(prices, softness)
            if not sample.is_impossible(better):
                prices, softness = better, softness / _COOLING
            elif sample is self:
                return better, softness
            else:  # the sample lacks the rows that a tight bound needs
                sample = self
        while True:
            prices = self._soft_prices(prices, softness)
            if softness / _COOLING < _LEAST_SOFTNESS or deadline.passed:
                return prices, softness
            softness /= _COOLING

    def _soft_prices(self, start: Floats, softness: float) -> Floats:
        """The maximum of the smoothed Lagrangian dual, to within a few rows."""
        costs, count = np.ascontiguousarray(self.costs.T) / softness, len(self.costs)

        def loss(flat: Floats) -> tuple[float, Floats]:
            prices = flat.reshape(start.shape)
            odds = prices.T @ self.weights + costs
            least = odds.min(axis=0)
            np.exp(np.maximum(least - odds, -40, out=odds), out=odds)
            totals = odds.sum(axis=0)
            value = (prices * self.limits).sum() - (least - np.log(totals)).sum()
            return value / count, (self.limits - self.weights @ (odds / totals).T).ravel() / count

        options = {"maxfun": _STEPS, "gtol": 3 / count, "ftol": 0, "maxcor": 30}
        flat = start.ravel() / softness
        found = minimize(loss, flat, jac=True, method="L-BFGS-B", bounds=[(0, 1e6)] * flat.size, options=options)
        prices: Floats = softness * found.x.reshape(start.shape)
        return prices

    def _by_simplex(self, deadline: Deadline) -> Floats | None:
        count, k = self.costs.shape
        rows, clusters = np.nonzero(np.isfinite(self.costs))
        width, places = len(rows), np.arange(len(rows))
        sums = [sparse.csr_array((each[rows], (clusters, places)), shape=(k, width)) for each in self.weights]
        whole = sparse.csr_array((np.ones(width), (rows, places)), shape=(count, width))
        options = {"time_limit": max(deadline.remaining, 0.01), "presolve": False}
        costs, limits = self.costs[rows, clusters], self.limits.ravel()
        found = linprog(costs, sparse.vstack(sums), limits, whole, np.ones(count), options=options)
        if not found.success:
            return None
        shares = np.zeros((count, k))
        shares[rows, clusters] = found.x
        return shares
