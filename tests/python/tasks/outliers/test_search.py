from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cellogic.engines import Deadline
from cellogic.tasks.outliers import counting, search
from cellogic.tasks.outliers.counting import Crowd
from cellogic.tasks.outliers.problem import Problem


def counts(problem, subspace, radius):
    normal, red = problem.normal[:, subspace], problem.red[:, subspace]
    return (cdist(normal, normal) <= radius).sum(axis=1) - 1, (cdist(red, normal) <= radius).sum(axis=1)


def gap(problem, views):
    normal, red = np.min([view[0] for view in views], axis=0), np.min([view[1] for view in views], axis=0)
    return min(np.sort(normal)[problem.budget], problem.most) - red.max()


def brute_force(problem):
    """The gap and the width of every choice of subspaces and radii."""
    views = {}
    for width in range(1, problem.widest + 1):
        for subspace in combinations(range(problem.normal.shape[1]), width):
            everyone = np.vstack([problem.normal, problem.red])[:, subspace]
            radii = np.unique(cdist(everyone, everyone).round(9)) + 1e-8
            every = [counts(problem, subspace, radius) for radius in radii]
            views[subspace] = [view for view in every if np.sort(view[0])[problem.budget] > view[1].min()]
    for count in range(1, problem.subspaces + 1):
        for subspaces in combinations(views, count):
            for chosen in product(*(views[subspace] for subspace in subspaces)):
                yield gap(problem, chosen), sum(map(len, subspaces))


@pytest.mark.parametrize("column_cost", [0, 0.2])
@pytest.mark.parametrize(("budget", "subspaces"), [(0, 1), (2, 1), (0, 2), (1, 2)])
def test_the_optimum_is_that_of_brute_force(budget, subspaces, column_cost):
    solved = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        normal, red = rng.normal(size=(8, 3)), rng.normal(size=(2, 3)) * 2.5
        if seed % 2:  # many equal distances
            normal, red = normal.round() / 3, red.round() / 3
        problem = Problem(normal, red, 7 if seed % 4 else 4, 2, budget, subspaces, column_cost)
        best = max(
            (each for each in brute_force(problem) if each[0] > 0), key=lambda e: problem.worth(*e), default=None
        )
        found = search.describe(problem, Deadline(60))
        assert (found and (found.gap, found.width)) == best
        if found:
            solved += 1
            assert gap(problem, [counts(problem, *view) for view in found.radii.items()]) == found.gap
            assert len(found.aside) <= budget
            assert found.status == "optimal"
    assert solved >= 3


def test_scouts_miss_no_isolated_row():
    points = np.random.default_rng(0).exponential(size=(900, 2)).round(1)
    crowd, distances = Crowd.of(points), np.sort(cdist(points, points), axis=1)[:, 1:]
    rows, reach = crowd.sparsest(points, 10, 3)
    assert len(rows) < len(points)
    assert np.allclose(np.sort(reach, axis=0)[-4:], np.sort(distances[:, :10], axis=0)[-4:])
    assert np.array_equal(crowd.neighbors(points, 0.55, 10), (distances <= 0.55).sum(axis=1).clip(max=10))


def test_what_a_sample_finds_is_counted_on_every_row(monkeypatch):
    monkeypatch.setattr(search, "MOST_ROWS_SEARCHED", 300)
    monkeypatch.setattr(search, "_SAMPLES", (200,))
    normal = np.random.default_rng(0).normal(size=(1000, 4))
    normal[:, 2] = normal[:, 1] + normal[:, 2] / 10
    problem = Problem(normal, np.array([[0, 1.5, -1.5, 0], [1, -1, 1.5, 0]]), 50, 3, column_cost=0.2)
    found = search.describe(problem, Deadline(60))
    assert (list(found.radii), found.status) == ([(1, 2)], "finished")
    assert gap(problem, [counts(problem, *view) for view in found.radii.items()]) == found.gap


def test_a_time_out_gives_the_best_so_far(monkeypatch):
    deadline, choose = Deadline(60), search.choose

    def choose_and_run_out(*arguments):
        found = choose(*arguments)
        deadline.end_now()
        return found

    monkeypatch.setattr(search, "choose", choose_and_run_out)
    normal = np.random.default_rng(0).uniform(size=(60, 3))
    found = search.describe(Problem(normal, np.array([[1.3, 1.3, 0.5]]), 50, 3), deadline)
    assert (found.status, found.width) == ("cut short", 1)


@pytest.mark.parametrize(("width", "decimals"), [(1, 1), (2, 1), (2, 6), (3, 6)])
def test_packed_cells_hide_no_isolated_row(monkeypatch, width, decimals):
    monkeypatch.setattr(counting, "_MANY", 100)
    monkeypatch.setattr(counting, "_FIRST_SCOUTS", 100)
    points = (np.random.default_rng(0).exponential(size=(1200, width)) ** 2).round(decimals)
    crowd, distances = Crowd.of(points), np.sort(cdist(points, points), axis=1)[:, 1:]
    assert np.allclose(np.sort(crowd.sparsest(points, 10, 3)[1], axis=0)[-4:], np.sort(distances[:, :10], axis=0)[-4:])
    assert np.array_equal(crowd.neighbors(points, 0.55, 10), (distances <= 0.55).sum(axis=1).clip(max=10))
    others = points + 0.777
    assert np.array_equal(crowd.neighbors(others, 0.55, 10), (cdist(others, points) <= 0.55).sum(axis=1).clip(max=10))
