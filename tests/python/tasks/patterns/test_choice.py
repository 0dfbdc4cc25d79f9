from itertools import combinations

import numpy as np
import pytest

from cellogic.engines import Deadline
from cellogic.tasks.patterns.choice import choose
from cellogic.tasks.patterns.mining import Pattern
from cellogic.tasks.patterns.search import problem_of


def brute_force(problem):
    for chosen in map(list, combinations(range(len(problem.costs)), problem.k)):
        times = problem.members[chosen].sum(axis=0)
        if (times == 0).sum() <= problem.spare and (times == 2).sum() <= problem.overlap and times.max() < 3:
            yield problem.costs[chosen].sum() + problem.misses[times == 0].sum()


@pytest.mark.parametrize(("k", "count"), [(2, 70), (3, 24), (4, 14)])
@pytest.mark.parametrize(("spare", "overlap"), [(0, 0), (6, 0), (3, 4), (24, 24)])
def test_the_optimum_is_that_of_brute_force(k, count, spare, overlap):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        points, places = rng.normal(size=(24, 2)) + np.linspace(-3, 3, 24)[:, None], np.arange(24)
        starts = rng.integers(-4, 22, count)
        ends = starts.clip(0) + rng.integers(2, 40 // k, count)
        candidates = [Pattern({}, (places >= start) & (places < end)) for start, end in zip(starts, ends, strict=True)]
        problem = problem_of(candidates, points - points.mean(axis=0), k, spare, overlap)
        chosen, status = choose(problem, [], Deadline(60))
        assert problem.cost(chosen) == min(brute_force(problem), default=np.inf)
        assert not chosen or status == "optimal"
