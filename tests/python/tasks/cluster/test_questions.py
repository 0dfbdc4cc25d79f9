import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from cellogic.engines import Deadline
from cellogic.tasks.cluster.questions import by_questions


def steps(points, truth, budget=25, k=None, groups=()):
    return list(by_questions(points, lambda a, b: truth[a] == truth[b], budget, k, groups, Deadline(60)))


def blobs(rows, count):
    corners = [[8 * (index % 3), 8 * (index // 3)] for index in range(count)]
    return make_blobs(rows, centers=corners, random_state=0)


def implied(earlier, groups, row, other):
    home = {member: group[0] for group in groups for member in group}
    for a, b, together in earlier:
        if together:
            old, new = home.setdefault(a, a), home.setdefault(b, b)
            home = {member: new if root == old else root for member, root in home.items()}
    apart = [(a, b) for a, b, together in earlier if not together] + [(a[0], b[0]) for a in groups for b in groups]
    roots = {home.get(row, row), home.get(other, other)}
    return len(roots) == 1 or any({home.get(a, a), home.get(b, b)} == roots for a, b in apart)


@pytest.mark.parametrize("seed", range(12))
def test_even_random_answers_all_hold_and_none_was_implied(seed):
    rng = np.random.default_rng(seed)
    points = blobs(40, 6)[0]
    k = [None, 2, 5][seed % 3]
    groups = [np.array([0, 1]), np.array([2])] if seed % 2 else []
    progress = list(by_questions(points, lambda a, b: rng.random() < 0.3, 20, k, groups, Deadline(60)))
    assert [len(step.asked) for step in progress] == list(range(1, 21))
    for step in progress:
        assert all((step.labels[a] == step.labels[b]) == together for a, b, together in step.asked)
        assert not implied(step.asked[:-1], groups, *step.asked[-1][:2])
        assert step.labels.max() < (k or len(step.groups))
        for known in (groups, step.groups):
            assert all((step.labels[group] == cluster).all() for cluster, group in enumerate(known))


@pytest.mark.parametrize("count", [2, 3, 7])
def test_the_number_of_clusters_is_found(count):
    points, truth = blobs(210, count)
    last = steps(points, truth)[-1]
    assert len(last.groups) == count
    assert adjusted_rand_score(truth, last.labels) > 0.95


def test_clusters_need_not_be_round():
    points, truth = make_moons(300, noise=0.06, random_state=3)
    assert adjusted_rand_score(truth, steps(points, truth)[-1].labels) > 0.95


def test_the_answers_decide_what_belongs_together():
    points, blob = blobs(200, 6)
    for truth in (blob // 3, blob % 3):
        assert adjusted_rand_score(truth, steps(points, truth)[-1].labels) > 0.95


def test_rows_beyond_the_sample_are_clustered_and_answers_name_rows_of_the_table():
    points, truth = blobs(20_000, 3)
    last = steps(points, truth, budget=6)[-1]
    assert adjusted_rand_score(truth, last.labels) > 0.95
    assert all((last.labels[a] == last.labels[b]) == together for a, b, together in last.asked)


def test_none_stops_and_keeps_the_earlier_answers():
    replies = iter([False, True, None])
    progress = list(by_questions(blobs(30, 3)[0], lambda a, b: next(replies), 25, None, [], Deadline(60)))
    assert [together for _, _, together in progress[-1].asked] == [False, True]


@pytest.mark.parametrize("truth", [[0, 0], [0, 1], [0, 1, 0, 2, 1], [0, 1, 2, 3, 4]])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_tiny_table_ends_when_all_is_known(truth, spread):
    progress = steps(spread * np.arange(len(truth), dtype=float)[:, None], truth)
    assert len(progress) <= len(truth) * (len(truth) - 1) / 2
    assert adjusted_rand_score(truth, progress[-1].labels) == 1


def test_the_time_a_person_takes_is_not_counted():
    points, truth = blobs(30, 3)
    deadline = Deadline(60)

    def outlast_the_deadline(row, other):
        deadline.end_now()
        return truth[row] == truth[other]

    assert len(list(by_questions(points, outlast_the_deadline, 4, None, [], deadline))) == 4


def test_the_same_answers_give_the_same_questions():
    points, truth = blobs(60, 3)
    assert steps(points, truth, 8)[-1].asked == steps(points, truth, 8)[-1].asked


def test_thousands_of_colored_rows_all_keep_their_colors():
    points, truth = blobs(30_000, 3)
    groups = [np.arange(10_000), np.arange(10_000, 20_000)]
    truth[:20_000] = np.repeat([0, 1], 10_000)
    last = steps(points, truth, budget=3, groups=groups)[-1]
    assert (last.labels[:20_000] == truth[:20_000]).all()
    assert min(max(pair) for *pair, _ in last.asked) >= 20_000
