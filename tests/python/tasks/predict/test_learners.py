import numpy as np
import pytest

from cellogic.engines import Deadline
from cellogic.tasks.predict.learners import boosting, choose, quick_estimator, smooth
from cellogic.tasks.predict.learners.base import Examples
from cellogic.tasks.predict.learners.design import Design
from cellogic.tasks.predict.learners.forest import forest

CODED = np.array([False, False, True])


def rows(count, seed=0):
    """A step, a curve and a category's effect, with some gaps."""
    random = np.random.default_rng(seed)
    points = np.column_stack([random.normal(size=(count, 2)), random.integers(8, size=count)])
    truth = 3 * (points[:, 0] > 0.3) + np.sin(2 * points[:, 1]) + 2 * np.isin(points[:, 2], [1, 4, 6])
    points[random.random(count) < 0.05, 1:] = np.nan
    return points, truth + random.normal(0, 0.3, count)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("count", [200, 3500])
def test_flat_trees_answer_as_lightgbm_does(classes, count):
    points, truth = rows(400)
    truth = np.digitize(truth, [1.5, 3.5][: classes - 1]).astype(float) if classes else truth
    fitted = quick_estimator(400, classes, CODED).fit(points, truth)
    dumped = [tree["tree_structure"] for tree in fitted.booster.dump_model()["tree_info"]]
    trees, new = boosting._flattened(dumped, classes, 0.0, 1.0), rows(count, seed=1)[0]
    new[::7, 0] = np.nan  # a gap where it saw none
    trees.check(CODED, classes or 1)
    assert trees.sets
    np.testing.assert_allclose(trees.outputs(new), fitted.predict_proba(new).reshape(count, -1), atol=1e-5)


def test_a_forest_answers_alike_for_few_rows_and_many():
    points, truth = rows(300)
    member, (new, wanted) = forest(Examples(points, CODED, truth, 0, 300)).member, rows(3200, seed=1)
    many = member.outputs(new)
    np.testing.assert_allclose(many[:100], member.outputs(new[:100]))
    assert np.std(many[:, 0] - wanted) < 0.5 * wanted.std()


def test_leave_one_out_answers_are_those_of_refitting():
    random = np.random.default_rng(0)
    points = random.normal(size=(25, 2))
    wanted = points @ [[30], [-20]] + random.normal(0, 0.01, (25, 1))
    held_out = smooth.ridge(Design.learn(points, CODED[:2]), np.zeros((2, 0)), points, wanted)[1]
    matrix = np.column_stack([points, np.ones(25)])
    refits = [matrix[n] @ np.linalg.lstsq(np.delete(matrix, n, 0), np.delete(wanted, n, 0))[0] for n in range(25)]
    np.testing.assert_allclose(held_out, refits, atol=5e-3)  # the misses are about 0.01


@pytest.mark.parametrize("count", [400, 6000])
def test_the_validated_error_and_the_intervals_come_true(count):
    (points, truth), (new, wanted) = rows(count), rows(2000, seed=1)
    found = choose(points, CODED, truth, 0, Deadline(60))
    guesses = found.predictor.predict(new)
    lows, highs = found.predictor.interval(new, guesses, 0.8)
    assert found.error < 0.7 * found.tried["a linear model"] < found.trivial_error
    assert 0.8 < np.sqrt(np.mean((guesses - wanted) ** 2)) / found.error < 1.1
    assert np.mean((lows <= wanted) & (wanted <= highs)) == pytest.approx(0.8, abs=0.05)


def test_intervals_widen_where_the_noise_does():
    random = np.random.default_rng(0)
    size = random.uniform(1, 10, (500, 1))
    found = choose(size, CODED[:1], size[:, 0] * (5 + random.normal(size=500)), 0, Deadline(60))
    ends = np.array([[2.0], [9.0]])
    lows, highs = found.predictor.interval(ends, found.predictor.predict(ends), 0.8)
    assert highs[1] - lows[1] > 2.5 * (highs[0] - lows[0])


def test_chances_come_true():
    random = np.random.default_rng(0)
    points = random.normal(size=(5000, 2))
    truth = (random.logistic(size=5000) < 2 * points[:, 0] * np.sign(points[:, 1])).astype(float)
    chances = choose(points[:800], CODED[:2], truth[:800], 2, Deadline(60)).predictor.outputs(points[800:])
    near = abs(chances.max(axis=1) - 0.8) < 0.07
    assert near.sum() > 300
    assert np.mean(chances.argmax(axis=1)[near] == truth[800:][near]) == pytest.approx(0.8, abs=0.05)


def test_noise_is_not_reported_as_skill():
    random = np.random.default_rng(0)
    found = choose(random.normal(size=(150, 20)), np.zeros(20, bool), random.normal(size=150), 0, Deadline(60))
    assert found.error > 0.96 * found.trivial_error


def test_out_of_time_gives_the_first_model_and_says_so():
    deadline = Deadline(1)
    deadline.end_now()
    found = choose(*rows(300)[:1], CODED, rows(300)[1], 0, deadline)
    assert found.cut_short
    assert list(found.tried) == ["the mean", "a linear model"]
