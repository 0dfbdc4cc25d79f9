"""Accuracy against examples, noise and irrelevant background, and tasks solved against time."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from benchmarks.ilp.summary import SOLVED, VARIED, accuracy, grouped, is_solved, of
from benchmarks.runner.jobs import Row

# They differ in line and marker too, for print and for color-blind readers.
LOOKS: dict[str, dict[str, Any]] = {
    "cellogic": {"color": "#0072b2", "linestyle": "-", "marker": "o"},
    "Popper": {"color": "#d55e00", "linestyle": "--", "marker": "s", "markerfacecolor": "none"},
}
PANELS_ACROSS = 4


def plots(rows: list[Row]) -> Iterator[tuple[str, Figure]]:
    if main := of(rows, "standard", "public"):
        yield "Tasks solved against time", solved_against_time(main)
    for experiment in VARIED:
        if trials := of(rows, experiment):
            yield f"Accuracy against {experiment}", accuracy_against(experiment, trials)


def solved_against_time(rows: list[Row]) -> Figure:
    """A task that is solved on one seed of three counts for a third."""
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    times = [row["seconds"] for row in rows if row["status"] != "failed"]
    first, last = min([0.1, *times]), max([rows[0]["limit"], *times])
    for (learner,), runs in grouped(rows, "learner").items():
        tasks = grouped(runs, "family", "task").values()
        steps = sorted((run["seconds"], 1 / len(task)) for task in tasks for run in task if is_solved(run))
        solved = list(accumulate((share for _, share in steps), initial=0.0))
        moments = [first, *(seconds for seconds, _ in steps), last]
        axes.step(moments, [*solved, solved[-1]], where="post", label=learner, markersize=0, **LOOKS[learner])
    count = len(grouped(rows, "family", "task"))
    axes.axhline(count, color="gray", linestyle=":", linewidth=1, label="all tasks")
    axes.set(xscale="log", xlim=(first, last), ylim=(-0.02 * count, 1.05 * count), title="Tasks solved against time")
    axes.set(xlabel="wall seconds for a task, from a cold start", ylabel=f"tasks with accuracy ≥ {SOLVED}")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    _tidy(axes)
    axes.legend(loc="lower right", frameon=False)
    return figure


def accuracy_against(experiment: str, rows: list[Row]) -> Figure:
    """A panel for each family, after one for all. Bars are one standard error."""
    families = {str(family): runs for (family,), runs in grouped(rows, "family").items()}
    panels = ({"all tasks": rows} if len(families) > 1 else {}) | families
    across, down = min(PANELS_ACROSS, len(panels)), math.ceil(len(panels) / PANELS_ACROSS)
    figure = Figure(figsize=(max(5.5, 2.5 * across + 0.6), 2.1 * down + 1.2), layout="constrained")
    levels, lowest = sorted({row["level"] for row in rows}), 0.5
    for place, (title, panel) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(down, across, place)
        for (learner,), runs in grouped(panel, "learner").items():
            points = sorted((level, *accuracy(group)) for (level,), group in grouped(runs, "level").items())
            at, means, errors = zip(*points, strict=True)
            bars = [error or 0 for error in errors]
            axes.errorbar(at, means, bars, label=learner, markersize=4, **LOOKS[learner])
            lowest = min(lowest, *means)
        axes.set_xscale("log" if experiment == "examples" else "linear")
        axes.set_xticks(levels, [f"{level:g}" for level in levels])
        axes.set_title(title, fontsize="medium")
        axes.tick_params(which="minor", bottom=False)
        _tidy(axes)
    for axes in figure.axes:
        axes.set_ylim(lowest - 0.03, 1.03)
    figure.suptitle(f"Accuracy against {VARIED[experiment]}")
    figure.supxlabel(VARIED[experiment], fontsize="medium")
    figure.supylabel("balanced accuracy, unseen", fontsize="medium")
    figure.axes[0].legend(loc="best", frameon=False)
    return figure


def _tidy(axes: Axes) -> None:
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
