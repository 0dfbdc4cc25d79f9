"""A picture of the clusters, in the two directions of the learned distance in which the rows differ most."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.core.drawing import MARKERS, drawing
from cellogic.core.workbook import Path
from cellogic.tasks.cluster.mixture import Floats

_MOST_DRAWN = 5000


def draw(path: Path, embedded: Floats, labels: Lines, colors: Mapping[str, str]) -> None:
    rows = np.random.default_rng(0).permutation(len(labels))[:_MOST_DRAWN]
    centered = embedded[rows] - embedded[rows].mean(axis=0)
    flat = centered @ np.linalg.svd(centered, full_matrices=False)[2][:2].T
    is_plane = flat.shape[1] == 2
    with drawing(path, 7, 5) as figure:
        axes = figure.subplots()
        for cluster, (name, color) in enumerate(colors.items()):
            own = labels[rows] == cluster
            label = f"{name} ({(labels == cluster).sum():,} rows)".replace("$", r"\$")
            style: dict[str, Any] = {
                "marker": MARKERS[cluster % len(MARKERS)],
                "edgecolors": "#444444",
                "linewidths": 0.3,
            }
            axes.scatter(flat[own, 0], flat[own, 1] if is_plane else rows[own], 22, color, label=label, **style)
        axes.set(xlabel="first direction of the learned distance", ylabel="second direction" if is_plane else "row")
        axes.legend()
