"""Mine and choose on a sample, verify on every row, and go again with the rows that broke a limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, floor

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import NoProgram
from cellogic.cells.grid import Lines
from cellogic.core.result import Status
from cellogic.engines import Deadline
from cellogic.tasks.patterns.choice import Problem, choose
from cellogic.tasks.patterns.conditions import Attribute
from cellogic.tasks.patterns.mining import Miner, Pattern

SAMPLE = 2000
_ROUNDS = 8
_ADDED = 100  # rows that join the sample in a round
_WHOLE_SPREAD = 1_000_000  # as a cost
_CONDITION = 0.005  # what one costs, as a share of the spread of an average cluster


@dataclass(frozen=True, eq=False)
class Job:
    attributes: Sequence[Attribute]
    rows: Lines  # those of the table that take part
    points: Floats  # of these rows
    k: int
    coverage: float
    overlap: float
    least: int  # rows in a cluster
    most_conditions: int

    def spare(self, rows: int) -> int:
        return rows - ceil(round(self.coverage * rows, 6))

    def shared(self, rows: int) -> int:
        return floor(round(self.overlap * rows, 6))

    def members(self, pattern: Pattern) -> Mask:
        met = [allowed[self.attributes[number].codes[self.rows]] for number, allowed in pattern.tests.items()]
        return np.asarray(np.all([np.ones(len(self.rows), bool), *met], axis=0))


def best_patterns(job: Job, deadline: Deadline) -> tuple[list[Pattern], int, Status]:
    """The chosen patterns, and how many candidates there were."""
    count, rng = len(job.rows), np.random.default_rng(0)
    sample = np.sort(rng.permutation(count)[:SAMPLE])
    least = ceil(job.least * len(sample) / count)
    for _ in range(_ROUNDS):
        spare, overlap = job.spare(len(sample)), job.shared(len(sample))
        points = job.points[sample] - job.points[sample].mean(axis=0)
        miner = Miner(job.attributes, job.rows[sample], points, least, job.most_conditions)
        candidates, start, in_time = miner.mine(job.k, spare, deadline.branch(0.5))
        problem = problem_of(candidates, points, job.k, spare, overlap)
        chosen, status = choose(problem, start, deadline)
        if not chosen:
            raise _refusal(job, problem, deadline) if in_time else deadline.refusal()
        members = np.array([job.members(candidates[number]) for number in chosen])
        times, is_small = members.sum(axis=0), members.sum(axis=1).min() < job.least
        wrong = (times > 2) | ((times > 1) & ((times > 1).sum() > job.shared(count)))
        wrong |= (times == 0) & ((times == 0).sum() > job.spare(count))
        if not wrong.any() and not is_small:
            status = "finished" if status == "optimal" and len(sample) < count else status
            return [candidates[number] for number in chosen], len(candidates), status if in_time else "cut short"
        sample = np.union1d(sample, rng.permutation(np.flatnonzero(wrong))[:_ADDED])
        least = ceil(least * 1.1) if is_small else least
    raise NoProgram(
        f"No {job.k} rules from a sample met the limits on all rows. Lower the coverage, or allow some overlap."
    )


def problem_of(candidates: Sequence[Pattern], points: Floats, k: int, spare: int, overlap: int) -> Problem:
    """A cluster costs the squared distances of its rows to their mean, and a row in none its distance to the center."""
    members = np.array([pattern.rows for pattern in candidates])
    squares = (points**2).sum(axis=1)
    scale, weights = _WHOLE_SPREAD / (squares.sum() or 1), members.astype(float)
    spreads = weights @ squares - ((weights @ points) ** 2).sum(axis=1) / members.sum(axis=1)
    lengths = np.array([len(pattern.tests) for pattern in candidates])
    costs = np.rint(scale * spreads + _CONDITION * _WHOLE_SPREAD / k * lengths)
    return Problem(members, costs.astype(np.int64), np.ceil(scale * squares).astype(np.int64), k, spare, overlap)


def _refusal(job: Job, problem: Problem, deadline: Deadline) -> NoProgram:
    count = len(problem.misses)
    overlap = f"{job.overlap * 100:g}% of the rows in two" if job.overlap else "no overlap"
    columns = f"{job.most_conditions} column{'s' * (job.most_conditions > 1)}"
    rules = f"No {job.k} rules were found, each on up to {columns} and with {job.least:,} or more rows, that"
    widest = replace(problem, costs=0 * problem.costs, misses=np.full(count, 100), spare=count)
    if not (chosen := choose(widest, [], deadline).chosen):
        return NoProgram(f"{rules} go together with {overlap}. Lower k or min_size, or allow more overlap or columns.")
    reached = floor(1000 * problem.members[chosen].any(axis=0).mean()) / 10
    return NoProgram(
        f"{rules} cover {job.coverage * 100:g}% of the table with {overlap}. The most found is {reached:g}%. "
        "Lower the coverage, change k, or allow more overlap or columns."
    )
