"""A picture of each subspace, with the radius drawn around its outliers."""

from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.core.drawing import drawing
from cellogic.core.workbook import Path
from cellogic.tasks.outliers.axes import APART, Axis, Scale
from cellogic.tasks.outliers.rule import Neighborhood

_MOST_DRAWN = 5000  # of each kind of row
_MOST_RINGS = 12
_MOST_PANELS = 3  # for a subspace
_MOST_TICKS = 30


def draw(path: Path, parts: Sequence[Neighborhood], points: Sequence[Floats], flagged: Mask, sparse: Mask) -> None:
    """`flagged` and `sparse` have a row for each subspace."""
    widths = [len(part.axes) for part in parts]
    pairs = [list(islice(combinations(range(width), min(width, 2)), _MOST_PANELS)) for width in widths]
    across = max(map(len, pairs))
    with drawing(path, 1 + 5 * across, 5 * len(parts)) as figure:
        for row, part in enumerate(parts):
            for place, pair in enumerate(pairs[row]):
                panel = figure.add_subplot(len(parts), across, row * across + place + 1)
                axes = [part.axes[n] for n in pair]
                _panel(panel, axes, points[row][:, pair], part.radius, flagged[row], sparse[row])


def _panel(panel: Any, axes: Sequence[Axis], points: Floats, radius: float, flagged: Mask, sparse: Mask) -> None:
    spots = np.column_stack([np.arange(len(points), dtype=float)] * 2)
    panel.set_ylabel("place in the table")
    for n, (axis, side) in enumerate(zip(axes, (panel.xaxis, panel.yaxis), strict=False)):
        if isinstance(axis, Scale):
            spots[:, n] = points[:, n] * axis.spread + axis.center
            unit = {"days": " (days since 1970)", "seconds": " (seconds)"}.get(axis.unit, "")
        else:
            spots[:, n], unit = points[:, n] / APART, ""
            if len(axis.values) <= _MOST_TICKS:
                side.set_ticks(range(-1, len(axis.values)), ["(other)", *axis.values], parse_math=False)
        side.set_label_text(axis.column + unit, parse_math=False)
    kinds = {
        "normal": (~sparse, "#8FA3B8", "."),
        "borderline": (sparse & ~flagged, "#E69F00", "s"),
        "outlier": (flagged, "#C00000", "X"),
    }
    for name, (own, color, marker) in kinds.items():
        if own.any():
            shown = np.random.default_rng(0).permutation(spots[own])[:_MOST_DRAWN]
            panel.scatter(*shown.T, 36, color, marker=marker, label=f"{name} ({own.sum():,})")
    if len(spreads := [axis.spread for axis in axes if isinstance(axis, Scale)]) == 2:
        turn = np.linspace(0, 2 * np.pi, 60)
        for spot in spots[flagged][:_MOST_RINGS]:
            panel.plot(*(spot + radius * np.c_[np.cos(turn), np.sin(turn)] * spreads).T, color="#C00000", linewidth=0.5)
    if len(points):
        panel.legend()
