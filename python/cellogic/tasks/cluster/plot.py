"""A picture of the clusters, in the two directions of the learned distance in which the rows differ most."""

from collections.abc import Mapping
from pathlib import Path as FilePath
from typing import Any

import numpy as np

from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.core.workbook import Path
from cellogic.files.atomic import atomic_write
from cellogic.tasks.cluster.mixture import Floats

_MOST_DRAWN = 5000
_FORMATS = ("png", "svg", "pdf")
_MARKERS = "os^Dv<>P"  # so that the picture does not rely on hue alone


def draw(path: Path, embedded: Floats, labels: Lines, colors: Mapping[str, str]) -> None:
    if (kind := FilePath(path).suffix.lower().lstrip(".")) not in _FORMATS:
        raise BadInput(f"Cannot draw {path}. Name a file that ends in .png, .svg or .pdf.")
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise BadInput("A plot needs matplotlib. Install it with: pip install matplotlib") from None
    rows = np.random.default_rng(0).permutation(len(labels))[:_MOST_DRAWN]
    centered = embedded[rows] - embedded[rows].mean(axis=0)
    flat = centered @ np.linalg.svd(centered, full_matrices=False)[2][:2].T
    is_plane = flat.shape[1] == 2
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for cluster, (name, color) in enumerate(colors.items()):
        own = labels[rows] == cluster
        label = f"{name} ({(labels == cluster).sum():,} rows)".replace("$", r"\$")
        style: dict[str, Any] = {
            "marker": _MARKERS[cluster % len(_MARKERS)],
            "edgecolors": "#444444",
            "linewidths": 0.3,
        }
        axes.scatter(flat[own, 0], flat[own, 1] if is_plane else rows[own], 22, color, label=label, **style)
    axes.set(xlabel="first direction of the learned distance", ylabel="second direction" if is_plane else "row")
    axes.legend()
    with atomic_write(path) as file:
        figure.savefig(file, format=kind)
