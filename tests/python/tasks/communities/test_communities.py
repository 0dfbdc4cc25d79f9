"""The relaxation against a dense solver, the rounding against brute force, and the verb."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse

import cellogic as cl
from benchmarks.communities import errors, measured, planted
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.assigning import assign
from cellogic.tasks.cluster.constraints.exact import Problem
from cellogic.tasks.cluster.constraints.hints import Size
from cellogic.tasks.cluster.constraints.relaxation import is_impossible
from cellogic.tasks.communities.beliefs import Beliefs
from cellogic.tasks.communities.spectral import Wishes, relax

# Davidson's example: two triangles, and the wish that node 4 goes with the first.
SIX = nx.Graph([(1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6)])
WISHED = np.array([1, 1, 1, 1, -1, -1])
LINKS = [f"{'must' if WISHED[a - 1] == WISHED[b - 1] else 'cannot'}_link({a}, {b}, 1)" for a, b in combinations(SIX, 2)]


def split(result):
    return "".join(result.frame["cluster"])


def test_the_six_nodes_split_at_the_bridge_until_the_threshold_asks_for_more():
    weights = nx.to_scipy_sparse_array(SIX, dtype=float)
    for bound, signs in ((0, [1, 1, 1, -1, -1, -1]), (32, WISHED.tolist())):  # the most agreement there is, is 33.3
        wishes = Wishes(sparse.csr_array(np.outer(WISHED, WISHED)), np.empty((6, 0)), bound)
        points = relax(weights, wishes, 1, 0, Deadline(10)).points[:, 0]
        assert np.sign(points * points[0]).tolist() == signs
    assert split(cl.communities(SIX)) == "111222"
    assert split(cl.communities(SIX, 2, LINKS)) == "111122"
    assert split(cl.communities(SIX, groups=[[1, 4], [6]])) == "111122"
    assert split(cl.communities(SIX, 2, ["must_link(3, 4)", "cannot_link(4, 6)"])) == "111122"


def test_a_weak_belief_yields_to_the_graph_and_is_a_doubt():
    graph, hints = nx.barbell_graph(6, 0), ["must_link(0, 1, 0.9)", "must_link(0, 11, 0.1)"]
    result = cl.communities(graph, 2, hints)
    assert split(result) == "1" * 6 + "2" * 6
    assert "must_link(0, 11, 0.1)" in result.doubts[0].reason
    assert len({split(cl.communities(graph, 2, hints, threshold=1))[node] for node in (0, 1, 11)}) == 1


@pytest.mark.parametrize("nodes", [12, 30, 160])
def test_the_relaxation_is_the_best_solution_of_the_generalized_eigenproblem(nodes):
    rng = np.random.default_rng(nodes)
    graph = nx.connected_watts_strogatz_graph(nodes, 4, 0.3, seed=nodes)
    weights, colors = nx.to_scipy_sparse_array(graph, dtype=float), rng.normal(size=(nodes, 1))
    half = np.triu(rng.normal(size=(nodes, nodes)) * (rng.random((nodes, nodes)) < 2 / nodes), 1)
    roots = np.sqrt(weights.sum(axis=1))
    basis = linalg.null_space(roots[None]) / roots[:, None]
    cut, wished = (basis.T @ m @ basis for m in (nx.laplacian_matrix(graph), half + half.T + colors @ colors.T))
    bound, volume = 0.7 * linalg.eigvalsh(wished)[-1], weights.sum()

    found = relax(weights, Wishes(sparse.csr_array(half + half.T), colors, bound * volume), 1, 0, Deadline(10))
    vector = linalg.lstsq(basis, found.points[:, 0])[0] / np.sqrt(volume)
    assert found.price > 0
    assert vector @ wished @ vector == pytest.approx(bound, rel=0.01)
    beta = vector @ wished @ vector - found.cuts[0] / found.price
    prices, vectors = linalg.eig(cut, wished - beta * np.eye(nodes - 1))
    vectors = vectors.real[:, prices.real > 0] / np.linalg.norm(vectors.real[:, prices.real > 0], axis=0)
    feasible = [own @ cut @ own for own in vectors.T if own @ wished @ own >= 0.98 * bound]
    assert found.cuts[0] == pytest.approx(min(feasible), rel=0.02)


@pytest.mark.parametrize("sizes", [[], [Size("size", 2, 2)]])
@pytest.mark.parametrize("seed", range(8))
def test_the_cheapest_way_to_reach_the_threshold_equals_brute_force(seed, sizes):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(list(combinations(range(6), 2)))[:11]
    beliefs = Beliefs((), pairs, rng.choice([-1, -0.4, 0.3, 0.9], len(pairs)), rng.choice([0.7, 0.85, 1]))
    problem = Problem(rng.integers(0, 300, (6, 3)) / 100, np.ones((6, 3), bool), [beliefs.hint, *sizes])
    costs = [problem.price(own)[1] for own in np.array(list(product(range(3), repeat=6))) if problem.is_met_by(own)]
    assert is_impossible(problem, Deadline(10)) == (not costs)
    if not costs:
        with pytest.raises(cl.Conflict, match="the threshold"):
            assign(problem, Deadline(10))
        return
    assert problem.price(assign(problem, Deadline(10)).labels)[1] == pytest.approx(min(costs))


@pytest.mark.parametrize("half", [4, 30])
def test_where_the_cheapest_soft_links_do_not_fit_the_sizes_others_are_met(half):
    """The chain leaves one place. Both ends of the bridge would be cheapest there, but they need two."""
    hints = [f"size({half}, {half})", *(f"must_link({node}, {node + 1})" for node in range(half - 2))]
    hints += [f"must_link(0, {half - 1}, 0.1)", f"must_link(0, {half}, 0.1)"]
    hints += [f"cannot_link({half + 1}, {half + 2}, 0.2)"]
    found = split(cl.communities(nx.barbell_graph(half, 0), 2, hints, threshold=0.5))
    assert (found.count("1"), {found[half + 1], found[half + 2]}) == (half, {"1", "2"})
    with pytest.raises(cl.Conflict, match="the threshold"):
        cl.communities(nx.barbell_graph(3, 0), 2, ["size(3, 3)", *(f"must_link(0, {n}, 1)" for n in range(1, 6))])


def test_the_hard_hints_of_cluster_hold_or_are_named():
    graph = nx.karate_club_graph()
    frame = cl.communities(graph, 2, ["size(17, 17)", "balance(club, 0.1)", "cannot_link(0, 1)"]).frame
    assert frame["cluster"].value_counts().tolist() == [17, 17]
    assert pd.crosstab(frame["cluster"], frame["club"]).min(axis=None) >= 7
    assert frame["cluster"][0] != frame["cluster"][1]
    with pytest.raises(cl.Conflict, match=r"size\(4, 5\)"):
        cl.communities(SIX, 2, ["size(4, 5)", "must_link(1, 2)"])
    for hint, message in [("must_link(1, 9)", "no node 9"), ("must_link(1, 2, 3)", "belief"), ("odd(1)", "none of")]:
        with pytest.raises(cl.BadInput, match=message):
            cl.communities(SIX, 2, [hint])


def test_a_tenth_colored_halves_the_errors_of_spectral_clustering_on_a_sparse_graph():
    ours, _, best_peer, *_, scikit_learn = measured(1000, 3, 5, 0.4, seed=11)
    assert ours <= scikit_learn / 2 and ours < best_peer


def test_on_a_dense_graph_the_errors_are_close_to_the_least_that_are_possible():
    ours, _, peer, _, bound, _ = measured(300, 3, 30, 0.7, seed=11)
    assert 0 < ours <= min(bound + 0.03, peer)


def test_a_graph_that_no_block_model_fits_is_still_split_along_few_ties():
    graph = nx.barabasi_albert_graph(1000, 2, seed=1)
    groups = cl.communities(graph, 5).frame.groupby("cluster")["node"].agg(set)
    assert nx.community.modularity(graph, groups) > 0.35


def test_the_number_of_communities_is_found_and_a_time_out_still_answers():
    assert errors(cl.communities(nx.connected_caveman_graph(11, 6)).frame["cluster"], np.arange(66) // 6) == 0
    ties, truth = planted(5000, 3, 12, 0.3, 0)
    result = cl.communities(ties)
    assert result.status == "finished"
    assert errors(result.frame["cluster"], truth[result.frame["node"]]) < 50
    hurried = cl.communities(ties, 3, timeout=1e-6)
    assert (hurried.status, hurried.frame["cluster"].nunique()) == ("cut short", 3)


@pytest.mark.parametrize("rows", [300, 8000])
def test_the_neighbor_graph_follows_two_rings_and_its_model_places_new_rows(tmp_path, rows):
    rng, ring = np.random.default_rng(0), np.arange(rows) % 2
    spots = (1 + 2 * ring + rng.normal(0, 0.1, rows)) * np.exp(2j * np.pi * np.arange(rows) / rows)
    result = cl.communities(pd.DataFrame({"x": spots.real, "y": spots.imag}), groups=[[2], [3]])
    assert split(result) == "12" * (rows // 2)
    assert len(result.model.members.space[1]) <= rows / 5
    result.model.save(tmp_path / "model.pl")
    assert split(cl.load(tmp_path / "model.pl").apply(pd.DataFrame({"y": [3.0, 0.0], "x": [0.0, -1.0]}))) == "21"
