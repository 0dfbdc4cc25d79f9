"""A picture of a graph in the colors of its clusters, beside their mixing matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core.drawing import MARKERS, drawing
from cellogic.core.workbook import Path
from cellogic.tasks.graphs.graph import Graph, Weights

_MOST_NODES = 450
_MOST_TIES = 3000
_MOST_NAMED = 40


def draw(
    path: Path, graph: Graph, labels: Lines, colors: Mapping[str, str], mixing: Floats, places: Floats | None
) -> None:
    rng = np.random.default_rng(0)
    shown = np.sort(rng.permutation(len(graph))[: _MOST_NODES * (1 if places is None else 10)])
    ties = sparse.coo_array(sparse.triu(graph.weights[shown][:, shown]))
    strongest = np.lexsort((rng.random(ties.nnz), -ties.data))[: _MOST_TIES if places is None else 0]
    spots = _layout(ties, labels[shown], mixing) if places is None else np.c_[places, 0 * places][shown, :2]

    with drawing(path, 11, 5.5) as figure:
        network, matrix = figure.subplots(1, 2, width_ratios=[3, 2])
        # One line, which a gap breaks after each tie.
        first, second = spots[ties.row[strongest]], spots[ties.col[strongest]]
        lines = np.stack([first, second, np.full_like(first, np.nan)], axis=1)
        width = np.clip(6 / np.sqrt(len(lines) + 1), 0.12, 1.2)
        network.plot(*lines.reshape(-1, 2).T, color="#999999", linewidth=width, zorder=0)
        names = [name.replace("$", r"\$") for name in colors]
        for cluster, (name, color) in enumerate(zip(names, colors.values(), strict=True)):
            own, label = spots[labels[shown] == cluster], f"{name} ({(labels == cluster).sum():,})"
            style: dict[str, Any] = {"marker": MARKERS[cluster % len(MARKERS)], "edgecolors": "#444444"}
            network.scatter(own[:, 0], own[:, 1], 40, color, label=label, linewidths=0.4, **style)
        for node, spot in zip(shown, spots, strict=True) if len(shown) <= _MOST_NAMED else ():
            network.annotate(graph.names[node], spot, (4, 4), textcoords="offset points", fontsize=8, parse_math=False)
        network.set_title(f"{len(shown):,} of " * (len(shown) < len(graph)) + f"{len(graph):,} nodes")
        network.set_axis_off()
        figure.legend(loc="outside left upper")
        figure.colorbar(matrix.imshow(mixing, cmap="Greys", vmin=0), shrink=0.6)
        matrix.set(title="Mean strength of a tie", xticks=range(len(names)), yticks=range(len(names)))
        matrix.set(xticklabels=names, yticklabels=names)


def _layout(ties: Weights, labels: Lines, mixing: Floats) -> Floats:
    """Clusters that are tied lie close, and each node lies around its own."""
    import networkx as nx

    between = mixing - np.diag(mixing.diagonal())
    centers = nx.kamada_kawai_layout(nx.from_numpy_array(1 / (0.1 + between / (between.max() or 1))))
    spots = np.zeros((len(labels), 2))
    for cluster in np.unique(labels).tolist():
        own = np.flatnonzero(labels == cluster)
        inside = nx.from_scipy_sparse_array(ties.tocsr()[own][:, own])
        around = nx.spring_layout(inside, weight=None, seed=0, scale=min(0.6, 1.3 / len(mixing)), iterations=30)
        spots[own] = centers[cluster] + np.array(list(around.values()))
    return spots
