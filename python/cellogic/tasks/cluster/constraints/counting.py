"""How many rows of each kind go to each cluster.

Rows that no hint can tell apart are one kind, so this integer program does not grow with the table. It finds the
fewest moves, and proves conflicts, where clingo would try every way to exchange like rows.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.exact import Problem
from cellogic.tasks.cluster.constraints.hints import Link
from cellogic.tasks.cluster.constraints.pricing import Relaxation

_INFEASIBLE = 2  # scipy's status
_NODES = 2000  # bounds the effort in a way that does not depend on the clock
_MOVE = 100.0  # against 1 for each row by which a count strays from the relaxation's


class Counting:
    """The variables are the counts, cluster by cluster, then for each diameter each cluster's choice of window, and
    then whether each soft link is broken.
    """

    def __init__(self, problem: Problem, sums: Relaxation, insides: Sequence[Mask] = ()) -> None:
        """`insides` has, for each diameter, which rows lie in which windows."""
        self.problem, self.sums, self.insides = problem, sums, insides
        own = np.zeros(len(problem.costs))
        own[problem.linked] = np.add(problem.linked, 1)  # a linked row is a kind by itself
        flags = np.packbits(np.hstack([problem.allowed, problem.moves, *insides]), axis=1)
        traits = pd.DataFrame(np.column_stack([own, sums.weights.T, flags]))
        self.kinds = traits.groupby(list(traits.columns)).ngroup().to_numpy(np.int64)
        _, self.firsts, self.sizes = np.unique(self.kinds, return_index=True, return_counts=True)
        self.width = problem.k * len(self.firsts)

    def is_impossible(self, deadline: Deadline) -> bool:
        return bool(self._solved(np.zeros(self.width), deadline).status == _INFEASIBLE)

    def fewest_moves(self, deadline: Deadline) -> float:
        """A floor under the number of moves."""
        return float(self._solved(self._means(self.problem.moves), deadline).get("mip_dual_bound") or 0)

    def windows(self, deadline: Deadline) -> Mask | None:
        """Where each row may go, in windows that leave room for all the hints."""
        if self.problem.start is None:
            found = self._solved(self._means(self.problem.costs), deadline, gap=0.1)
        else:
            found = self._solved(self._means(self.problem.moves), deadline)
        if found.x is None:
            return None
        allowed, choices = self.problem.allowed, found.x[self.width :]
        for inside in self.insides:
            own, choices = np.split(choices, [self.problem.k * inside.shape[1]])
            allowed = allowed & inside[:, own.reshape(self.problem.k, -1).argmax(axis=1)]
        return allowed

    def rounded(self, shares: Floats, deadline: Deadline) -> Lines | None:
        """Each row's cluster, under the whole counts that move the fewest rows and lie nearest to these shares."""
        targets = self._means(shares) * np.tile(self.sizes, self.problem.k)
        found = self._solved(_MOVE * self._means(self.problem.moves), deadline, targets=targets)
        if found.x is None:
            return None
        labels = np.empty(len(shares), np.int64)
        members = np.split(np.argsort(self.kinds, kind="stable"), np.cumsum(self.sizes)[:-1])
        for rows, counts in zip(members, found.x[: self.width].round().reshape(self.problem.k, -1).T, strict=True):
            labels[rows] = counts.argmax()
            if counts.max() < len(rows):  # a transport problem, whose relaxation splits no row
                cheapest = Relaxation(self.sums.costs[rows], np.ones((1, len(rows))), counts[None]).cheapest(deadline)
                if cheapest is None:
                    return None
                labels[rows] = cheapest.argmax(axis=1)
        return labels

    def _means(self, values: Floats | Mask) -> Floats:
        return np.concatenate([np.bincount(self.kinds, cluster) / self.sizes for cluster in values.T])

    def _solved(self, costs: Floats, deadline: Deadline, gap: float = 0, targets: Floats | None = None) -> Any:
        k, most = self.problem.k, (self.problem.allowed[self.firsts].T * self.sizes).ravel()
        choices, strays = k * sum(inside.shape[1] for inside in self.insides), 0 if targets is None else self.width
        choices += len(self.problem.soft.pairs) if self.problem.soft else 0
        variables = sparse.eye_array(self.width + choices + strays, format="csr")
        constraints = list(self._constraints(variables))
        if targets is not None:
            constraints.append(LinearConstraint(variables[: self.width] - variables[-strays:], ub=targets))
        return milp(
            np.r_[costs, np.zeros(choices), np.ones(strays)],
            integrality=np.repeat([1, 0], [self.width + choices, strays]),
            bounds=(0, np.r_[most, np.ones(choices), np.full(strays, np.inf)]),
            constraints=constraints,
            options={"time_limit": max(deadline.remaining, 0.01), "mip_rel_gap": gap, "node_limit": _NODES},
        )

    def _constraints(self, variables: Any) -> Iterator[LinearConstraint]:
        k, counts, kinds = self.problem.k, variables[: self.width], sparse.eye_array(len(self.firsts), format="csr")

        def in_each_cluster(matrix: Any) -> Any:
            return sparse.kron(sparse.eye_array(k), matrix, format="csr")

        yield LinearConstraint(sparse.kron(np.ones((1, k)), kinds) @ counts, self.sizes, self.sizes)
        yield LinearConstraint(
            in_each_cluster(self.sums.weights[:, self.firsts]) @ counts, ub=self.sums.limits.T.ravel()
        )
        links = [hint for hint in self.problem.hints if isinstance(hint, Link)]
        if len(pairs := self.kinds[[pair for link in links for pair in link.together]]):
            yield LinearConstraint(in_each_cluster(kinds[pairs[:, 0]] - kinds[pairs[:, 1]]) @ counts, 0, 0)
        if len(pairs := self.kinds[[pair for link in links for pair in link.apart]]):
            yield LinearConstraint(in_each_cluster(kinds[pairs[:, 0]] + kinds[pairs[:, 1]]) @ counts, ub=1)
        end = self.width
        for inside in self.insides:
            chosen, end = variables[end : end + k * inside.shape[1]], end + k * inside.shape[1]
            yield LinearConstraint(in_each_cluster(np.ones((1, inside.shape[1]))) @ chosen, 1, 1)
            room = in_each_cluster(inside[self.firsts] * self.sizes[:, None].astype(float)) @ chosen
            yield LinearConstraint(counts - room, ub=0)
        if soft := self.problem.soft:
            broken, (one, other) = variables[end : end + len(soft.pairs)], self.kinds[soft.pairs].T
            ends = kinds[one] + sparse.diags_array(np.where(soft.together, -1.0, 1.0)) @ kinds[other]
            excess = in_each_cluster(ends) @ counts - sparse.vstack([broken] * k)
            yield LinearConstraint(excess, ub=np.tile(1.0 - soft.together, k))
            yield LinearConstraint(sparse.csr_array(soft.beliefs[None]) @ broken, ub=soft.may_break)
