"""Shapes and blocks against brute force, planted shapes, series and space."""

from itertools import combinations, combinations_with_replacement, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cellogic as cl
from benchmarks.blocks import LINKS, NOISE, measured, planted
from benchmarks.communities import errors
from cellogic.engines import Deadline
from cellogic.tasks.blocks.shapes import best_links
from cellogic.tasks.blocks.space import borders_of, pieces


def has_shape(shape, links, k):
    image = nx.empty_graph(k)
    image.add_edges_from(links)
    degrees, core = [degree for _, degree in image.degree], set(nx.nodes_with_selfloops(image))
    if not nx.is_connected(image):
        return False
    if shape == "core_periphery":
        is_clique = all(image.has_edge(*pair) for pair in combinations(core, 2))
        return is_clique and len(core) < k and all(core & set(link) for link in links)
    if shape == "ring":
        return set(degrees) == {2}
    return nx.is_tree(image) and {"hierarchy": True, "stick": max(degrees) <= 2, "star": max(degrees) == k - 1}[shape]


def images(shape, k):
    pairs = list((combinations_with_replacement if shape == "core_periphery" else combinations)(range(k), 2))
    return [own for size in range(len(pairs) + 1) for own in combinations(pairs, size) if has_shape(shape, own, k)]


@pytest.mark.parametrize(
    ("shape", "k"), [("ring", 5), ("hierarchy", 5), ("stick", 5), ("star", 5), ("core_periphery", 4)]
)
def test_clingo_chooses_the_best_links_of_each_shape(shape, k):
    every = images(shape, k)
    for seed in range(3):
        gains = np.random.default_rng(seed).integers(-50, 100, (k, k))
        links = tuple(map(tuple, np.argwhere(np.triu(best_links(gains, shape, Deadline(10))))))
        assert links in every
        assert sum(gains[link] for link in links) == max(sum(gains[link] for link in own) for own in every)


def squared_error(matrix, labels, links):
    """Each block and each link has its own mean, and the other pairs share one. `links` is None for no shape."""
    ties = {}
    for one, other in combinations(range(len(matrix)), 2):
        pair = tuple(sorted((labels[one], labels[other])))
        is_own = links is None or pair in links or pair[0] == pair[1]
        ties.setdefault(pair if is_own else None, []).append(matrix[one][other])
    means = {pair: sum(own) / len(own) for pair, own in ties.items()}
    means |= {pair: max(means[pair], means.get(None, 0)) for pair in links or ()}
    return sum((tie - means[pair]) ** 2 for pair, own in ties.items() for tie in own)


@pytest.mark.parametrize(("k", "shape"), [(2, None), (3, None), (3, "stick")])
@pytest.mark.parametrize("seed", range(4))
def test_the_blocks_of_a_small_graph_equal_brute_force(k, shape, seed):
    half = np.triu(np.random.default_rng(seed).random((7, 7)), 1)
    matrix = (half + half.T).tolist()
    result = cl.blocks(pd.DataFrame(matrix), k, shape)
    links = [(int(one) - 1, int(other) - 1) for one, other in result.model.links] if shape else None
    every = (own for own in product(range(k), repeat=7) if len(set(own)) == k)
    least = min(squared_error(matrix, own, shape and [(0, 1), (1, 2)]) for own in every)
    assert squared_error(matrix, (result.frame["cluster"].astype(int) - 1).tolist(), links) == pytest.approx(least)


@pytest.mark.parametrize("shape", LINKS)
def test_a_planted_shape_is_recovered_on_200_nodes(shape):
    has_links, misplaced, *_ = measured(shape, "clear", seed=20)
    assert has_links and misplaced <= 0.01


def test_k_is_chosen_colors_hold_and_the_shape_is_told_and_saved(tmp_path):
    matrix, truth = planted("star", NOISE["clear"], 3)
    hub, stray = np.flatnonzero(truth == 0)[0], np.flatnonzero(truth == 1)[0]
    result = cl.blocks(matrix, shape="Star", groups=[[hub, stray]])
    assert errors(result.frame["cluster"], truth) == 1
    assert result.frame["cluster"][stray] == "1"
    assert result.model.mixing.loc["1", "2"] == pytest.approx(0.3, abs=0.05)
    result.model.save(tmp_path / "star.pl")
    assert "a star around 1" in cl.load(tmp_path / "star.pl").explain()


def test_a_shape_that_cannot_be_met_is_refused_and_one_that_fits_badly_is_a_doubt():
    cliques = nx.caveman_graph(4, 6)
    with pytest.raises(cl.NoProgram, match="no ring of 4 blocks"):
        cl.blocks(cliques, 4, "ring")
    with pytest.raises(cl.Conflict, match="needs 3 blocks"):
        cl.blocks(cliques, 2, "ring")
    with pytest.raises(cl.BadInput, match="Choose from"):
        cl.blocks(cliques, 4, "wheel")
    ring, _ = planted("ring", NOISE["clear"], 0)
    assert "not linked in the stick, but are clearly tied" in cl.blocks(ring, 5, "stick").doubts[0].reason


def test_the_core_of_a_club_is_its_leaders_and_not_its_tightest_clique():
    result = cl.blocks(nx.karate_club_graph(), shape="core and periphery")
    assert "The core is 1." in result.model.explain()
    assert result.frame["cluster"][[0, 33, 11]].tolist() == ["1", "1", "2"]
    assert "".join(cl.blocks(nx.star_graph(4), shape="core-periphery").frame["cluster"]) == "12222"


def test_a_time_out_gives_blocks_of_the_shape():
    result = cl.blocks(planted("ring", NOISE["clear"], 0)[0], 5, "ring", timeout=1e-6)
    assert result.status == "cut short"
    assert has_shape("ring", [(int(one) - 1, int(other) - 1) for one, other in result.model.links], 5)


def test_columns_that_move_together_or_opposite_are_a_block():
    rng, truth = np.random.default_rng(0), np.arange(18) % 3
    values = rng.normal(size=(120, 3))[:, truth] * rng.choice([-1, 1], 18) + rng.normal(0, 0.7, (120, 18))
    values[rng.random(values.shape) < 0.03] = np.nan
    frame = pd.DataFrame(values).add_prefix("sensor ")
    frame.insert(0, "when", pd.date_range("2024-01-01", periods=120))
    result = cl.blocks(frame)
    assert result.frame["node"].tolist() == list(frame.columns[1:])
    assert errors(result.frame["cluster"], truth) == 0
    places = pd.DataFrame({"sensor": frame.columns[1:], "km": 100 * truth + np.arange(18)}).iloc[::-1]
    placed = cl.blocks(cl.Workbook({"log": frame, "sensors": places}), positions=["km"])
    assert errors(placed.frame["cluster"], truth[::-1]) == 0


def test_positions_keep_noisy_blocks_in_one_piece():
    rng, places = np.random.default_rng(0), np.array(list(product(range(12), range(10))), float)
    truth = (places[:, 0] // 4).astype(int)
    values = rng.normal(size=(3, 50))[truth] + rng.normal(0, 2, (120, 50))
    frame = pd.DataFrame(np.c_[places, values], columns=["x", "y", *(f"t{n}" for n in range(50))])
    loose, tight = (cl.blocks(frame, 3, positions=["x", "y"], contiguity=c).frame["cluster"] for c in (0, 0.5))
    borders = borders_of(places)
    assert borders.nnz == 2 * (11 * 10 + 12 * 9)
    assert pieces(borders, tight.to_numpy()).max() + 1 == 3 < pieces(borders, loose.to_numpy()).max() + 1
    assert errors(tight, truth) <= errors(loose, truth) / 3
    with pytest.raises(cl.BadInput, match="data!A2"):
        cl.blocks(frame.assign(x=frame["x"].shift()), 3, positions=["x", "y"])


@pytest.mark.parametrize("places", [[[0, 0], [0, 0]], [[0, 0], [1, 1], [2, 2], [2, 2]], [[0, 0], [0, 1], [5, 0]]])
def test_places_on_a_line_or_on_each_other_are_in_one_piece(places):
    assert pieces(borders_of(np.array(places, float)), np.zeros(len(places))).max() == 0


def test_k_is_not_overestimated_on_a_sparse_graph():
    rng = np.random.default_rng(0)
    ends = rng.integers(0, 600, 2400)
    others = np.where(rng.random(2400) < 0.85, rng.integers(0, 200, 2400) * 3 + ends % 3, rng.integers(0, 600, 2400))
    edges = pd.DataFrame({"from": ends, "to": others})[ends != others].map("n{}".format)
    assert cl.blocks(edges).frame["cluster"].nunique() == 3
