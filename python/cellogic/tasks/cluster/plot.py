"""A picture of the clusters, in the two directions in which the rows differ most, or on given axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.core.drawing import MARKERS, drawing
from cellogic.core.workbook import Path

_MOST_DRAWN = 5000


def draw(path: Path, embedded: Floats, labels: Lines, colors: Mapping[str, str]) -> None:
    titles = "first direction of the learned distance", "second direction"
    scatter(path, flattened(embedded), titles, labels, colors)


def flattened(points: Floats) -> Floats:
    """The points in their two main directions, or in their only one."""
    sample = points[_drawn(len(points))]
    flat: Floats = (points - sample.mean(axis=0)) @ np.linalg.svd(sample - sample.mean(axis=0), False)[2][:2].T
    return flat


def scatter(
    path: Path, flat: Floats, titles: Sequence[str], labels: Lines, colors: Mapping[str, str], caption: str = ""
) -> None:
    rows, is_plane = _drawn(len(labels)), flat.shape[1] == 2
    with drawing(path, 7, 5 + 0.17 * caption.count("\n")) as figure:
        axes = figure.subplots()
        for cluster, (name, color) in enumerate(colors.items()):
            own = rows[labels[rows] == cluster]
            label = f"{name} ({(labels == cluster).sum():,} rows)".replace("$", r"\$")
            style: dict[str, Any] = {"marker": MARKERS[cluster % len(MARKERS)], "edgecolors": "#444444"}
            axes.scatter(flat[own, 0], flat[own, 1] if is_plane else own, 22, color, label=label, lw=0.3, **style)
        axes.set_xlabel(titles[0], parse_math=False)
        axes.set_ylabel(titles[1] if is_plane else "row", parse_math=False)
        axes.set_title(caption, loc="left", fontsize=9, parse_math=False)
        axes.legend()


def _drawn(count: int) -> Lines:
    return np.random.default_rng(0).permutation(count)[:_MOST_DRAWN]
