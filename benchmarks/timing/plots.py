"""Time against rows, for Python warm."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from benchmarks.runner.jobs import Row
from benchmarks.timing.plan import SIZES, VERBS


def plots(rows: list[Row]) -> Iterator[tuple[str, Figure]]:
    warm = [row for row in rows if (row["interface"], row["call"]) == ("janus", "learn") and row["size"] != "wide"]
    sizes = [size for size in SIZES if any(row["size"] == size for row in warm)]
    if len(sizes) < 2:
        return
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for size, marker in zip(sizes, "osD", strict=False):
        calls = sorted((row for row in warm if row["size"] == size), key=lambda row: VERBS.index(row["verb"]))
        seconds, verbs = ([row[key] for row in calls] for key in ("seconds", "verb"))
        axes.scatter(seconds, verbs, marker=marker, label=f"{SIZES[size][0]:,} rows")
    axes.set(xscale="log", xlabel="wall seconds")
    axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=len(sizes))
    yield "Time of each verb", figure
